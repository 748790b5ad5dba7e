// Across workspaces: workers share one queue, and know a job only by its ticket.
import type { JobName } from '@inquest/contracts';
import type { Sql } from '@inquest/db';
import { OFFER_AGAIN_MS, type Ticket } from './outbox';

/** A worker that stops renewing loses its jobs after this long. */
export const LOCK_MS = 8000;

/** A job whose worker has died this many times in a row may be what kills them. */
const SUSPECT_AFTER = 4;

export const OPEN = 'completed_at IS NULL AND failed_at IS NULL';
const after = (milliseconds: string | number): string => `now() + ${milliseconds} * interval '1 millisecond'`;

export interface Attempt extends Ticket {
  workspaceId: string;
  payload: unknown;
  maxAttempts: number;
  unreported: number;
  error: string | null;
  retriedAfter: string | null;
  traceParent: string | null;
}

/** Counts the attempt before it runs, so that a job which kills its worker every time still runs out of attempts. */
export async function claim(db: Sql, { id, attempts }: Ticket): Promise<Attempt | undefined> {
  const [attempt] = await db.query<Attempt>(
    `UPDATE outbox SET attempts = attempts + 1, unreported = unreported + 1, due_at = ${after(LOCK_MS)} WHERE id = $1 AND attempts = $2 AND ${OPEN}
     RETURNING id, attempts, workspace_id AS "workspaceId", payload, max_attempts AS "maxAttempts", unreported, error,
       retried_after AS "retriedAfter", trace_parent AS "traceParent"`,
    [id, attempts],
  );
  return attempt;
}

/** Resolves to the tickets that are still this worker's. */
export function renew(db: Sql, held: Ticket[]): Promise<Ticket[]> {
  return db.query<Ticket>(
    `UPDATE outbox SET due_at = ${after(LOCK_MS)} FROM unnest($1::text[], $2::int[]) AS held (id, attempts)
     WHERE outbox.id = held.id AND outbox.attempts = held.attempts AND unreported > 0 RETURNING outbox.id, outbox.attempts`,
    [held.map(({ id }) => id), held.map(({ attempts }) => attempts)],
  );
}

export async function complete(db: Sql, { id, attempts }: Ticket): Promise<void> {
  await db.query('UPDATE outbox SET completed_at = now() WHERE id = $1 AND attempts = $2', [id, attempts]);
}

export async function fail(db: Sql, { id, attempts }: Ticket, error: string): Promise<void> {
  await db.query('UPDATE outbox SET failed_at = now(), error = $3 WHERE id = $1 AND attempts = $2', [
    id,
    attempts,
    error,
  ]);
}

export async function postpone(
  db: Sql,
  { id, attempts }: Ticket,
  error: string,
  delayMs: number,
  counts: boolean,
): Promise<void> {
  await db.query(
    `UPDATE outbox SET error = $3, unreported = 0, due_at = ${after('$4::float8')}, max_attempts = max_attempts + $5
     WHERE id = $1 AND attempts = $2 AND unreported > 0 AND ${OPEN}`,
    [id, attempts, error, delayMs, counts ? 0 : 1],
  );
}

export interface Overdue extends Ticket {
  name: JobName;
  suspect: boolean;
}

export function takeOverdue(db: Sql, names: JobName[], suspects: 0 | 1): Promise<Overdue[]> {
  const oldest = (comparison: string, limit: number): string =>
    `ARRAY(SELECT id FROM outbox WHERE name = ANY($1) AND due_at <= now() AND ${OPEN}
           AND unreported ${comparison} ${SUSPECT_AFTER} ORDER BY due_at LIMIT ${limit} FOR UPDATE SKIP LOCKED)`;
  return db.query(
    `UPDATE outbox SET due_at = ${after(OFFER_AGAIN_MS)} WHERE id = ANY(${oldest('<', 1000)} || ${oldest('>=', suspects)})
     RETURNING id, attempts, name, unreported >= ${SUSPECT_AFTER} AS suspect`,
    [names],
  );
}

export async function deleteCompleted(db: Sql): Promise<void> {
  await db.query(
    `DELETE FROM outbox WHERE id IN (
       SELECT id FROM outbox WHERE completed_at < now() - interval '10 minutes' LIMIT 20000 FOR UPDATE SKIP LOCKED)`,
  );
}
