import { Injectable } from '@nestjs/common';
import { insertRow, type Prisma, type Run, type SqlTransaction, type Transaction } from '@inquest/db';
import { currentTraceParent } from '@inquest/runtime';
import type { Hold } from '../journal/append';
import type { Entry } from '../journal/entry';
import { EventLog } from '../journal/event-log';
import { statusEntry } from '../steps/active-run';
import { Admission } from './admission';
import type { Priority } from './choose-runs';

export interface Opening extends Pick<Run, 'userId' | 'keyId' | 'agentId'> {
  kind: 'diagnosis' | 'reply' | 'recovery';
  priority: Priority;
  /** A recovery check has no question. */
  question?: Entry;
}

/** Every run begins through this class. */
@Injectable()
export class Openings {
  constructor(
    private readonly events: EventLog,
    private readonly admission: Admission,
  ) {}

  /** Queues the run that the diagnostic names as its current one. */
  async open(tx: SqlTransaction, hold: Hold, { question = {}, ...run }: Opening): Promise<void> {
    const { workspaceId, diagnosticId, runId } = hold;
    const traceParent = currentTraceParent();
    await insertRow<Prisma.RunCreateManyInput>(tx.prepared, 'runs', {
      ...run,
      id: runId,
      workspaceId,
      diagnosticId,
      traceParent,
    });
    await this.events.writeIn(tx, hold, [statusEntry(run, 'queued'), question]);
    tx.afterCommit(() => this.admission.requestPass());
  }

  /** Opens a further run of a diagnostic that has none under way. The caller holds the lock on its row. */
  async openNext(tx: Transaction, next: Hold, opening: Opening): Promise<void> {
    await tx.prisma.diagnostic.updateMany({
      where: { workspaceId: next.workspaceId, id: next.diagnosticId },
      data: { currentRunId: next.runId, settled: false, epoch: next.epoch },
    });
    await this.open(tx, next, opening);
  }
}
