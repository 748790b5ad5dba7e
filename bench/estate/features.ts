import { eventually, type TestInquest } from '@inquest/testing';
import { metered, meterOfMetrics, metersOf } from '../intake/meters';
import { timed } from '../measure/timing';
import type { PlannedAlert } from './layout';
import { Trial } from './trial';

const PATIENCE_MS = 300_000;
const BUSY = `SELECT FROM runs WHERE finished_at IS NULL
  UNION ALL SELECT FROM outbox WHERE completed_at IS NULL AND failed_at IS NULL AND due_at < now() + interval '10 seconds'`;

/** Times the system page, and the grouping of one webhook that holds the alerts of every fault. */
export async function timeFeatures(inquest: TestInquest, url: string, pages: PlannedAlert[]): Promise<void> {
  const rows: Record<string, object> = {};
  const { node, postgres } = metersOf(inquest);
  async function measure(name: string, work: () => Promise<string>): Promise<void> {
    let result = '';
    const run = (): Promise<number> => timed(async () => (result = await work()));
    const [ms, used] = await metered([meterOfMetrics(url), node, postgres], run);
    const cpu = used.map((microseconds) => (microseconds / 1e6).toFixed(2)).join(' + ');
    rows[name] = { ms: Math.round(ms), 'CPU s: Prometheus + Inquest + Postgres': cpu, result };
  }

  const trial = await Trial.start(inquest, url);
  const { client } = trial;
  await measure('refresh the system', async () => {
    await client.refreshSystem();
    await eventually(async () => !(await client.listBlindSpots()).refreshing, PATIENCE_MS);
    return `${trial.front.asked.length} requests`;
  });
  let id = '';
  await measure('its map', async () => {
    const { entities, edges } = await client.getSystemMap();
    id = entities[0]?.id ?? '';
    return `${entities.length} entities, ${edges.length} edges`;
  });
  await measure('one entity', async () => (await client.getSystemEntity({ id })) && '');
  await measure('its blind spots', async () => `${(await client.listBlindSpots()).items.length} of them`);
  await trial.front.stop();

  const storm = await Trial.start(inquest, url);
  await measure(`group ${pages.length} alerts by cause`, async () => {
    await storm.push(pages);
    await eventually(async () => !(await inquest.sql(BUSY)).length, PATIENCE_MS);
    const { items } = await storm.client.listIncidents({ status: 'open' });
    const diagnoses = (await storm.client.listDiagnostics({})).items.length;
    return `${items.length} incidents for ${new Set(pages.map(({ culprit }) => culprit)).size} faults, ${diagnoses} diagnoses`;
  });
  await storm.front.stop();
  console.table(rows);
}
