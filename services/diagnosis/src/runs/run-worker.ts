import { setMaxListeners } from 'node:events';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { Payload } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { GivesUp, RetryLater, Works, type GiveUpContext, type JobContext } from '@inquest/jobs';
import { scrubError } from '@inquest/redaction';
import { Log, repeat, type Repeating } from '@inquest/runtime';
import { Replier } from '../investigation/replier';
import { Conclusion } from '../investigation/conclusion';
import { Investigation } from '../investigation/investigation';
import { Recovery } from '../investigation/recovery';
import { AwaitingApproval } from '../steps/steps';
import { Superseded, type Hold } from '../journal/append';
import { EventLog } from '../journal/event-log';
import { statusEntry, type ActiveRun, type Ending } from '../steps/active-run';
import { Admission } from './admission';
import { Endings } from './endings';
import { RunLoader } from './run-loader';

/** Executes runs. A run is one job from start to end, unless it pauses for an approval. */
@Injectable()
export class RunWorker implements OnModuleInit, OnModuleDestroy {
  private readonly executing = new Map<Hold, AbortController>();
  private watching?: Repeating;

  constructor(
    private readonly db: Database,
    private readonly loader: RunLoader,
    private readonly investigation: Investigation,
    private readonly replier: Replier,
    private readonly recovery: Recovery,
    private readonly conclusion: Conclusion,
    private readonly endings: Endings,
    private readonly events: EventLog,
    private readonly admission: Admission,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    this.watching = repeat(
      500,
      () => this.abortSuperseded(),
      (err) => this.log.warn({ err }, 'Cannot check for cancelled runs'),
    );
  }

  async onModuleDestroy(): Promise<void> {
    await this.watching?.stop();
  }

  @Works('advanceRun')
  async advance(job: Payload<'advanceRun'>, { workspaceId, signal }: JobContext): Promise<void> {
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    signal.addEventListener('abort', () => controller.abort(signal.reason));
    const taken = await this.loader.take(workspaceId, job, controller.signal);
    if (!taken) return;
    const { active, starter } = taken;
    this.executing.set(active.journal.hold, controller);
    try {
      const ending = starter
        ? this.perform(active)
        : this.conclusion.broken(active, 'Whoever started this run no longer has access.');
      await ending.then(
        (ended) => this.finish(active, ended),
        (error: unknown) => (error instanceof AwaitingApproval ? this.pause(active) : Promise.reject(error)),
      );
    } catch (error) {
      // The epoch may have been raised by a worker that has since stalled, so the job is retried until the run has
      // ended.
      throw (controller.signal.reason ?? error) instanceof Superseded
        ? new RetryLater('The run changed hands.', 0)
        : error;
    } finally {
      this.executing.delete(active.journal.hold);
      controller.abort(new Superseded('The attempt has ended.'));
    }
  }

  @GivesUp('advanceRun')
  async fail(job: Payload<'advanceRun'>, { workspaceId, reason }: GiveUpContext): Promise<void> {
    const taken = await this.loader.take(workspaceId, job, new AbortController().signal);
    if (!taken) return;
    const error = scrubError(reason);
    const ending = await this.conclusion.broken(taken.active, error).catch((err: unknown): Ending => {
      this.log.error({ err, runId: job.runId }, 'Cannot write the report of a failed run');
      return { status: 'failed', error };
    });
    await this.finish(taken.active, ending);
  }

  @Works('resumeRun')
  async resume({ runId }: Payload<'resumeRun'>, { workspaceId }: JobContext): Promise<void> {
    await this.db.transaction(async (tx) => {
      const [held] = await tx.query<{ id: string; epoch: number }>(
        'SELECT d.id, d.epoch FROM runs r JOIN diagnostics d ON d.id = r.diagnostic_id WHERE r.id = $1 AND r.workspace_id = $2 FOR UPDATE OF d',
        [runId, workspaceId],
      );
      const run = await tx.prisma.run.findFirst({ where: { workspaceId, id: runId, finishedAt: null } });
      if (!held || !run) return;
      // The decision may arrive after the call asked for approval, but before the run has paused.
      if (run.status !== 'awaiting_approval') throw new RetryLater('The run has not paused.', 500);
      await this.events.writeIn(tx, { workspaceId, diagnosticId: held.id, runId, epoch: held.epoch }, [
        statusEntry(run, 'queued'),
      ]);
      tx.afterCommit(() => this.admission.requestPass());
    });
  }

  private perform(active: ActiveRun): Promise<Ending> {
    if (active.run.kind === 'recovery') return this.recovery.run(active);
    return (active.run.kind === 'reply' ? this.replier : this.investigation).run(active);
  }

  private async finish({ journal, run }: ActiveRun, ending: Ending): Promise<void> {
    await journal.flushed();
    await this.db.sqlTransaction((tx) => this.endings.end(tx, journal.hold, run, journal.steps, ending));
  }

  private async pause({ journal, run }: ActiveRun): Promise<void> {
    await journal.commit({
      ...statusEntry(run, 'awaiting_approval'),
      run: { status: 'awaiting_approval', admitted: false },
    });
    this.admission.requestPass();
  }

  /** A cancelled run already cannot write. This also stops it from waiting for its calls. */
  private async abortSuperseded(): Promise<void> {
    const executing = [...this.executing];
    if (!executing.length) return;
    const rows = await this.db.acrossWorkspaces.diagnostic.findMany({
      where: { id: { in: executing.map(([hold]) => hold.diagnosticId) } },
      select: { id: true, epoch: true },
    });
    const epochs = new Map(rows.map(({ id, epoch }) => [id, epoch]));
    for (const [hold, controller] of executing) {
      if (epochs.get(hold.diagnosticId) !== hold.epoch)
        controller.abort(new Superseded('The run was cancelled or taken over.'));
    }
  }
}
