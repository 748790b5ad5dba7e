import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Piscina } from 'piscina';
import type * as Worker from './engine.worker';

type Tasks = typeof Worker;
type Result<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>>;

/** Runs the engine off the event loop. Threads start when needed and end when idle. */
@Injectable()
export class Engine implements OnModuleDestroy {
  private readonly pool = new Piscina({
    filename: join(__dirname, 'engine.worker.js'),
    minThreads: 0,
    maxThreads: Math.min(availableParallelism(), 4),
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

  async onModuleDestroy(): Promise<void> {
    await this.pool.destroy();
  }
}
