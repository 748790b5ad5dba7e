import { createHash } from 'node:crypto';
import type { DiagnosticEvent } from '@inquest/contracts';
import type { Stores } from './stores';

/** What one visitor was told. */
export interface Case {
  token: string;
  pushed: boolean;
  acknowledged: boolean;
  diagnosticId?: string;
  /** The events of its stream, as they came. */
  heard: string[];
  approved?: boolean;
  votedOn?: string;
  /** A 4xx response, which no request of this bench should get. */
  refusal?: string;
}

export interface StoredDiagnosis {
  id: string;
  token: string;
  status: string;
  error: string | null;
  createdAt: number;
  endedAt: number | null;
  /** The messages that name a stored report. */
  reports: number;
  events: string[];
}

/** A process took a job or a tool call, or let go of it. */
export interface Move {
  work: string;
  /** For a call to the MCP server: `tool token`. */
  token: string | null;
  diagnosticId: string | null;
  taken: boolean;
  finished: boolean;
  holder: string;
  at: number;
}

export interface Timeline {
  faults: string[];
  /** Processes that were killed, or frozen for longer than work may wait. */
  deaths: { holder: string; at: number }[];
  /** While Postgres was down. */
  outages: { from: number; to: number }[];
}

/** All that the checker sees. */
export interface RunRecord extends Timeline {
  cases: Case[];
  arrivals: string[];
  alerts: string[];
  votes: string[];
  /** Oldest first. */
  diagnoses: StoredDiagnosis[];
  moves: Move[];
  /** Processes that ended without being told to. */
  crashes: string[];
  endedAt: number;
}

export const digestOf = (sequence: number, event: DiagnosticEvent): string =>
  `${sequence} ${event.type} ${createHash('sha256').update(JSON.stringify(event)).digest('base64').slice(0, 8)}`;

export async function readStored(stores: Stores): Promise<Pick<RunRecord, 'alerts' | 'votes' | 'diagnoses' | 'moves'>> {
  const column = async (sql: string): Promise<string[]> =>
    (await stores.sql<{ value: string }>(sql)).map(({ value }) => value);
  const diagnoses = await stores.sql<Omit<StoredDiagnosis, 'events'> & { events: [number, DiagnosticEvent][] }>(
    `SELECT id, service AS token, status, error, extract(epoch FROM created_at)::float8 * 1000 AS "createdAt",
       (SELECT extract(epoch FROM max(finished_at))::float8 * 1000 FROM runs WHERE diagnostic_id = d.id) AS "endedAt",
       (SELECT count(*)::int FROM messages m JOIN reports r ON r.id = m.report_id WHERE m.diagnostic_id = d.id) AS reports,
       ARRAY(SELECT json_build_array(sequence, data) FROM events WHERE diagnostic_id = d.id ORDER BY sequence) AS events
     FROM diagnostics d ORDER BY created_at`,
  );
  return {
    alerts: await column('SELECT service AS value FROM alerts'),
    votes: await column('SELECT message_id AS value FROM feedback'),
    diagnoses: diagnoses.map((row) => ({ ...row, events: row.events.map((event) => digestOf(...event)) })),
    moves: await stores.sql<Move>(
      'SELECT work, token, diagnostic_id AS "diagnosticId", taken, finished, holder, at FROM moves ORDER BY position',
    ),
  };
}
