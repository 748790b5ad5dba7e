import { AsyncLocalStorage } from 'node:async_hooks';
import { Pool, type PoolClient } from 'pg';
import type { PooledClient } from './pooled-client';

/** Who does what. Triggers write it to the audit log with the first row that it changes, in the same transaction. */
export interface AuditedAction {
  id: string;
  workspaceId: string;
  userId: string;
  keyId?: string | null;
  operation: string;
  targetId?: string;
  details?: Record<string, unknown>;
  address: string;
}

type Side = 'before' | 'after';

interface Underway {
  action: () => AuditedAction | undefined;
  sealed: Record<string, Partial<Record<Side, object>>>;
}

const underway = new AsyncLocalStorage<Underway>();
let running = 0;

/** Audits what `work` changes. `action` is asked at each query, since a sign-in learns only on its way who is acting. */
export async function auditing<Result>(action: Underway['action'], work: () => Promise<Result>): Promise<Result> {
  const store: Underway = { action, sealed: {} };
  running++;
  try {
    // A query of Prisma's starts only once it is awaited, which must happen inside.
    return await underway.run(store, async () => work());
  } finally {
    // Timers and sockets that the work left behind keep the store, and what they do later is not this action's.
    store.action = () => undefined;
    // On Node 20, following the context slows every promise of the process.
    if (--running === 0) underway.disable();
  }
}

/** Triggers cannot read an encrypted column, so its owner says what the log may show of it. Call it before the write. */
export function auditSealed(rowId: string, side: Side, values: () => object): void {
  const store = underway.getStore();
  if (store?.action()) store.sealed[rowId] = { ...store.sealed[rowId], [side]: values() };
}

function currentSetting(): string {
  const store = underway.getStore();
  const action = store?.action();
  return store && action ? JSON.stringify({ ...action, sealed: store.sealed }) : '';
}

type Lent = (error: Error | undefined, client: PoolClient | undefined, release: PoolClient['release']) => void;

/** Tells each connection, as it is lent, which audited action it works for. */
export class AuditingPool extends Pool {
  override connect(): Promise<PoolClient>;
  override connect(lent: Lent): void;
  override connect(lent?: Lent): Promise<PoolClient> | void {
    const lending = this.lend(currentSetting());
    if (!lent) return lending;
    lending.then(
      (client) => lent(undefined, client, client.release),
      (error: Error) => lent(error, undefined, () => undefined),
    );
  }

  private async lend(setting: string): Promise<PoolClient> {
    const client = await super.connect();
    (client as unknown as PooledClient).audit = setting;
    return client;
  }
}
