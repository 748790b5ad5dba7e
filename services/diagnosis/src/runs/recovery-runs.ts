import { Injectable } from '@nestjs/common';
import type { Payload } from '@inquest/contracts';
import { Database, newId, reviewsOf } from '@inquest/db';
import { RetryLater, Works, type JobContext } from '@inquest/jobs';
import { workspaceCaller } from '@inquest/rpc';
import { Openings } from './openings';

const BUSY_MS = 2000;
/** An alert may end before its diagnosis has begun. This is how long the check waits for one. */
const DIAGNOSIS_WAIT_MS = 30_000;
/** A flapping alert ends again and again, and each check reads the sources. */
const MAX_CHECKS = 12;

/** Opens the run that checks an incident's recovery, in the conversation of its diagnosis. */
@Injectable()
export class RecoveryRuns {
  constructor(
    private readonly db: Database,
    private readonly openings: Openings,
  ) {}

  @Works('checkRecovery')
  async open({ incidentId, endedAt }: Payload<'checkRecovery'>, { workspaceId }: JobContext): Promise<void> {
    await this.db.transaction(async (tx) => {
      const where = { workspaceId, id: incidentId, resolution: 'recovered', resolvedAt: new Date(endedAt) };
      const incident = await tx.prisma.incidentView.findFirst({ where });
      if (!incident) return;
      const { diagnosticId, skipped } = incident;
      if (!diagnosticId && !skipped && Date.now() - Date.parse(endedAt) < DIAGNOSIS_WAIT_MS)
        throw new RetryLater('The diagnosis has not begun.', BUSY_MS);
      if (!diagnosticId) return;

      await tx.query('SELECT FROM diagnostics WHERE workspace_id = $1 AND id = $2 FOR UPDATE', [
        workspaceId,
        diagnosticId,
      ]);
      const diagnostic = await tx.prisma.diagnostic.findFirst({
        where: { workspaceId, id: diagnosticId, deletedAt: null },
        select: { settled: true, status: true, verdict: true, epoch: true },
      });
      if (diagnostic && !diagnostic.settled) throw new RetryLater('The conversation has a run under way.', BUSY_MS);
      if (diagnostic?.status !== 'succeeded' || diagnostic.verdict !== 'root_cause') return;
      const runs = await tx.prisma.run.findMany({ where: { workspaceId, diagnosticId }, orderBy: { id: 'asc' } });
      const [first] = runs;
      // Once a person has named another cause for the outage, on any of its diagnoses, this cause's signal proves nothing.
      const reviewOf = await reviewsOf(tx, workspaceCaller(workspaceId), [diagnosticId]);
      const isRejected = reviewOf(diagnosticId).correction !== null;
      if (!first || isRejected || runs.filter(({ kind }) => kind === 'recovery').length >= MAX_CHECKS) return;

      const hold = { workspaceId, diagnosticId, runId: newId(), epoch: diagnostic.epoch + 1 };
      await this.openings.openNext(tx, hold, {
        kind: 'recovery',
        userId: null,
        keyId: null,
        agentId: first.agentId,
        priority: 'normal',
      });
    });
  }
}
