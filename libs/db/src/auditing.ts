import { AsyncLocalStorage } from 'node:async_hooks';
import { Pool, type PoolClient } from 'pg';
import type { PooledClient } from './pooled-client';

/**
 * Says who is doing what. Triggers write it to the audit log when it changes its first row, in the same transaction.
 */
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

interface AuditContext {
  action: () => AuditedAction | undefined;
  sealed: Record<string, Partial<Record<Side, object>>>;
}

const auditContext = new AsyncLocalStorage<AuditContext>();
let running = 0;

/** Audits what `work` changes. `action` is called at each query, because a sign-in only learns midway who is acting. */
export async function auditing<Result>(action: AuditContext['action'], work: () => Promise<Result>): Promise<Result> {
  const store: AuditContext = { action, sealed: {} };
  running++;
  try {
    // A Prisma query starts only when it is awaited, so it must be awaited inside the context.
    return await auditContext.run(store, async () => work());
  } finally {
    // Timers and sockets that outlive the work keep this context. What they do later must not be audited as this
    // action.
    store.action = () => undefined;
    // On Node 20, tracking the context slows down every promise in the process.
    if (--running === 0) auditContext.disable();
  }
}

/**
 * Triggers cannot read an encrypted column, so its owner says here what the audit log may show. Call this before the
 * write.
 */
export function auditSealed(rowId: string, side: Side, values: () => object): void {
  const store = auditContext.getStore();
  if (store?.action()) store.sealed[rowId] = { ...store.sealed[rowId], [side]: values() };
}

function currentSetting(): string {
  const store = auditContext.getStore();
  const action = store?.action();
  return store && action ? JSON.stringify({ ...action, sealed: store.sealed }) : '';
}

type ConnectCallback = (
  error: Error | undefined,
  client: PoolClient | undefined,
  release: PoolClient['release'],
) => void;

/** Tells each connection which audited action it works for, when the connection is checked out of the pool. */
export class AuditingPool extends Pool {
  override connect(): Promise<PoolClient>;
  override connect(callback: ConnectCallback): void;
  override connect(callback?: ConnectCallback): Promise<PoolClient> | void {
    const connecting = this.checkOut(currentSetting());
    if (!callback) return connecting;
    connecting.then(
      (client) => callback(undefined, client, client.release),
      (error: Error) => callback(error, undefined, () => undefined),
    );
  }

  private async checkOut(setting: string): Promise<PoolClient> {
    const client = await super.connect();
    (client as unknown as PooledClient).audit = setting;
    return client;
  }
}
