import type { Service } from '@inquest/contracts';
import { newId, type Database } from '@inquest/db';
import { repeat, type Log, type Repeating } from '@inquest/runtime';

export interface ReplicaAddress {
  id: string;
  service: Service;
  host: string;
  port: number;
  /** It finishes the calls that it has, and takes no more. */
  draining: boolean;
  protocol: number;
}

/**
 * Raise this when the previous version would misread a call. During an upgrade, a caller then waits for a replica of
 * its own version.
 */
const PROTOCOL = 3;
const HEARTBEAT_MS = 2000;
const ALIVE = "seen_at > now() - interval '8 seconds'";

const takesCalls = (replica: ReplicaAddress, service: Service): boolean =>
  replica.service === service && !replica.draining && replica.protocol === PROTOCOL;

/** Replicas find each other through a table, so scaling one needs no change to any other's settings. */
export class Directory {
  private readonly own = new Map<string, ReplicaAddress>();
  private others: ReplicaAddress[] = [];
  private heartbeats?: Repeating;

  constructor(
    private readonly db: Database,
    private readonly log: Log,
  ) {}

  /** Lists the replicas that take calls. If this process runs the service, only its own replica is listed. */
  candidates(service: Service): ReplicaAddress[] {
    const own = [...this.own.values()].filter((replica) => replica.service === service);
    return own.length ? own : this.others.filter((replica) => takesCalls(replica, service));
  }

  count(service: Service): number {
    return [...this.own.values(), ...this.others].filter((replica) => takesCalls(replica, service)).length;
  }

  isAlive(id: string): boolean {
    return this.own.has(id) || this.others.some((replica) => replica.id === id);
  }

  add(service: Service, host: string, port: number): void {
    const id = newId();
    this.own.set(id, { id, service, host, port, draining: false, protocol: PROTOCOL });
  }

  /** Starts the heartbeats that tell other processes about this process's replicas. */
  async open(): Promise<void> {
    await this.heartbeat();
    this.heartbeats = repeat(
      HEARTBEAT_MS,
      () => this.heartbeat(),
      (err) => this.log.warn({ err }, 'Cannot update the list of replicas'),
    );
  }

  async refresh(): Promise<void> {
    const sql = `SELECT id, service, host, port, draining, protocol FROM replicas WHERE ${ALIVE} AND id <> ALL($1) ORDER BY id`;
    this.others = await this.db.heartbeats.query<ReplicaAddress>(sql, [[...this.own.keys()]]);
  }

  /**
   * Marks this process's replicas as draining. Resolves to whether other processes exist, which may call until they
   * refresh.
   */
  async drain(): Promise<boolean> {
    for (const replica of this.own.values()) replica.draining = true;
    await this.heartbeat();
    return this.others.length > 0;
  }

  async close(): Promise<void> {
    await this.heartbeats?.stop();
    await this.db.prisma.replica.deleteMany({ where: { id: { in: [...this.own.keys()] } } }).catch(() => undefined);
  }

  private async heartbeat(): Promise<void> {
    await this.db.heartbeats.query(
      `WITH gone AS (DELETE FROM replicas WHERE seen_at < now() - interval '1 hour' AND id <> ALL($2))
       INSERT INTO replicas (id, service, host, port, draining, protocol)
       SELECT * FROM json_to_recordset($1) AS own (id text, service text, host text, port int, draining boolean, protocol int)
       ON CONFLICT (id) DO UPDATE SET seen_at = now(), draining = excluded.draining`,
      [JSON.stringify([...this.own.values()]), [...this.own.keys()]],
    );
    await this.refresh();
  }
}
