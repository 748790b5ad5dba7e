import { Injectable } from '@nestjs/common';
import type { AlertInput, Analysis, Caller, Payload } from '@inquest/contracts';
import { Database, Prisma, selectionOf, type Agent, type Diagnostic, type Run } from '@inquest/db';
import { Callers, workspaceCaller } from '@inquest/rpc';
import { subjectOfRun } from '../subject/subject';
import { EventLog } from '../journal/event-log';
import { Journal, type Past } from '../journal/journal';
import { toCheckpoint, toEvidence, toStoredStep } from '../journal/stored';
import type { ActiveRun } from '../steps/active-run';

export interface TakenRun {
  active: ActiveRun;
  /** Null when whoever started the run has since lost access. `active` then acts as the workspace, to report that. */
  starter: Caller | null;
}

const ADMITTED_RUN = `SELECT ${selectionOf(Prisma.RunScalarFieldEnum)} FROM runs
  WHERE workspace_id = $1 AND id = $2 AND admitted AND admissions = $3`;
const RAISE_EPOCH = `UPDATE diagnostics SET epoch = epoch + 1
  WHERE workspace_id = $1 AND id = $2 AND current_run_id = $3 AND NOT settled
  RETURNING ${selectionOf(Prisma.DiagnosticScalarFieldEnum)}`;
const AGENT = `SELECT ${selectionOf(Prisma.AgentScalarFieldEnum)} FROM agents WHERE workspace_id = $1 AND id = $2`;

@Injectable()
export class RunLoader {
  constructor(
    private readonly db: Database,
    private readonly events: EventLog,
    private readonly callers: Callers,
  ) {}

  /**
   * Takes over a run by raising its diagnostic's epoch. Returns null if the run has ended, or its slot belongs to
   * another job.
   */
  async take(
    workspaceId: string,
    { runId, admission }: Payload<'advanceRun'>,
    signal: AbortSignal,
  ): Promise<TakenRun | null> {
    const { prepared } = this.db;
    const [run] = await prepared.query<Run>(ADMITTED_RUN, [workspaceId, runId, admission]);
    if (!run) return null;
    const [[diagnostic], [agent], starter, language] = await Promise.all([
      prepared.query<Diagnostic>(RAISE_EPOCH, [workspaceId, run.diagnosticId, runId]),
      prepared.query<Agent>(AGENT, [workspaceId, run.agentId]),
      this.callers.resolve(run),
      this.callers.languageOf(workspaceId),
    ]);
    if (!diagnostic) return null;
    if (!agent) throw new Error(`The agent of run ${runId} does not exist.`);
    // The owner may unshare a diagnostic while a colleague's question is running. That run must still not read the
    // colleague's personal connections and bases, which the owner would then see.
    diagnostic.shared ||= run.userId !== diagnostic.ownerId;

    const hold = { workspaceId, diagnosticId: diagnostic.id, runId, epoch: diagnostic.epoch };
    const past = diagnostic.epoch === 1 ? { steps: [], evidence: [], checkpoints: [] } : await this.pastOf(run);
    const journal = new Journal(hold, past, (entries) => this.events.write(hold, entries));
    const startedAt = run.startedAt ?? new Date();
    if (!run.startedAt) journal.commitSoon({ run: { startedAt: startedAt.toISOString() } });
    const analysis = diagnostic.analysis as Analysis | null;
    const caller = starter ?? workspaceCaller(workspaceId);
    const subject = subjectOfRun(diagnostic, { ...run, startedAt }, analysis);
    const relatedAlerts = diagnostic.relatedAlerts as AlertInput[];
    return {
      starter,
      active: {
        run,
        startedAt,
        diagnostic,
        agent,
        caller,
        language,
        journal,
        subject,
        relatedAlerts,
        analysis,
        signal,
      },
    };
  }

  private async pastOf({ workspaceId, diagnosticId }: Run): Promise<Past> {
    const where = { workspaceId, diagnosticId };
    const [steps, evidence, checkpoints] = await Promise.all([
      this.db.prisma.step.findMany({ where, orderBy: { number: 'asc' } }),
      this.db.prisma.evidence.findMany({ where, orderBy: { number: 'asc' } }),
      this.db.prisma.checkpoint.findMany({ where }),
    ]);
    return {
      steps: steps.map(toStoredStep),
      evidence: evidence.map(toEvidence),
      checkpoints: checkpoints.map(toCheckpoint),
    };
  }
}
