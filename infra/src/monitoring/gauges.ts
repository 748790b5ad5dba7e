import { setTimeout as sleep } from 'node:timers/promises';
import { Gauge, type Registry } from 'prom-client';
import { jobs, SERVICES, type Service } from '@inquest/contracts';
import { backlogOf } from '@inquest/jobs';
import type { GaugeName, GaugeValue } from '@inquest/runtime';
import type { Platform } from '../host/platform';

export interface MeasuredGauge extends GaugeName {
  read(): Promise<GaugeValue[]>;
}

/** This is half of Prometheus's default scrape timeout, so that a scrape still answers when Postgres does not. */
const READ_MS = 5000;

/** Resolves to null if the work fails or takes too long. */
function within<Result>(ms: number, work: Promise<Result>): Promise<Result | null> {
  return Promise.race([work.catch(() => null), sleep(ms, null, { ref: false })]);
}

/** Lists the gauges that every process has, and those of the queues of the services that it runs. */
export function platformGauges({ db, redis, directory }: Platform, services: readonly Service[]): MeasuredGauge[] {
  const queues = Object.entries(jobs).filter(([, { owner }]) => services.includes(owner));
  const ofQueues = (name: string, help: string, field: 'open' | 'failed' | 'waitSeconds'): MeasuredGauge => ({
    name,
    help,
    labelNames: ['service', 'queue'],
    async read() {
      const values = await backlogOf(
        db,
        queues.map(([queue]) => queue),
        field,
      );
      return queues.map(([queue, { owner }]) => ({ service: owner, queue, value: values.get(queue) ?? 0 }));
    },
  });
  return [
    {
      name: 'inquest_replicas',
      help: 'Replicas that this process can call.',
      labelNames: ['service'],
      read: async () => SERVICES.map((service) => ({ service, value: directory.count(service) })),
    },
    {
      name: 'inquest_postgres_up',
      help: 'Whether Postgres answers this process.',
      read: async () => [{ value: (await within(READ_MS / 2, db.query('SELECT 1'))) ? 1 : 0 }],
    },
    {
      name: 'inquest_redis_up',
      help: 'Whether this process is connected to Redis.',
      read: async () => [{ value: Number(redis.isUp) }],
    },
    ofQueues('inquest_jobs_open', 'Jobs that are waiting or running.', 'open'),
    ofQueues('inquest_jobs_failed', 'Jobs that have used up their attempts.', 'failed'),
    ofQueues('inquest_job_wait_seconds', 'The age of the oldest due job that no worker has taken.', 'waitSeconds'),
  ];
}

/** Reads every gauge at each scrape. One that cannot be read is left out, rather than shown with an old value. */
export class Gauges {
  private readonly gauges: { gauge: Gauge; measured: MeasuredGauge }[];
  private readonly connections: Gauge;
  private refreshing?: Promise<void>;

  constructor(
    private readonly platform: Platform,
    registry: Registry,
    measured: MeasuredGauge[],
  ) {
    const gaugeOf = ({ name, help, labelNames = [] }: GaugeName): Gauge =>
      new Gauge({ name, help, labelNames, registers: [registry] });
    this.gauges = measured.map((each) => ({ gauge: gaugeOf(each), measured: each }));
    this.connections = gaugeOf({
      name: 'inquest_postgres_connections',
      help: "This process's pool: busy and idle connections, and queries waiting for one.",
      labelNames: ['state'],
    });
  }

  /** Scrapes that overlap share one refresh. */
  refresh(): Promise<void> {
    return (this.refreshing ??= this.read().finally(() => (this.refreshing = undefined)));
  }

  private async read(): Promise<void> {
    // The pool is read first, so that the other gauges' own queries are not counted.
    const { totalCount, idleCount: idle, waitingCount: waiting } = this.platform.db.pool;
    for (const [state, value] of Object.entries({ busy: totalCount - idle, idle, waiting }))
      this.connections.set({ state }, value);
    await Promise.all(
      this.gauges.map(async ({ gauge, measured }) => {
        const warn = (err: unknown): void =>
          this.platform.log.warn({ err, gauge: measured.name }, 'Cannot read a gauge');
        const values = await within(READ_MS, measured.read().catch(warn));
        gauge.reset();
        gauge.remove({});
        for (const { value, ...labels } of values ?? []) gauge.set(labels, value);
      }),
    );
  }
}
