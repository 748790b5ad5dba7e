import type { Incident, Labels, SkipReason } from '@inquest/contracts';
import { columnOf, Prisma, type Incident as StoredIncident } from '@inquest/db';
import type { Cause } from '@inquest/grouping';

export interface Verdict {
  diagnosticId: string;
  /** Null when it is inconclusive, like `title`. */
  cause: Cause | null;
  title: string | null;
}

/** The state of an incident before a relapse. Times are in milliseconds. */
export interface EarlierEpisode extends Pick<StoredIncident, 'diagnosticId' | 'causeTitle'> {
  /** The latest diagnosis of any earlier episode, as flapping leaves some without one. */
  verdictId: string | null;
  resolution: NonNullable<Incident['resolution']>;
  resolvedAt: number;
  relapsedAt: number | null;
  /**
   * When the earlier episode ended, by the senders' clocks. Alerts that began at this time or later are of the new
   * episode.
   */
  endedAt: number;
  /** When the incident was reopened, by Inquest's clock. */
  reopenedAt: number;
}

export interface IncidentRow extends Omit<StoredIncident, 'labels' | 'scope' | 'verdict' | 'earlier'> {
  verdict: Verdict | null;
  earlier: EarlierEpisode | null;
  status: Incident['status'];
  resolution: Incident['resolution'];
  skipped: SkipReason | null;
  labels: Labels;
  scope: Labels;
}

const FIELDS = Object.keys(Prisma.IncidentScalarFieldEnum) as (keyof IncidentRow)[];
const COLUMNS = FIELDS.map(columnOf);

export const INCIDENT_COLUMNS = FIELDS.map((field, at) => `incidents.${COLUMNS[at]} AS "${field}"`).join(', ');

export const UPSERT_INCIDENTS = `INSERT INTO incidents SELECT * FROM json_populate_recordset(NULL::incidents, $1::json)
  ON CONFLICT (id) DO UPDATE SET (${COLUMNS}) = (${COLUMNS.map((column) => `excluded.${column}`)})`;

export function toColumns(incident: IncidentRow): Record<string, unknown> {
  return Object.fromEntries(FIELDS.map((field, at) => [COLUMNS[at], incident[field]]));
}

export { isActive } from '@inquest/grouping';
/** The same test in SQL. */
export const ACTIVE = `incidents.status IN ('open', 'acknowledged')`;
