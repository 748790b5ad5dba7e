// npm run bench -- intake [alerts]: Inquest's intake beside a real Alertmanager and a bare upsert of the same rows.
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'pg';
import { startAlertmanager, startInquest, type TestInquest } from '@inquest/testing';
import { metered, meterOfMetrics, metersOf } from './intake/cpu';
import { BATCH, CONNECTIONS, postAll, rateOf, storm, webhookOf } from './intake/load';
import { quantile, timed } from './measure/timing';

const COUNT = Number(process.argv[2] ?? 50_000);
const WARM_UP = 10_000;

/** Alerts a second, and the microseconds of processor time that each process took for all. */
type Run = [rate: number, used: number[]];

/**
 * The rows that Inquest has just stored, into a copy of its table with the same indexes. It has every advantage: warm
 * connections, a prepared statement, and batches that are already encoded, a column at a time.
 */
async function bareUpsert(inquest: TestInquest): Promise<Run> {
  const pool = new Pool({ connectionString: inquest.env.DATABASE_URL, max: CONNECTIONS });
  await pool.query('CREATE TABLE bare (LIKE alerts INCLUDING ALL) WITH (fillfactor = 85)');
  // An array cannot hold arrays, and this one is empty in every row.
  const { rows: columns } = await pool.query<{ name: string; type: string }>(
    `SELECT attname AS name, format_type(atttypid, NULL) AS type FROM pg_attribute
     WHERE attrelid = 'bare'::regclass AND attnum > 0 AND NOT attisdropped AND attname <> 'polled_by'`,
  );
  const batchesOf = async (cluster: string): Promise<unknown[][]> => {
    const text = `SELECT ${columns.map(({ name }) => `array_send(array_agg(${name}))`).join()} FROM (
      SELECT *, (row_number() OVER (ORDER BY id) - 1) / ${BATCH} AS batch FROM alerts WHERE labels ->> 'cluster' = $1
    ) AS numbered GROUP BY batch ORDER BY batch`;
    return (await pool.query({ text, values: [cluster], rowMode: 'array' })).rows;
  };
  const text = `INSERT INTO bare (polled_by, ${columns.map(({ name }) => name).join()})
    SELECT '{}', * FROM unnest(${columns.map(({ type }, at) => `$${at + 1}::${type}[]`).join()})
    ON CONFLICT (workspace_id, id) DO UPDATE SET seen_at = excluded.seen_at`;
  const upsert = (values: unknown[]): Promise<unknown> => pool.query({ name: 'upsert', text, values });
  const [warmUp, batches] = [await batchesOf('warm-up'), await batchesOf('storm')];
  await rateOf(warmUp, upsert);
  return metered([metersOf(inquest).postgres], () => rateOf(batches, upsert)).finally(() => pool.end());
}

/** How long the incident list takes while `load` runs. */
async function watching<Result>(inquest: TestInquest, load: Promise<Result>): Promise<[Result, number[]]> {
  const times: number[] = [];
  const over = load.then(() => true);
  while (!(await Promise.race([over, sleep(100, false)])))
    times.push(await timed(() => inquest.client.listIncidents()));
  return [await load, times];
}

function rowOf([rate, used]: Run, peer?: Run, floor?: Run): object {
  return {
    'alerts /s': Math.round(rate),
    'CPU µs each': used.map((time) => Math.round(time / COUNT)).join(' + '),
    ...(peer && { 'to Alertmanager': +(rate / peer[0]).toFixed(2) }),
    ...(floor && { 'to the upsert': +(rate / floor[0]).toFixed(2) }),
  };
}

async function main(): Promise<void> {
  const [warmUp, batches] = [storm('warm-up', WARM_UP), storm('storm', COUNT)];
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
    await inquest.sql(`UPDATE alerts SET seen_at = seen_at - interval '4 hours'`);
    // Those hours would have brought a vacuum.
    await inquest.sql('VACUUM alerts');
    const lateRepeats = await push(webhooks);
    const { items } = await inquest.client.listIncidents({ label: ['cluster=storm'], limit: 500 });
    const diagnoses = await Promise.all(items.map(({ id }) => inquest.client.getIncident({ id })));
    const [stored] = await inquest.sql<{ count: number }>('SELECT count(*)::int FROM alerts');
    await inquest.kill();
    const floor = await bareUpsert(inquest);

    const post = (alerts: object[]): Promise<Run> => {
      const bodies = alerts.map((batch) => JSON.stringify(batch));
      return metered([meterOfMetrics(alertmanager.url)], () => postAll(`${alertmanager.url}/api/v2/alerts`, bodies));
    };
    await post(warmUp);
    const [peerFresh, peerRepeats] = [await post(batches), await post(batches)];

    console.table({
      'bare upsert': rowOf(floor),
      'Alertmanager, new': rowOf(peerFresh),
      'Alertmanager, repeats': rowOf(peerRepeats),
      'Inquest, new': rowOf(fresh, peerFresh, floor),
      'Inquest, repeats at once': rowOf(repeats, peerRepeats),
      'Inquest, repeats hours later': rowOf(lateRepeats, peerRepeats),
    });
    console.log(
      `Inquest's CPU is Node's + Postgres's. ${COUNT} alerts, sent three times: ${stored!.count - WARM_UP} rows, ` +
        `${items.length} incidents, ${diagnoses.flatMap((each) => each.diagnoses).length} diagnoses. ` +
        `The incident list took ${quantile(listTimes, 0.95).toFixed(0)} ms at p95 during the storm.`,
    );
  } finally {
    await Promise.all([inquest.stop(), alertmanager.stop()]);
  }
}

void main();
