import type { Incident, Labels, SkipReason } from '@inquest/contracts';
import { columnOf, Prisma, type Incident as StoredIncident } from '@inquest/db';

export interface IncidentRow extends Omit<StoredIncident, 'labels' | 'scope'> {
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

export const isActive = ({ status }: IncidentRow): boolean => status === 'open' || status === 'acknowledged';
/** The same test in SQL. */
export const ACTIVE = `incidents.status IN ('open', 'acknowledged')`;
