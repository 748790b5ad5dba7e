// npm run bench -- intake [alerts]: Inquest's intake beside a real Alertmanager and a bare upsert of the same rows.
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'pg';
import { startAlertmanager, startInquest, type TestInquest } from '@inquest/testing';
import { BATCH, postAll, rateOf, storm, webhookOf } from './intake-load';
import { quantile, timed } from './measure/timing';

const COUNT = Number(process.argv[2] ?? 50_000);
const WARM_UP = 5000;

/** The rows that Inquest has just stored, into a copy of its table with the same indexes. */
async function bareUpsert(inquest: TestInquest): Promise<number> {
  const pool = new Pool({ connectionString: inquest.env.DATABASE_URL, max: 8 });
  await pool.query('CREATE TABLE bare (LIKE alerts INCLUDING ALL) WITH (fillfactor = 85)');
  const { rows } = await pool.query<{ batch: string }>(
    `SELECT json_agg(alert)::text AS batch FROM (
       SELECT alerts AS alert, (row_number() OVER (ORDER BY id) - 1) / ${BATCH} AS number FROM alerts WHERE labels ->> 'cluster' = 'storm'
     ) AS numbered GROUP BY number ORDER BY number`,
  );
  const upsert = `INSERT INTO bare SELECT * FROM json_populate_recordset(NULL::bare, $1::json)
    ON CONFLICT (workspace_id, id) DO UPDATE SET seen_at = excluded.seen_at`;
  return rateOf(rows, ({ batch }) => pool.query(upsert, [batch])).finally(() => pool.end());
}

/** How long the incident list takes while `load` runs. */
async function watching<Result>(inquest: TestInquest, load: Promise<Result>): Promise<[Result, number[]]> {
  const times: number[] = [];
  const over = load.then(() => true);
  while (!(await Promise.race([over, sleep(100, false)])))
    times.push(await timed(() => inquest.client.listIncidents()));
  return [await load, times];
}

async function main(): Promise<void> {
  const [warmUp, batches] = [storm('warm-up', WARM_UP), storm('storm', COUNT)];
  const inquest = await startInquest({ env: { INQUEST_CHECK_REPLIES: 'false' } });
  const alertmanager = await startAlertmanager();
  try {
    const webhooks = batches.map(webhookOf);
    const push = (bodies: string[]): Promise<number> =>
      postAll(`${inquest.url}/v1/ingest/alertmanager`, bodies, inquest.adminKey);
    await push(warmUp.map(webhookOf));
    const [fresh, listTimes] = await watching(inquest, push(webhooks));
    const repeats = await push(webhooks);
    await inquest.sql(`UPDATE alerts SET seen_at = seen_at - interval '4 hours'`);
    const lateRepeats = await push(webhooks);
    const floor = await bareUpsert(inquest);
    const { items } = await inquest.client.listIncidents({ label: ['cluster=storm'], limit: 500 });
    const diagnoses = await Promise.all(items.map(({ id }) => inquest.client.getIncident({ id })));
    const [stored] = await inquest.sql<{ count: number }>('SELECT count(*)::int FROM alerts');
    await inquest.kill();

    const post = (alerts: object[]): Promise<number> =>
      postAll(
        `${alertmanager.url}/api/v2/alerts`,
        alerts.map((batch) => JSON.stringify(batch)),
      );
    await post(warmUp);
    const [peerFresh, peerRepeats] = [await post(batches), await post(batches)];

    const row = (rate: number, peer: number, bare?: number): object => ({
      'Inquest /s': Math.round(rate),
      'Alertmanager /s': Math.round(peer),
      'to Alertmanager': +(rate / peer).toFixed(2),
      ...(bare && { 'bare upsert /s': Math.round(bare), 'to upsert': +(rate / bare).toFixed(2) }),
    });
    console.table({
      'new alerts': row(fresh, peerFresh, floor),
      'repeats, at once': row(repeats, peerRepeats),
      'repeats, hours later': row(lateRepeats, peerRepeats),
    });
    console.log(
      `${COUNT} alerts, sent three times: ${stored!.count - WARM_UP} rows, ${items.length} incidents, ` +
        `${diagnoses.flatMap((each) => each.diagnoses).length} diagnoses. ` +
        `The incident list took ${quantile(listTimes, 0.95).toFixed(0)} ms at p95 during the storm.`,
    );
  } finally {
    await Promise.all([inquest.stop(), alertmanager.stop()]);
  }
}

void main();
