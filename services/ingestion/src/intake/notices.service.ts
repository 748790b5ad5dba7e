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
    const { intakeNotice } = this.db.prisma;
    const problem = { workspaceId, source: toStorable(source), reason: scrubError(reason) };
    const latest = { id: newId(), excerpt, sealedLink: link ? this.secrets.seal(link) : null, lastAt: new Date() };
    await intakeNotice.upsert({
      where: { workspaceId_source_reason: problem },
      create: { ...problem, ...latest, kind },
      update: { ...latest, count: { increment: 1 } },
    });
    const surplus = await intakeNotice.findFirst({ where: { workspaceId }, orderBy: { id: 'desc' }, skip: KEPT });
    if (surplus) await intakeNotice.deleteMany({ where: { workspaceId, id: { lte: surplus.id } } });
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
