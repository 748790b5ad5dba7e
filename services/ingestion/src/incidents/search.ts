import type { Input } from '@inquest/contracts';
import type { Sql } from '@inquest/db';
import { ALERT_TEXT, filtersOf, findIncidentsOfAlerts } from '../alerts/find-alerts';
import { Conditions, type SqlFilter } from '../alerts/label-filters';

type Filters = Pick<Input<'listIncidents'>, 'label' | 'search'>;

const INCIDENT_TEXT = `concat_ws(' ', summary, service, array_to_string(alert_names, ' '), labels::text)`;
/** How many matching alerts are fetched at first, and then at most, through the alerts' indexes. */
const FETCHED = [150, 5000];

/**
 * Lists every incident that has an alert that fits. It gives up where matches are so common that it is faster to read
 * incidents in order until the page is full.
 */
async function fewIncidents(
  sql: Sql,
  workspaceId: string,
  filters: SqlFilter[],
  search?: string,
): Promise<(string | null)[] | undefined> {
  for (const limit of FETCHED) {
    const alerts = await findIncidentsOfAlerts(sql, workspaceId, { filters, search, limit });
    const incidentIds = [...new Set(alerts.map(({ incidentId }) => incidentId))];
    if (alerts.length <= limit) return incidentIds;
    const areWidespread = incidentIds.length > limit / 2;
    if (areWidespread) break;
  }
  return undefined;
}

/** SQL for an incident that has an alert that fits. Its parameters are added to `values`. */
async function havingAlert(
  sql: Sql,
  workspaceId: string,
  { label, search }: Filters,
  values: unknown[],
): Promise<string> {
  const filters = await filtersOf(sql, workspaceId, { label });
  const incidentIds = await fewIncidents(sql, workspaceId, filters, search);
  if (incidentIds) return `${new Conditions(values).add('id = ANY (?)', incidentIds)}`;
  const fits = new Conditions(values).labels(filters).search(ALERT_TEXT, search);
  // OFFSET makes Postgres read one incident's alerts at a time, and not search the index of labels for each incident.
  const alertsOfIncident = `SELECT * FROM alerts WHERE incident_id = incidents.id COLLATE "C" OFFSET 0`;
  return `EXISTS (SELECT FROM (${alertsOfIncident}) AS alerts WHERE ${fits})`;
}

/** Keeps the incidents in which one alert has all the labels, and whose own text or one alert's has all the words. */
export async function narrowByAlerts(
  sql: Sql,
  workspaceId: string,
  { label, search }: Filters,
  where: Conditions,
): Promise<void> {
  if (label?.length) where.add(await havingAlert(sql, workspaceId, { label }, where.values));
  if (!search?.trim()) return;
  const own = new Conditions(where.values).search(INCIDENT_TEXT, search);
  where.add(`((${own}) OR ${await havingAlert(sql, workspaceId, { search }, where.values)})`);
}
