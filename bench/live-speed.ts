// From an Alertmanager webhook to the first verdict, with no model, beside the same requests sent to Prometheus alone.
// Usage: live-speed [SERVICES:RUNS]...   By default 50:20 500:3.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Output } from '@inquest/contracts';
import { addWorkspace, eventually, required, startInquest, startPrometheus, type TestInquest } from '@inquest/testing';
import { ALERT_RULE, loadFleet, nameOf } from './live/fleet';
import { quantile } from './measure/timing';

/** A connection's default. */
const CONCURRENCY = 8;

interface Request {
  at: number;
  path: string;
  init: RequestInit;
}

/** In a workspace of its own, where the alert is new and opens an incident. */
async function diagnose(
  inquest: TestInquest,
  url: string,
  zero: number,
): Promise<{ ms: number; diagnostic: Output<'getDiagnostic'> }> {
  const { operator, operatorKey } = await addWorkspace(inquest);
  await operator.createConnection({ name: 'Prometheus', kind: 'prometheus', url });
  const alert = {
    status: 'firing',
    labels: { alertname: 'Slow', service: nameOf(0), severity: 'critical' },
    startsAt: new Date(zero * 1000).toISOString(),
    generatorURL: `${url}/graph?g0.expr=${encodeURIComponent(ALERT_RULE)}`,
  };
  const sent = Date.now();
  const reply = await fetch(`${inquest.url}/v1/ingest/alertmanager`, {
    method: 'POST',
    headers: { authorization: `Bearer ${operatorKey}`, 'content-type': 'application/json' },
    body: JSON.stringify({ version: '4', status: 'firing', alerts: [alert] }),
  });
  if (!reply.ok) throw new Error(`The webhook was refused: ${await reply.text()}`);
  const { id } = await eventually(async () => (await operator.listDiagnostics({})).items[0]);
  const diagnostic = await operator.waitForDiagnostic(id);
  return { ms: Date.parse(required(diagnostic.verdictAt, 'a verdict')) - sent, diagnostic };
}

/** What one diagnosis asks before its first verdict, as a proxy sees it. */
async function requestsOf(inquest: TestInquest, url: string, zero: number): Promise<Request[]> {
  const seen: Request[] = [];
  const proxy = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString() || undefined;
    const init = { method: request.method, body, headers: { 'content-type': 'application/x-www-form-urlencoded' } };
    seen.push({ at: Date.now(), path: request.url ?? '/', init });
    const reply = await fetch(url + request.url, init);
    response.writeHead(reply.status).end(await reply.text());
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  const { diagnostic } = await diagnose(inquest, `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, zero);
  proxy.close().closeAllConnections();
  return seen.filter(({ at }) => at < Date.parse(required(diagnostic.verdictAt, 'a verdict')));
}

async function replay(url: string, requests: Request[]): Promise<number> {
  const queue = requests.values();
  const started = performance.now();
  const lane = async (): Promise<void> => {
    for (const { path, init } of queue) await (await fetch(url + path, init)).arrayBuffer();
  };
  await Promise.all(Array.from({ length: CONCURRENCY }, lane));
  return performance.now() - started;
}

const percentile = (values: number[], share: number): number => Math.round(quantile(values, share));

async function measure(inquest: TestInquest, size: number, runs: number): Promise<Record<string, number | string>> {
  const prometheus = await startPrometheus({ flags: ['--web.enable-remote-write-receiver'] });
  try {
    const zero = Math.floor(Date.now() / 1000);
    const { series, culprit } = await loadFleet(prometheus.url, size, zero);
    const requests = await requestsOf(inquest, prometheus.url, zero);
    const whole: number[] = [];
    const alone: number[] = [];
    let right = 0;
    let gaps = 0;
    for (let run = 0; run < runs; run++) {
      const { ms, diagnostic } = await diagnose(inquest, prometheus.url, zero);
      whole.push(ms);
      alone.push(await replay(prometheus.url, requests));
      right += Number(diagnostic.verdict === 'root_cause' && diagnostic.suspects[0]?.name === culprit);
      gaps += diagnostic.analysis?.gaps.length ?? 0;
    }
    return {
      series,
      requests: requests.length,
      'verdict p50 ms': percentile(whole, 0.5),
      'verdict p95 ms': percentile(whole, 0.95),
      'requests alone p50 ms': percentile(alone, 0.5),
      'requests alone p95 ms': percentile(alone, 0.95),
      'p95 / (1.5 × alone + 500)': Number((percentile(whole, 0.95) / (1.5 * percentile(alone, 0.95) + 500)).toFixed(2)),
      right: `${right} of ${runs}`,
      gaps,
    };
  } finally {
    await prometheus.stop();
  }
}

async function main(sizes: string[]): Promise<void> {
  const inquest = await startInquest({ env: { INQUEST_CHECK_REPLIES: 'false' } });
  try {
    for (const [size, runs = 5] of sizes.map((text) => text.split(':').map(Number))) {
      console.log(`${size} services`);
      console.table(await measure(inquest, required(size, 'a number of services'), runs));
    }
  } finally {
    await inquest.stop();
  }
}

void main(process.argv.length > 2 ? process.argv.slice(2) : ['50:20', '500:3']);
