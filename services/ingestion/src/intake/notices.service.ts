import { Injectable } from '@nestjs/common';
import { found, type Input, type IntakeNotice, type Output } from '@inquest/contracts';
import { Database, iso, newestFirst, newId, olderThan, toPage } from '@inquest/db';
import { redact, redactDeep, scrubError, toStorable } from '@inquest/redaction';
import { Handles, type CallContext } from '@inquest/rpc';
import { SecretBox } from '@inquest/runtime';
import type { Rejected } from '../formats/read-payload';

const KEPT = 200;
const EXCERPT = 4000;
/** More is redacted than is kept, so that the cut cannot leave half of a secret. */
export const READ_FOR_NOTICE = 4 * EXCERPT;

interface NewNotice extends Pick<IntakeNotice, 'kind' | 'source' | 'reason'> {
  payload: string;
  link?: string;
}

/** Records problems with payloads for admins to see, because senders show an error response to nobody. */
@Injectable()
export class NoticesService {
  constructor(
    private readonly db: Database,
    private readonly secrets: SecretBox,
  ) {}

  /** A repeated problem is counted, and its notice moves to the top of the list. */
  async add(workspaceId: string, { kind, source, reason, payload, link }: NewNotice): Promise<void> {
    const excerpt = toStorable(redact(payload.slice(0, READ_FOR_NOTICE)).slice(0, EXCERPT));
    await this.db.query(
      `INSERT INTO intake_notices (id, workspace_id, kind, source, reason, excerpt, sealed_link) VALUES ($1, $2, $3, $4, $5, $6, $7)
       ON CONFLICT (workspace_id, source, reason) DO UPDATE SET id = excluded.id, excerpt = excluded.excerpt,
         sealed_link = excluded.sealed_link, count = intake_notices.count + 1, last_at = now()`,
      [
        newId(),
        workspaceId,
        kind,
        toStorable(source),
        scrubError(reason),
        excerpt,
        link ? this.secrets.seal(link) : null,
      ],
    );
    await this.db.query(
      `DELETE FROM intake_notices WHERE id IN (
         SELECT id FROM intake_notices WHERE workspace_id = $1 ORDER BY id DESC OFFSET ${KEPT})`,
      [workspaceId],
    );
  }

  leftOut(workspaceId: string, source: string, { reason, item }: Rejected): Promise<void> {
    return this.add(workspaceId, {
      kind: 'refused',
      source,
      reason: `An alert was left out, and the rest were accepted. ${reason}`,
      payload: JSON.stringify(redactDeep(item)),
    });
  }

  misread(workspaceId: string, source: string, { reason, item }: Rejected): Promise<void> {
    return this.add(workspaceId, { kind: 'misread', source, reason, payload: JSON.stringify(redactDeep(item)) });
  }

  @Handles('noteRefusedSender')
  async noteRefusedSender(
    { format, reason, address }: Input<'noteRefusedSender'>,
    { caller }: CallContext,
  ): Promise<Output<'noteRefusedSender'>> {
    await this.add(caller.workspaceId, { kind: 'refused', source: format, reason, payload: `From ${address}` });
    return {};
  }

  @Handles('listIntakeNotices')
  async list(
    { limit, cursor }: Input<'listIntakeNotices'>,
    { caller }: CallContext,
  ): Promise<Output<'listIntakeNotices'>> {
    const rows = await this.db.prisma.intakeNotice.findMany({
      where: { workspaceId: caller.workspaceId, ...olderThan(cursor) },
      ...newestFirst(limit),
    });
    return toPage(rows, limit, ({ id, kind, source, reason, excerpt, sealedLink, count, lastAt }) => ({
      id,
      kind: kind as IntakeNotice['kind'],
      source,
      reason,
      excerpt,
      link: sealedLink && this.secrets.open<string>(sealedLink),
      count,
      lastAt: iso(lastAt),
    }));
  }

  @Handles('dismissIntakeNotice')
  async dismiss({ id }: Input<'dismissIntakeNotice'>, { caller }: CallContext): Promise<Output<'dismissIntakeNotice'>> {
    const { count } = await this.db.prisma.intakeNotice.deleteMany({ where: { id, workspaceId: caller.workspaceId } });
    found(count || null, 'notice');
    return {};
  }
}
