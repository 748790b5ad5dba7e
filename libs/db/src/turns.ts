import type { Sql } from './database';

/** The advisory locks that transactions take, with their numbers in Postgres. */
const LOCKS = {
  incidents: 7401,
  budget: 7402,
  models: 7403,
  firstStart: 7404,
  admission: 7405,
  vote: 7406,
  case: 7407,
  provisioning: 7416,
  caseGroup: 7410,
  declarations: 7431,
  backtest: 7450,
};
type Lock = keyof typeof LOCKS;

/** Waits until no other transaction holds this lock for this key, and holds it until the transaction ends. */
export async function takeTurn(tx: Sql, lock: Lock, key = ''): Promise<void> {
  // Prisma cannot read a column of type `void`.
  await tx.query(`SELECT pg_advisory_xact_lock(${LOCKS[lock]}, hashtext($1))::text`, [key]);
}
