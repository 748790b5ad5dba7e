// npm run bench -- intake [alerts...]: Inquest's intake beside a real Alertmanager.
// A count of 0 stands for one request of the greatest size.
import { setTimeout as sleep } from 'node:timers/promises';
import { required, startAlertmanager, startInquest, type TestInquest } from '@inquest/testing';
import { metered, meterOfMetrics, metersOf, peakMemoryOf } from './intake/meters';
import { BATCH, postAll, storm, webhookOf } from './intake/load';
import { quantile, timed } from './measure/timing';

const COUNTS = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [5000, 50_000];
const WARM_UP = 10_000;
const MAX_BYTES = 64 * 2 ** 20;

/** Alerts a second, and the microseconds of processor time that each process took for all. */
type Run = [rate: number, used: number[]];

/** How long the incident list takes while `load` runs. */
async function watching<Result>(inquest: TestInquest, load: Promise<Result>): Promise<[Result, number[]]> {
  const times: number[] = [];
  const over = load.then(() => true);
  while (!(await Promise.race([over, sleep(100, false)])))
    times.push(await timed(() => inquest.client.listIncidents()));
  return [await load, times];
}

async function sizesOf(inquest: TestInquest): Promise<string> {
  const [each] = await inquest.sql<{ table: number; indexes: number }>(
    `SELECT (pg_table_size('alerts') / count(*))::int AS table, (pg_indexes_size('alerts') / count(*))::int AS indexes FROM alerts`,
  );
  return `An alert takes ${required(each, 'a row of sizes').table} bytes of table and ${required(each, 'a row of sizes').indexes} of indexes.`;
}

function rowOf(count: number, [rate, used]: Run, peer?: Run): object {
  return {
    'alerts /s': Math.round(rate),
    'CPU µs each': used.map((time) => Math.round(time / count)).join(' + '),
    ...(peer && { 'to Alertmanager': +(rate / peer[0]).toFixed(2) }),
  };
}

async function compare(count: number): Promise<void> {
  const warmUp = storm('warm-up', WARM_UP);
  const batches = storm('storm', count);
  const inquest = await startInquest({ env: { INQUEST_CHECK_REPLIES: 'false' } });
  const alertmanager = await startAlertmanager();
  try {
    const webhooks = batches.map(webhookOf);
    const push = (bodies: string[]): Promise<Run> =>
      metered(Object.values(metersOf(inquest)), () =>
        postAll(`${inquest.url}/v1/ingest/alertmanager`, bodies, inquest.adminKey),
      );
    await push(warmUp.map(webhookOf));
    const [fresh, listTimes] = await watching(inquest, push(webhooks));
    const repeats = await push(webhooks);
    const sizes = await sizesOf(inquest);
    const hoursLater = async (): Promise<Run> => {
      await inquest.sql(`UPDATE alerts SET seen_at = seen_at - interval '4 hours'`);
      await inquest.sql(`UPDATE alert_repeats SET heard_at = heard_at - interval '4 hours'`);
      // Autovacuum would have run during those hours.
      await inquest.sql('VACUUM alerts, alert_repeats');
      return push(webhooks);
    };
    const lateRepeats = await hoursLater();
    const laterRepeats = await hoursLater();
    const { items } = await inquest.client.listIncidents({ label: ['cluster=storm'], limit: 500 });
    const diagnoses = await Promise.all(items.map(({ id }) => inquest.client.getIncident({ id })));
    const [stored] = await inquest.sql<{ count: number }>('SELECT count(*)::int FROM alerts');
    await inquest.kill();

    const post = (alerts: object[]): Promise<Run> => {
      const bodies = alerts.map((batch) => JSON.stringify(batch));
      return metered([meterOfMetrics(alertmanager.url)], () => postAll(`${alertmanager.url}/api/v2/alerts`, bodies));
    };
    await post(warmUp);
    const peerFresh = await post(batches);
    const peerRepeats = await post(batches);

    console.table({
      'Alertmanager, new': rowOf(count, peerFresh),
      'Alertmanager, repeats': rowOf(count, peerRepeats),
      'Inquest, new': rowOf(count, fresh, peerFresh),
      'Inquest, repeats at once': rowOf(count, repeats, peerRepeats),
      'Inquest, repeats hours later': rowOf(count, lateRepeats, peerRepeats),
      'Inquest, and hours after that': rowOf(count, laterRepeats, peerRepeats),
    });
    console.log(
      `Inquest's CPU is Node's + Postgres's. ${count} alerts, sent four times: ${required(stored, 'a count of rows').count - WARM_UP} rows, ` +
        `${items.length} incidents, ${diagnoses.flatMap((each) => each.diagnoses).length} diagnoses. ` +
        `The incident list took ${quantile(listTimes, 0.95).toFixed(0)} ms at p95 during the storm. ${sizes}`,
    );
  } finally {
    await Promise.all([inquest.stop(), alertmanager.stop()]);
  }
}

/** One request of the greatest size, to a fresh process. */
async function largest(): Promise<void> {
  const inquest = await startInquest({ env: { INQUEST_CHECK_REPLIES: 'false' } });
  try {
    const count =
      Math.floor(MAX_BYTES / (webhookOf(required(storm('largest', 200_000).at(-1), 'a batch')).length + BATCH)) * BATCH;
    const body = webhookOf(storm('largest', count).flat());
    const before = await peakMemoryOf(inquest);
    const time = await timed(() => inquest.client.ingestAlerts({ format: 'alertmanager', body }));
    console.log(
      `One request of ${Math.round(body.length / 2 ** 20)} MB and ${count} alerts took ${(time / 1000).toFixed(1)} s, ` +
        `and the process's peak went from ${before} MB to ${await peakMemoryOf(inquest)} MB.`,
    );
  } finally {
    await inquest.stop();
  }
}

async function main(): Promise<void> {
  for (const count of COUNTS) if (count) await compare(count);
  if (process.argv.length <= 2 || COUNTS.includes(0)) await largest();
}

void main();
