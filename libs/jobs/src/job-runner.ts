import { setMaxListeners } from 'node:events';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Worker } from 'bullmq';
import { InquestError, jobs, type JobName } from '@inquest/contracts';
import { Database, isStoreOutage, throughOutage } from '@inquest/db';
import { scrubError } from '@inquest/redaction';
import { Config, Log, MarkedMethods, observe, Redis, repeat, type Repeating } from '@inquest/runtime';
import {
  claim,
  complete,
  fail,
  deleteCompleted,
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

/**
 * The sweeper runs this many jobs itself, because a frozen worker may hold their tickets. Redis distributes the rest.
 */
const KEPT_PER_SWEEP = 4;

/** Says why a job that has no attempt left failed. */
function failureReason({ unreported, error }: Attempt): string {
  if (unreported > 1) return `Its worker died on each of its last ${unreported - 1} attempts.`;
  return error ?? 'It has no attempt left.';
}

/** Runs this service's jobs, and sweeps up those that Redis or a worker lost. */
@Injectable()
export class JobRunner implements OnModuleInit {
  private work = new Map<JobName, Work>();
  private onGiveUp = new Map<JobName, OnGiveUp>();
  private workers: Worker<Ticket>[] = [];
  private loops: Repeating[] = [];
  private readonly held = new Map<Attempt, AbortController>();
  private readonly running = new Map<Promise<void>, JobName>();
  private hasSuspect = false;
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
      new Worker<Ticket>(name, ({ data }) => this.take(name, data), {
        connection,
        prefix: this.redis.queuePrefix,
        concurrency: this.concurrencyOf(name),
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
      repeat(60_000, () => deleteCompleted(this.db), warn),
    ];
  }

  /** Takes no more jobs, and waits for the running ones. When `deadline` aborts, it returns them to the queue. */
  async stop(deadline: AbortSignal): Promise<void> {
    this.stopping = true;
    for (const worker of this.workers) worker.close(true).catch(() => undefined);
    deadline.addEventListener('abort', () => {
      for (const controller of this.held.values()) controller.abort(new RetryLater('The process stopped.', 0));
    });
    while (this.running.size) await Promise.all(this.running.keys());
    await Promise.all(this.loops.map((loop) => loop.stop()));
  }

  private concurrencyOf(name: JobName): number {
    return name === 'advanceRun' ? this.config.env.INQUEST_RUNS_PER_WORKER : (jobs[name].concurrency ?? 4);
  }

  private runningOf(name: JobName): Promise<void>[] {
    return [...this.running].filter(([, running]) => running === name).map(([attempt]) => attempt);
  }

  /** This never rejects. If a job was not claimed, or its result was not recorded, the sweeper offers it again. */
  private async take(name: JobName, ticket: Ticket): Promise<void> {
    while (this.runningOf(name).length >= this.concurrencyOf(name)) await Promise.race(this.runningOf(name));
    const attempt: Promise<void> = this.run(name, ticket)
      .catch((err: unknown) => this.log.warn({ err, job: name, jobId: ticket.id }, 'Cannot record a job'))
      .finally(() => this.running.delete(attempt));
    this.running.set(attempt, name);
    return attempt;
  }

  private async run(name: JobName, ticket: Ticket): Promise<void> {
    const work = this.work.get(name);
    if (!work) throw new Error(`This service has no method for the job ${name}.`);
    const attempt = this.stopping ? undefined : await claim(this.db.prepared, ticket);
    if (!attempt) return;
    const { workspaceId, payload, attempts, maxAttempts, id, traceParent, retriedAfter } = attempt;
    const controller = new AbortController();
    setMaxListeners(0, controller.signal);
    this.held.set(attempt, controller);
    try {
      if (attempts > maxAttempts) return await this.giveUp(name, attempt, failureReason(attempt));
      await observe({ kind: 'job', service: jobs[name].owner, name, id, traceParent }, () =>
        work(payload, { workspaceId, attempt: attempts, retriedAfter, signal: controller.signal }),
      ).then(
        () => throughOutage(() => complete(this.db.prepared, attempt)),
        (error: unknown) => this.afterError(name, attempt, (controller.signal.reason ?? error) as Error),
      );
    } finally {
      this.held.delete(attempt);
    }
  }

  private async afterError(name: JobName, attempt: Attempt, err: Error): Promise<void> {
    const reason = scrubError(err);
    const retry = (delayMs: number, counts: boolean): Promise<void> =>
      throughOutage(() => postpone(this.db, attempt, reason, delayMs, counts));
    if (err instanceof RetryLater) return retry(err.delayMs, false);
    this.log.warn({ err, job: name, jobId: attempt.id, attempt: attempt.attempts }, 'A job failed');
    // An outage is not the job's fault, however long it lasts.
    if (isStoreOutage(err) || (err instanceof InquestError && err.code === 'UNAVAILABLE')) return retry(1000, false);
    if (err instanceof GiveUp || attempt.attempts >= attempt.maxAttempts) return this.giveUp(name, attempt, reason);
    return retry(backoffMs(attempt.attempts), true);
  }

  private async giveUp(name: JobName, attempt: Attempt, reason: string): Promise<void> {
    this.log.error({ job: name, jobId: attempt.id, reason }, 'Gave up on a job');
    try {
      await this.onGiveUp.get(name)?.(attempt.payload, { workspaceId: attempt.workspaceId, reason });
    } catch (error) {
      // Store the reason. Otherwise the next attempt would conclude that this worker had died.
      await postpone(this.db, attempt, reason, backoffMs(attempt.attempts), true);
      throw error;
    }
    await throughOutage(() => fail(this.db, attempt, reason));
  }

  private async sweep(): Promise<void> {
    if (this.stopping) return;
    // Jobs suspected of killing workers run one at a time, so that innocent jobs do not use up their attempts with
    // them.
    const overdue = await takeOverdue(this.db, [...this.work.keys()], this.hasSuspect ? 0 : 1);
    for (const { name, id, attempts } of overdue.filter(({ suspect }) => suspect)) {
      this.hasSuspect = true;
      void this.take(name, { id, attempts }).finally(() => (this.hasSuspect = false));
    }
    for (const name of new Set(overdue.map((row) => row.name))) {
      const tickets = overdue
        .filter((row) => row.name === name && !row.suspect)
        .map(({ id, attempts }) => ({ id, attempts }));
      const room = this.concurrencyOf(name) - this.runningOf(name).length;
      const kept = tickets.splice(0, this.redis.forQueues.status === 'ready' ? Math.min(room, KEPT_PER_SWEEP) : room);
      for (const ticket of kept) void this.take(name, ticket);
      this.outbox.offer(name, tickets);
    }
  }

  private async renewLocks(): Promise<void> {
    const held = [...this.held];
    if (!held.length) return;
    const tickets = held.map(([attempt]) => attempt);
    const renewed = await renew(this.db.heartbeats, tickets);
    const kept = new Map(renewed.map(({ id, attempts }) => [id, attempts]));
    for (const [{ id, attempts }, controller] of held) {
      if (kept.get(id) !== attempts) controller.abort(new RetryLater('Another worker took the job over.', 0));
    }
  }
}
