import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database } from '@inquest/db';
import { Log, MarkedMethods, repeat, ThisService, type Repeating } from '@inquest/runtime';
import { LOCK_MS } from './attempts';
import { EVERY } from './marks';

/**
 * One replica of a service leads it, under a lease, and runs its `@Every` methods. Their signal aborts when it stops
 * leading, so a method may tie a long-lived socket to it.
 */
@Injectable()
export class Leadership {
  private readonly holder = randomUUID();
  private election?: Repeating;
  private tasks: Repeating[] = [];

  constructor(
    private readonly marked: MarkedMethods,
    private readonly db: Database,
    private readonly service: ThisService,
    private readonly log: Log,
  ) {}

  start(): void {
    const methods = this.marked.all<number, (signal: AbortSignal) => Promise<void>>(EVERY);
    if (!methods.length) return;
    const elect = async (): Promise<void> => {
      if (!(await this.holdLease())) return void this.resign();
      if (this.tasks.length) return;
      this.tasks = methods.map(({ mark, method, label }) =>
        repeat(mark, method, (err) => this.log.warn({ err, duty: label }, 'Periodic work failed')),
      );
    };
    this.election = repeat(LOCK_MS / 4, elect, () => void this.resign());
  }

  async stop(): Promise<void> {
    if (!this.election) return;
    await this.election.stop();
    await this.resign();
    await this.db.prisma.lease.deleteMany({ where: { name: this.service.name, holder: this.holder } });
  }

  private async resign(): Promise<void> {
    await Promise.all(this.tasks.splice(0).map((task) => task.stop()));
  }

  private async holdLease(): Promise<boolean> {
    const rows = await this.db.heartbeats.query(
      `INSERT INTO leases (name, holder, expires_at) VALUES ($1, $2, now() + ${LOCK_MS} * interval '1 millisecond')
       ON CONFLICT (name) DO UPDATE SET holder = excluded.holder, expires_at = excluded.expires_at
       WHERE leases.holder = excluded.holder OR leases.expires_at < now() RETURNING 1`,
      [this.service.name, this.holder],
    );
    return rows.length > 0;
  }
}
