import { Injectable } from '@nestjs/common';
import type { Run, SqlTransaction } from '@inquest/db';
import { announceDiagnostic, Outbox } from '@inquest/jobs';
import type { Hold } from '../journal/append';
import { isOpen, type StoredStep } from '../journal/entry';
import { EventLog } from '../journal/event-log';
import { statusEntry, type Ending } from '../steps/active-run';
import { Admission } from './admission';
import { recordOutageVerdict } from './outage-verdict';

/** Every run ends through this class. */
@Injectable()
export class Endings {
  constructor(
    private readonly events: EventLog,
    private readonly outbox: Outbox,
    private readonly admission: Admission,
  ) {}

  async end(
    tx: SqlTransaction,
    hold: Hold,
    run: Run,
    steps: StoredStep[],
    { status, partial = false, error, entry = {}, addJobs }: Ending,
  ): Promise<void> {
    const finishedAt = new Date().toISOString();
    await this.events.writeIn(tx, hold, [
      { steps: steps.filter(isOpen).map((step) => ({ ...step, status: 'cancelled' })) },
      entry,
      statusEntry(run, status),
      {
        run: { finishedAt, admitted: false, error: error ?? null },
        diagnostic: { settled: true, ...(run.kind === 'diagnosis' && { finishedAt, partial, error: error ?? null }) },
        events: [
          ...(error
            ? [
                {
                  type: 'error',
                  channel: 'task',
                  code: `${run.kind.toUpperCase()}_FAILED`,
                  message: error,
                } as const,
              ]
            : []),
          { type: 'complete', channel: 'task', status, partial },
        ],
      },
    ]);
    if (run.priority === 'backtest') await recordOutageVerdict(tx, hold.workspaceId, hold.diagnosticId);
    else if (run.kind === 'diagnosis')
      await this.outbox.add(tx, 'syncCase', hold.workspaceId, { diagnosticId: hold.diagnosticId });
    await addJobs?.(tx);
    if (run.kind === 'diagnosis' && status === 'succeeded') await this.notifyIncident(tx, hold);
    await announceDiagnostic(this.outbox, tx, hold.workspaceId, hold.diagnosticId);
    tx.afterCommit(() => this.admission.requestPass());
  }

  private async notifyIncident(tx: SqlTransaction, { workspaceId, diagnosticId }: Hold): Promise<void> {
    const [incident] = await tx.prepared.query<{ id: string }>(
      'SELECT incident_id AS id FROM diagnostics WHERE workspace_id = $1 AND id = $2 AND incident_id IS NOT NULL',
      [workspaceId, diagnosticId],
    );
    if (incident) await this.outbox.add(tx, 'weighVerdict', workspaceId, { incidentId: incident.id, diagnosticId });
  }
}
