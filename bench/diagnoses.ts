// How many whole diagnoses one process does: `npm run bench -- diagnoses [COUNT...]`.
import { setTimeout as sleep } from 'node:timers/promises';
import { startInquest, startMcpServer, type TestInquest } from '@inquest/testing';
import { forEachSize } from './measure/sizes';
import { median, timed } from './measure/timing';

const WARM_UP = 400;
/** This is below the gateway's limit on concurrent requests. */
const SUBMITTED_AT_ONCE = 200;
const TOOLS = ['a', 'b', 'c', 'd', 'e'];
const UNFINISHED = `SELECT FROM runs WHERE finished_at IS NULL
  UNION ALL SELECT FROM outbox WHERE completed_at IS NULL AND failed_at IS NULL LIMIT 1`;
const text = { type: 'string' };
const alert = { labels: { alertname: 'Slow', service: 'web' }, annotations: {} };

/** Returns how many diagnoses finished each second, timed from the first request until their cases are stored. */
async function burst(inquest: TestInquest, count: number): Promise<number> {
  const ms = await timed(async () => {
    for (let left = count; left > 0; left -= SUBMITTED_AT_ONCE)
      await Promise.all(
        Array.from({ length: Math.min(left, SUBMITTED_AT_ONCE) }, () => inquest.client.startDiagnostic({ alert })),
      );
    while ((await inquest.sql(UNFINISHED)).length) await sleep(50);
  });
  const [unsound] = await inquest.sql("SELECT status, error FROM diagnostics WHERE status <> 'succeeded' OR partial");
  if (unsound) throw new Error(`A diagnosis did not succeed: ${JSON.stringify(unsound)}`);
  return (count * 1000) / ms;
}

/** Each diagnosis asks five log sources, which find nothing at once. */
async function measure(count: number): Promise<void> {
  const [inquest, server] = await Promise.all([
    startInquest({ env: { INQUEST_CHECK_REPLIES: 'false' } }),
    startMcpServer(
      TOOLS.map((name) => ({ name, properties: { query: text, from: text, to: text }, answer: () => '[]' })),
      1,
    ),
  ]);
  try {
    const { id } = await inquest.client.createConnection({
      name: 'logs',
      kind: 'mcp',
      url: server.url,
      limits: { concurrency: 256, perSecond: 10_000 },
    });
    await inquest.client.reviewConnectionTools({
      id,
      tools: TOOLS.map((name) => ({ name, access: 'read', logSource: true })),
    });
    await burst(inquest, WARM_UP);
    const rates = [await burst(inquest, count), await burst(inquest, count), await burst(inquest, count)];
    console.table([{ submitted: count, 'per s': +median(rates).toFixed(1) }]);
  } finally {
    await Promise.all([inquest.stop(), server.stop()]);
  }
}

void forEachSize([200, 2000], measure);
