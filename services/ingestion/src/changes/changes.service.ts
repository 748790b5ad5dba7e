import { Injectable } from '@nestjs/common';
import type { Input, Output } from '@inquest/contracts';
import { Database, iso, olderThan, toPage, type Change } from '@inquest/db';
import { redact, toStorable } from '@inquest/redaction';
import { Handles, type CallContext } from '@inquest/rpc';
import { fingerprintOf } from '../alerts/fingerprint';
import { idAt } from '../alerts/episode-ids';

const toChange = ({ id, time, service, kind, description }: Omit<Change, 'workspaceId'>): Output<'recordChange'> => ({
  id,
  time: iso(time),
  service,
  kind,
  description,
});

@Injectable()
export class ChangesService {
  constructor(private readonly db: Database) {}

  @Handles('recordChange')
  async record(
    input: Input<'recordChange'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'recordChange'>> {
    const time = input.time ? new Date(input.time) : new Date();
    const texts = {
      workspaceId,
      service: toStorable(input.service),
      kind: toStorable(input.kind),
      description: redact(input.description),
    };
    // The id is built from the time and the content, so changes sort by when they happened and a retry adds no
    // duplicate.
    const change = { id: `${idAt(Math.max(0, +time))}-${fingerprintOf(texts)}`, time, ...texts };
    await this.db.prisma.change.createMany({ data: [change], skipDuplicates: true });
    return toChange(change);
  }

  @Handles('listChanges')
  async list(input: Input<'listChanges'>, { caller }: CallContext): Promise<Output<'listChanges'>> {
    const { from, to, service } = input;
    const rows = await this.db.prisma.change.findMany({
      where: {
        workspaceId: caller.workspaceId,
        ...olderThan(input.cursor),
        ...(service && { service }),
        time: { ...(from && { gte: from }), ...(to && { lte: to }) },
      },
      orderBy: [{ time: 'desc' }, { id: 'desc' }],
      take: input.limit + 1,
    });
    return toPage(rows, input.limit, toChange);
  }
}
