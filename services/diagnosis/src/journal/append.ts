import type { DiagnosticEvent } from '@inquest/contracts';
import { toColumns, toJson, type Sql } from '@inquest/db';
import { eventsOf, type Entry } from './entry';

/** Identifies the worker that may write to a diagnostic. It loses that right when the diagnostic's epoch is raised. */
export interface Hold {
  workspaceId: string;
  diagnosticId: string;
  runId: string;
  epoch: number;
}

export interface Appended {
  sequence: number;
  event: DiagnosticEvent;
}

/** The run was cancelled, or another worker has taken it over. */
export class Superseded extends Error {}

const STEP_UPDATE = ['status', 'error', 'audit_id', 'approval_id', 'result', 'usage', 'duration_ms']
  .map((name) => `${name} = excluded.${name}`)
  .join(', ');

/**
 * Writes entries in one statement. Every part depends on the update of the diagnostic's row, which checks the epoch and
 * numbers the events. So a write is all or nothing, and the numbers have no gaps.
 */
export async function append(
  sql: Sql,
  { workspaceId, diagnosticId, runId, epoch }: Hold,
  entries: Entry[],
): Promise<Appended[]> {
  const events = entries.flatMap((entry) => eventsOf(entry, runId));
  const values: unknown[] = [diagnosticId, epoch, workspaceId, events.length, toJson(events)];
  const parameter = (value: unknown): string => `$${values.push(toJson(value))}::json`;

  const assignments = (table: string, patches: (object | undefined)[]): string[] => {
    const row = toColumns(Object.assign({}, ...patches));
    const columns = Object.keys(row).join(', ');
    return columns
      ? [`(${columns}) = (SELECT ${columns} FROM json_populate_record(NULL::${table}, ${parameter(row)}))`]
      : [];
  };
  const insert = (table: 'steps' | 'evidence' | 'checkpoints' | 'messages', onConflict = ''): string[] => {
    // A step that starts and ends within one write keeps its last state.
    const latest = new Map(
      entries.flatMap<{ id: string }>((entry) => entry[table] ?? []).map((item) => [item.id, item]),
    );
    const rows = [...latest.values()].map((item) => toColumns({ ...item, workspaceId, diagnosticId }));
    if (!rows.length) return [];
    return [
      `new_${table} AS (INSERT INTO ${table} SELECT added.* FROM held, json_populate_recordset(NULL::${table}, ${parameter(rows)}) added ${onConflict})`,
    ];
  };

  const changes = [
    'last_sequence = last_sequence + $4::int',
    ...assignments(
      'diagnostics',
      entries.map((entry) => entry.diagnostic),
    ),
  ];
  const parts = [
    `held AS (UPDATE diagnostics SET ${changes.join(', ')} WHERE id = $1 AND epoch = $2::int RETURNING current_run_id, last_sequence - $4::int AS before)`,
    `new_events AS (INSERT INTO events (workspace_id, diagnostic_id, sequence, data)
       SELECT $3, $1, before + position, data FROM held, json_array_elements($5::json) WITH ORDINALITY added (data, position))`,
    ...assignments(
      'runs',
      entries.map((entry) => entry.run),
    ).map((change) => `run AS (UPDATE runs SET ${change} FROM held WHERE runs.id = held.current_run_id)`),
    ...insert('steps', `ON CONFLICT (id) DO UPDATE SET ${STEP_UPDATE}`),
    ...insert('evidence'),
    ...insert('checkpoints'),
    ...insert('messages'),
  ];
  // Unchecked SQL: its parts depend on what the entries hold.
  const [held] = await sql.query<{ before: number }>(`WITH ${parts.join(',\n')} SELECT before FROM held`, values);
  if (!held) throw new Superseded('The run was cancelled or taken over.');
  return events.map((event, index) => ({ sequence: held.before + index + 1, event }));
}
