import { setTimeout as sleep } from 'node:timers/promises';

/** Covers a restart or a failover. */
const PATIENCE_MS = 30_000;

/** Whether Postgres was away or too busy, so that the same work may succeed later. */
export function isStoreOutage(error: unknown): boolean {
  const { code = '', message = '' } = error as { code?: string; message?: string };
  // Prisma wraps most of Postgres's codes in one of its own.
  const cause = /Code: `(\w{5})`/.exec(message)?.[1] ?? String(code);
  return (
    /^(08|53|57P|40P01|55P03|25P03|P10(01|02|08|17)|P2024|P2028|P2037|ECONNRE|EPIPE)/.test(cause) ||
    /Connection terminated|timeout exceeded when trying to connect|not queryable|database system is|administrator command/.test(
      message,
    )
  );
}

/** Repeats an idempotent statement while Postgres is away, for an outcome that exists only in this process. */
export async function throughOutage<Result>(statement: () => Promise<Result>): Promise<Result> {
  for (const giveUpAt = Date.now() + PATIENCE_MS; ; await sleep(500)) {
    try {
      return await statement();
    } catch (error) {
      if (!isStoreOutage(error) || Date.now() > giveUpAt) throw error;
    }
  }
}
