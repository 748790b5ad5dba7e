// What metrics and tracing cost an authenticated read through the gateway and a service, in CPU time. Linux only.
import { readFileSync } from 'node:fs';
import autocannon from 'autocannon';
import { itemAt } from '@inquest/analysis';
import { freePort, serveLocally, startInquest, type TestInquest } from '@inquest/testing';

const ROUNDS = 3;
const REQUESTS = 3200;
const CONNECTIONS = [32, 320];
/** Linux counts CPU time in hundredths of a second. */
const TICK_MICROSECONDS = 10_000;

const processFile = (inquest: TestInquest, name: string): string =>
  readFileSync(`/proc/${itemAt([...inquest.processes], 0).pid}/${name}`, 'utf8');

function cpuTicks(inquest: TestInquest): number {
  const [user, system] = processFile(inquest, 'stat')
    .replace(/^.*\) /, '')
    .split(' ')
    .slice(11, 13);
  return Number(user) + Number(system);
}

async function cost(inquest: TestInquest, connections: number): Promise<number> {
  const url = `${inquest.url}/v1/agents/${itemAt((await inquest.client.listAgents()).items, 0).id}`;
  const before = cpuTicks(inquest);
  const headers = { authorization: `Bearer ${inquest.adminKey}` };
  const result = await autocannon({ url, connections, amount: REQUESTS, sampleInt: 50, headers });
  if (result['2xx'] !== REQUESTS) throw new Error(`Only ${result['2xx']} requests succeeded.`);
  return cpuTicks(inquest) - before;
}

async function compare(): Promise<void> {
  const collector = await serveLocally((request, response) => request.resume().on('end', () => response.end()));
  const settings: Record<string, Record<string, string>> = {
    neither: {},
    metrics: { INQUEST_METRICS_PORT: String(await freePort()) },
    tracing: { OTEL_EXPORTER_OTLP_ENDPOINT: collector.url },
  };
  const runs: { name: string; inquest: TestInquest }[] = [];
  try {
    for (const [name, env] of Object.entries(settings))
      runs.push({ name, inquest: await startInquest({ env: { ...env, INQUEST_CHECK_REPLIES: 'false' } }) });
    for (const connections of CONNECTIONS) {
      const ticks = runs.map(() => 0);
      // They take turns, so that a busy machine slows all. The first round warms up.
      for (let round = 0; round <= ROUNDS; round++)
        for (const [index, { inquest }] of runs.entries()) {
          const spent = await cost(inquest, connections);
          if (round) ticks[index] = itemAt(ticks, index) + spent;
        }
      console.table(
        runs.map(({ name }, index) => ({
          connections,
          on: name,
          'CPU for a request, µs': Math.round((itemAt(ticks, index) * TICK_MICROSECONDS) / (ROUNDS * REQUESTS)),
          'to neither': Number((itemAt(ticks, index) / itemAt(ticks, 0)).toFixed(2)),
        })),
      );
    }
  } finally {
    await Promise.all([collector.stop(), ...runs.map(({ inquest }) => inquest.stop())]);
  }
}

void compare();
