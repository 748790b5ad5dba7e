import type { Input } from '@inquest/contracts';
import type { Sql } from '@inquest/db';
import { ALERT_TEXT, filtersOf, findAlerts } from '../alerts/find-alerts';
import { Conditions } from '../alerts/label-filters';

type Filters = Pick<Input<'listIncidents'>, 'label' | 'search'>;

const INCIDENT_TEXT = `concat_ws(' ', summary, service, array_to_string(alert_names, ' '), labels::text)`;
/**
 * Up to this many matching alerts are found through the alerts' index. With more, matches are common enough that
 * scanning incidents is faster.
 */
const FEW = 500;

/** SQL for an incident that has an alert that fits. Its parameters are added to `values`. */
async function havingAlert(sql: Sql, workspaceId: string, filters: Filters, values: unknown[]): Promise<string> {
  const alerts = await findAlerts(sql, workspaceId, { ...filters, limit: FEW });
  const incidentIds = alerts.map(({ incidentId }) => incidentId);
  if (alerts.length <= FEW) return `${new Conditions(values).add('id = ANY (?)', incidentIds)}`;
  const fits = new Conditions(values)
    .labels(await filtersOf(sql, workspaceId, filters))
    .search(ALERT_TEXT, filters.search);
  // OFFSET makes Postgres test one incident at a time, and so stop once the page is full.
  return `EXISTS (SELECT FROM alerts WHERE incident_id = incidents.id COLLATE "C" AND ${fits} OFFSET 0)`;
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
