import { Injectable } from '@nestjs/common';
import {
  can,
  InquestError,
  lacking,
  TOOL_CALL_TIMEOUT_MS,
  type Caller,
  type Input,
  type Output,
  type Payload,
} from '@inquest/contracts';
import { Database, Prisma, type Transaction } from '@inquest/db';
import { Outbox, Works, type JobContext } from '@inquest/jobs';
import { Callers, Handles, type CallContext } from '@inquest/rpc';
import { toStoredStep } from '../journal/stored';
import { Endings } from '../runs/endings';
import { personalThings } from './personal-things';
import { toSummary } from './present';
import { visibleDiagnostic, type LeanDiagnostic } from './visible';

async function refusePersonal(tx: Transaction, diagnostic: LeanDiagnostic): Promise<void> {
  const personal = await personalThings(tx, diagnostic);
  if (!personal.length) return;
  const list = personal.map(({ kind, name }) => `the ${kind.replace('_', ' ')} "${name}"`).join(', ');
  throw new InquestError(
    'SHARES_PERSONAL',
    `Sharing would show colleagues what this diagnosis reads from ${list}, which only you can see. To share it all the same, send includePersonal: true.`,
    { personal },
  );
}

/** Handles what people do to a diagnostic after starting it, such as cancelling, sharing or deleting it. */
@Injectable()
export class Lifecycle {
  constructor(
    private readonly db: Database,
    private readonly callers: Callers,
    private readonly endings: Endings,
    private readonly outbox: Outbox,
  ) {}

  @Handles('cancelDiagnostic')
  async cancel({ id }: Input<'cancelDiagnostic'>, { caller }: CallContext): Promise<Output<'cancelDiagnostic'>> {
    await this.withLock(caller, id, async (tx, diagnostic) => {
      if (!diagnostic.settled) return this.stop(tx, diagnostic);
      if (diagnostic.status !== 'cancelled')
        throw new InquestError('DIAGNOSTIC_FINISHED', 'This diagnosis has already finished.');
    });
    return toSummary(await visibleDiagnostic(this.db.prisma, caller, id));
  }

  @Handles('shareDiagnostic')
  async share(
    { id, shared, includePersonal }: Input<'shareDiagnostic'>,
    { caller }: CallContext,
  ): Promise<Output<'shareDiagnostic'>> {
    if (shared && !can(caller, 'diagnostics:write')) throw lacking('diagnostics:write');
    await this.callers.requireOwnersRight(caller, 'diagnostics:write');
    return this.withLock(caller, id, async (tx, diagnostic) => {
      const { workspaceId, ownerId } = diagnostic;
      if (ownerId !== caller.userId) {
        throw new InquestError(
          'FORBIDDEN',
          ownerId
            ? 'Only whoever started a diagnosis can change who sees it.'
            : "An incident's diagnosis belongs to the workspace.",
        );
      }
      if (shared && !diagnostic.shared && !includePersonal) await refusePersonal(tx, diagnostic);
      await this.outbox.add(tx, 'syncCase', workspaceId, { diagnosticId: id });
      return toSummary(
        await tx.prisma.diagnostic.update({ where: { workspaceId, id }, data: { shared }, omit: { analysis: true } }),
      );
    });
  }

  @Handles('deleteDiagnostic')
  async delete({ id }: Input<'deleteDiagnostic'>, { caller }: CallContext): Promise<Output<'deleteDiagnostic'>> {
    await this.callers.requireOwnersRight(caller, 'diagnostics:write');
    const isAdmin = can(caller, 'settings:manage') && can(caller, 'diagnostics:write');
    return this.withLock(caller, id, async (tx, diagnostic) => {
      if (diagnostic.ownerId !== caller.userId && !isAdmin) {
        throw new InquestError('FORBIDDEN', 'Only whoever started a diagnosis, or an admin, can delete it.');
      }
      await this.remove(tx, diagnostic);
      return {};
    });
  }

  @Works('moveDiagnostics')
  async move({ diagnosticIds, incidentId }: Payload<'moveDiagnostics'>, { workspaceId }: JobContext): Promise<void> {
    await this.db.transaction(async (tx) => {
      await tx.prisma.diagnostic.updateMany({
        where: { workspaceId, id: { in: diagnosticIds } },
        data: { incidentId },
      });
      for (const diagnosticId of diagnosticIds) await this.outbox.add(tx, 'syncCase', workspaceId, { diagnosticId });
    });
  }

  @Works('purgeDiagnostic')
  async purge({ diagnosticId }: Payload<'purgeDiagnostic'>, { workspaceId }: JobContext): Promise<void> {
    await this.db.transaction(async (tx) => {
      for (const table of [
        'events',
        'messages',
        'evidence',
        'steps',
        'checkpoints',
        'snapshots',
        'runs',
        'backtest_outages',
      ] as const) {
        await tx.query(`DELETE FROM ${table} WHERE workspace_id = $1 AND diagnostic_id = $2`, [
          workspaceId,
          diagnosticId,
        ]);
      }
      const blank = {
        title: '',
        query: null,
        headline: null,
        error: null,
        service: null,
        labels: {},
        relatedAlerts: [],
        similarCases: [],
        hypotheses: [],
      };
      await tx.prisma.diagnostic.updateMany({
        where: { workspaceId, id: diagnosticId },
        data: { ...blank, alert: Prisma.DbNull, analysis: Prisma.DbNull, recovery: Prisma.DbNull },
      });
    });
  }

  /** Marks the diagnostic as deleted, and queues a job for each service to purge its own data. */
  async remove(tx: Transaction, diagnostic: LeanDiagnostic): Promise<void> {
    const { workspaceId, id, settled } = diagnostic;
    if (!settled) await this.stop(tx, diagnostic);
    await tx.prisma.diagnostic.updateMany({ where: { workspaceId, id }, data: { deletedAt: new Date() } });
    const payload = { diagnosticId: id };
    for (const job of ['purgeDiagnostic', 'purgeToolResults', 'purgeReports', 'purgeFeedback', 'syncCase'] as const) {
      await this.outbox.add(tx, job, workspaceId, payload);
    }
    // Calls that a stopped run left in flight still store their results, until their deadline.
    const inFlightMs = (diagnostic.finishedAt?.getTime() ?? Date.now()) + TOOL_CALL_TIMEOUT_MS - Date.now();
    if (inFlightMs <= 0 && settled) return;
    for (const job of ['purgeToolResults', 'purgeReports'] as const) {
      await this.outbox.add(tx, job, workspaceId, payload, TOOL_CALL_TIMEOUT_MS);
    }
  }

  /** Cancels the current run. The caller must have locked the diagnostic's row. */
  async stop(
    tx: Transaction,
    { workspaceId, id: diagnosticId, currentRunId: runId, epoch }: LeanDiagnostic,
  ): Promise<void> {
    await tx.prisma.diagnostic.updateMany({ where: { workspaceId, id: diagnosticId }, data: { epoch: epoch + 1 } });
    const run = await tx.prisma.run.findFirstOrThrow({ where: { workspaceId, id: runId } });
    const steps = await tx.prisma.step.findMany({
      where: { workspaceId, diagnosticId, runId },
      orderBy: { number: 'asc' },
    });
    await this.endings.end(tx, { workspaceId, diagnosticId, runId, epoch: epoch + 1 }, run, steps.map(toStoredStep), {
      status: 'cancelled',
    });
  }

  /** Locks the diagnostic's row, so that its run cannot write in the meantime. */
  withLock<Result>(
    caller: Caller,
    id: string,
    work: (tx: Transaction, diagnostic: LeanDiagnostic) => Promise<Result>,
  ): Promise<Result> {
    return this.db.transaction(async (tx) => {
      await tx.query('SELECT id FROM diagnostics WHERE workspace_id = $1 AND id = $2 FOR UPDATE', [
        caller.workspaceId,
        id,
      ]);
      return work(tx, await visibleDiagnostic(tx.prisma, caller, id));
    });
  }
}
