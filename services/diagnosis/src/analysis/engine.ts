import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Piscina } from 'piscina';
import type { ActiveRun } from '../steps/active-run';
import type * as Worker from './engine.worker';

type Tasks = typeof Worker;
type Result<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>;

/** A thread takes about 120 MB. One core is left for the event loop, which is the busier of the two in a storm. */
const MAX_THREADS = Math.max(1, Math.min(availableParallelism() - 1, 4));

/** Threads start when needed and end when idle. */
class Threads {
  private readonly pool = new Piscina({
    filename: join(__dirname, 'engine.worker.js'),
    minThreads: 0,
    maxThreads: MAX_THREADS,
    idleTimeout: 120_000,
    resourceLimits: { maxOldGenerationSizeMb: 3072 },
  });

  run<Name extends keyof Tasks>(name: Name, input: Parameters<Tasks[Name]>[0]): Promise<Result<Name>> {
    return this.pool.run(input, { name }) as Promise<Result<Name>>;
  }

  /** Starts a thread while the first queries are still running. */
  warmUp(): void {
    if (!this.pool.threads.length) this.run('warmUp', undefined).catch(() => undefined);
  }

  destroy(): Promise<void> {
    return this.pool.destroy();
  }
}

/** Runs the engine off the event loop. */
@Injectable()
export class Engine implements OnModuleDestroy {
  readonly live = new Threads();
  /** For snapshots, backtests, whole systems and stored data. These take long, and must not delay an alert's verdict. */
  readonly bulk = new Threads();

  threadsFor({ diagnostic, subject }: ActiveRun): Threads {
    return diagnostic.fromSnapshot || subject.backtest ? this.bulk : this.live;
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all([this.live.destroy(), this.bulk.destroy()]);
  }
}
