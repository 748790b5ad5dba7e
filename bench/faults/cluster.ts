import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { itemAt } from '@inquest/analysis';
import { createClient, type InquestClient } from '@inquest/client';
import { SERVICES, type Service } from '@inquest/contracts';
import { migrate } from '@inquest/db';
import { Replica } from './replica';
import type { Stores } from './stores';

/**
 * `halves` separates the services that call each other most, because a call would otherwise stay within its process.
 */
export const LAYOUTS: Record<'halves' | 'apart', Service[][]> = {
  halves: [
    ['gateway', 'tools', 'reporting'],
    ['diagnosis', 'ingestion', 'knowledge', 'feedback'],
  ],
  apart: SERVICES.map((service) => [service]),
};

/** Two replicas of everything. */
export class Cluster {
  readonly replicas: Replica[];
  readonly client: InquestClient;
  private readonly adminKey = `faults-${randomBytes(20).toString('hex')}`;
  private turn = 0;

  constructor(
    readonly stores: Stores,
    layout: Service[][],
  ) {
    const env = { INQUEST_ADMIN_KEY: this.adminKey, INQUEST_SECRET_KEY: randomBytes(32).toString('hex') };
    this.replicas = layout.flatMap((services) =>
      [1, 2].map((number) => new Replica(`${services[0]}-${number}`, services, stores, env)),
    );
    this.client = this.clientThrough((response) => response);
  }

  async start(): Promise<void> {
    await migrate(this.stores.postgresUrl);
    await this.stores.sql(readFileSync(join(__dirname, 'witness.sql'), 'utf8'));
    await Promise.all(this.replicas.map((replica) => replica.start()));
  }

  /** Its requests take turns at the gateways, dead or alive, as behind a balancer with no health checks. */
  clientThrough(alter: (response: Response) => Response): InquestClient {
    const gateways = this.replicas.filter(({ services }) => services.includes('gateway'));
    return createClient({
      url: '',
      apiKey: this.adminKey,
      fetch: (path, init) =>
        fetch(`http://127.0.0.1:${itemAt(gateways, this.turn++ % 2).port}${path as string}`, init).then(alter),
    });
  }

  /** The process that last took the run of the diagnosis with this token. */
  async workerOf(token: string): Promise<Replica | undefined> {
    const [move] = await this.stores.sql<{ holder: string }>(
      `SELECT holder FROM diagnostics d JOIN outbox o ON o.payload ->> 'runId' = d.current_run_id
       JOIN moves ON work = 'advanceRun ' || o.id WHERE d.service = $1 AND taken ORDER BY position DESC LIMIT 1`,
      [token],
    );
    return this.replicas.find(({ holder }) => holder === move?.holder);
  }

  async stop(): Promise<void> {
    await Promise.all(this.replicas.map((replica) => replica.stop()));
  }
}
