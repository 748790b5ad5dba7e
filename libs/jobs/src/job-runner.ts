import { setMaxListeners } from 'node:events';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Worker } from 'bullmq';
import { InquestError, jobs, type JobName } from '@inquest/contracts';
import { Database, isStoreOutage } from '@inquest/db';
import { scrubError } from '@inquest/redaction';
import { Config, Log, MarkedMethods, observe, Redis, repeat, type Repeating } from '@inquest/runtime';
import {
  claim,
  complete,
  fail,
  forgetCompleted,
  LOCK_MS,
  postpone,
  renew,
  takeOverdue,
  type Attempt,
} from './attempts';
import { GIVES_UP, GiveUp, RetryLater, WORKS, type GiveUpContext, type JobContext } from './marks';
import { Outbox, type Ticket } from './outbox';

type Work = (payload: unknown, context: JobContext) => Promise<void>;
type OnGiveUp = (payload: unknown, context: GiveUpContext) => Promise<void>;

const backoffMs = (attempt: number): number => Math.min(250 * 2 ** attempt, 60_000);

/** Runs this service's jobs, and sweeps up those that Redis or a worker lost. */
@Injectable()
export class JobRunner implements OnModuleInit {
  private work = new Map<JobName, Work>();
  private onGiveUp = new Map<JobName, OnGiveUp>();
  private workers: Worker<Ticket>[] = [];
  private loops: Repeating[] = [];
  private readonly held = new Map<Attempt, AbortController>();
  private readonly running = new Set<Promise<void>>();
  private stopping = false;

  constructor(
    private readonly marked: MarkedMethods,
    private readonly outbox: Outbox,
    private readonly db: Database,
    private readonly redis: Redis,
    private readonly config: Config,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    this.work = this.marked.oneEach(WORKS, jobs);
    this.onGiveUp = new Map(this.marked.all<JobName, OnGiveUp>(GIVES_UP).map(({ mark, method }) => [mark, method]));
  }

  start(): void {
    if (!this.work.size) return;
    const connection = this.redis.connect();
    connection.setMaxListeners(0);
    this.workers = [...this.work.keys()].map((name) =>
      new Worker<Ticket>(name, ({ data }) => this.track(this.run(name, data)), {
        connection,
        prefix: this.config.redisKey('jobs'),
        concurrency: name === 'advanceRun' ? this.config.env.INQUEST_RUNS_PER_WORKER : (jobs[name].concurrency ?? 4),
        lockDuration: LOCK_MS,
        stalledInterval: LOCK_MS / 2,
        runRetryDelay: 500,
        skipVersionCheck: true,
      }).on('error', (err) => this.log.debug({ err, job: name }, 'A queue had an error')),
    );
    const warn = (err: unknown): void => this.log.warn({ err }, 'Cannot reach the outbox');
    this.loops = [
      repeat(500, () => this.sweep(), warn),
      repeat(LOCK_MS / 4, () => this.renewLocks(), warn),
      repeat(60_000, () => forgetCompleted(this.db), warn),
    ];
  }

  /** Takes no more jobs, and waits for those in hand until `hurry`, when it gives them back. */
  async stop(hurry: AbortSignal): Promise<void> {
    this.stopping = true;
    for (const worker of this.workers) worker.close(true).catch(() => undefined);
    hurry.addEventListener('abort', () => {
      for (const controller of this.held.values()) controller.abort(new RetryLater('The process stopped.', 0));
    });
    while (this.running.size) await Promise.allSettled(this.running);
    await Promise.all(this.loops.map((loop) => loop.stop()));
  }

  private track(attempt: Promise<void>): Promise<void> {
    this.running.add(attempt);
    return attempt.finally(() => this.running.delete(attempt));
  }

  private async run(name: JobName, ticket: Ticket): Promise<void> {
    const attempt = this.stopping ? undefined : await claim(this.db, ticket);
    if (!attempt) return;
    const { workspaceId, payload, attempts, maxAttempts, id, traceParent } = attempt;
    if (attempts > maxAttempts)
      return this.giveUp(name, attempt, attempt.error ?? `Its worker died on each of ${maxAttempts} attempts.`);
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    this.held.set(attempt, controller);
    try {
      await observe({ kind: 'job', service: jobs[name].owner, name, id, traceParent }, () =>
        this.work.get(name)!(payload, { workspaceId, attempt: attempts, signal: controller.signal }),
      ).finally(() => this.held.delete(attempt));
      await complete(this.db, attempt);
    } catch (error) {
      await this.afterError(name, attempt, (controller.signal.reason ?? error) as Error);
    }
  }

  private async afterError(name: JobName, attempt: Attempt, err: Error): Promise<void> {
    const reason = scrubError(err);
    if (err instanceof RetryLater) return postpone(this.db, attempt, reason, err.delayMs, false);
    this.log.warn({ err, job: name, jobId: attempt.id, attempt: attempt.attempts }, 'A job failed');
    // An outage is not the job's fault, however long it lasts.
    if (isStoreOutage(err) || (err instanceof InquestError && err.code === 'UNAVAILABLE'))
      return postpone(this.db, attempt, reason, 1000, false);
    if (err instanceof GiveUp || attempt.attempts >= attempt.maxAttempts) return this.giveUp(name, attempt, reason);
    return postpone(this.db, attempt, reason, backoffMs(attempt.attempts), true);
  }

  private async giveUp(name: JobName, attempt: Attempt, reason: string): Promise<void> {
    this.log.error({ job: name, jobId: attempt.id, reason }, 'Gave up on a job');
    await this.onGiveUp.get(name)?.(attempt.payload, { workspaceId: attempt.workspaceId, reason });
    await fail(this.db, attempt, reason);
  }

  private async sweep(): Promise<void> {
    if (this.redis.client.status !== 'ready') return;
    const overdue = await takeOverdue(this.db, [...this.work.keys()]);
    for (const name of new Set(overdue.map((row) => row.name))) {
      this.outbox.offer(
        name,
        overdue.filter((row) => row.name === name).map(({ id, attempts }) => ({ id, attempts })),
      );
    }
  }

  private async renewLocks(): Promise<void> {
    const held = [...this.held];
    if (!held.length) return;
    const kept = new Map(
      (
        await renew(
          this.db,
          held.map(([attempt]) => attempt),
        )
      ).map(({ id, attempts }) => [id, attempts]),
    );
    for (const [{ id, attempts }, controller] of held) {
      if (kept.get(id) !== attempts) controller.abort(new RetryLater('Another worker took the job over.', 0));
    }
  }
}
