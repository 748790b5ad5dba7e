import { setTimeout as sleep } from 'node:timers/promises';

/** This is long enough for a restart or a failover. */
const RETRY_FOR_MS = 30_000;

const REFUSED_WRITES: Record<string, string> = {
  '53100': "Postgres's disk is full, so nothing can be stored. Give it more room.",
  '25006': 'Postgres is read-only, so nothing can be stored. Its disk may be full, or it may be a standby.',
};

function codeOf(error: unknown): string {
  const { code = '', message = '' } = error as { code?: string; message?: string };
  // Prisma wraps most of Postgres's codes in one of its own.
  return /Code: `(\w{5})`/.exec(message)?.[1] ?? String(code);
}

/** Explains why Postgres is up but refuses writes. Returns null if the error is of another kind. */
export const writeFaultIn = (error: unknown): string | null => REFUSED_WRITES[codeOf(error)] ?? null;

/** Gives the message that a caller sees during a database outage. */
export const outageMessage = (error: unknown): string =>
  writeFaultIn(error) ?? 'The database is unavailable or overloaded. Try again.';

/** Whether Postgres was unreachable or too busy, so that the same work may succeed later. */
export function isStoreOutage(error: unknown): boolean {
  const { message = '' } = error as { message?: string };
  return (
    /^(08|53|57P|40P01|55P03|25P03|25006|P10(01|02|08|17)|P2024|P2028|P2037|ECONNRE|EPIPE)/.test(codeOf(error)) ||
    /Connection terminated|timeout exceeded when trying to connect|not queryable|database system is|administrator command/.test(
      message,
    )
  );
}

/**
 * Retries an idempotent statement while Postgres is down. Use it to store a result that exists only in this process.
 */
export async function throughOutage<Result>(statement: () => Promise<Result>): Promise<Result> {
  for (const giveUpAt = Date.now() + RETRY_FOR_MS; ; await sleep(500)) {
    try {
      return await statement();
    } catch (error) {
      if (!isStoreOutage(error) || Date.now() > giveUpAt) throw error;
    }
  }
}
