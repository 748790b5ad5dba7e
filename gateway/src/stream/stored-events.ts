import { Injectable } from '@nestjs/common';
import { can, type Caller, type DiagnosticEvent } from '@inquest/contracts';
import { Database, withheldCases } from '@inquest/db';
import type { Counter, Frame } from './ordering';

const PAGE = 200;

export interface Watched extends Counter {
  id: string;
  workspaceId: string;
  ownerId: string | null;
  shared: boolean;
}

export function maySee(caller: Caller, { workspaceId, ownerId, shared }: Watched): boolean {
  return can(caller, 'diagnostics:read') && caller.workspaceId === workspaceId && (shared || caller.userId === ownerId);
}

type Sequenced = { sequence: number | null; event: DiagnosticEvent };

/** A report shows each reader only the similar incidents that they may see. Every other event is the same for all. */
export const isSameForAll = ({ event }: Sequenced): boolean => event.type !== 'report';

export function toFrame({ sequence, event }: Sequenced): Frame {
  const id = sequence === null ? '' : `id: ${sequence}\n`;
  return { sequence, text: `${id}data: ${JSON.stringify(event)}\n\n`, endsRun: event.type === 'complete' };
}

/** Reads the events that the diagnosis service has committed. */
@Injectable()
export class StoredEvents {
  private readonly reads = new Map<string, Promise<Frame[]>>();

  constructor(private readonly db: Database) {}

  async counters(ids: string[]): Promise<Map<string, Watched>> {
    const rows = await this.db.acrossWorkspaces.diagnosticView.findMany({
      where: { id: { in: ids } },
      select: { id: true, workspaceId: true, ownerId: true, shared: true, lastSequence: true, settled: true },
    });
    return new Map(rows.map((row) => [row.id, row]));
  }

  /** Reads the events after a sequence number. A reader's viewers that missed the same events share one query. */
  after(reader: Caller, id: string, sequence: number): Promise<Frame[]> {
    const key = `${id} ${sequence} ${reader.userId} ${reader.keyId}`;
    const read = this.reads.get(key) ?? this.read(reader, id, sequence).finally(() => this.reads.delete(key));
    this.reads.set(key, read);
    return read;
  }

  private async read(reader: Caller, id: string, after: number): Promise<Frame[]> {
    const stored = await this.db.prisma.eventView.findMany({
      where: { workspaceId: reader.workspaceId, diagnosticId: id, sequence: { gt: after } },
      orderBy: { sequence: 'asc' },
      take: PAGE,
    });
    const rows = stored.map(({ sequence, data }) => ({ sequence, event: data as DiagnosticEvent }));
    if (rows.every(isSameForAll)) return rows.map(toFrame);
    const withheld = await withheldCases(this.db.prepared, reader, id);
    return rows.map(({ sequence, event }) =>
      toFrame({
        sequence,
        event: event.type === 'report' ? { ...event, markdown: withheld.fromMarkdown(event.markdown) } : event,
      }),
    );
  }
}
