import { Pool } from 'undici';
import { itemAt } from '@inquest/analysis';

export const BATCH = 100;
const CONNECTIONS = 8;
const NAMES = ['InstanceDown', 'HighLatency', 'HighErrorRate', 'PodNotReady', 'QueueBacklog'];

export interface StormAlert {
  labels: Record<string, string>;
  annotations: Record<string, string>;
  startsAt: string;
  generatorURL: string;
}

/** Batches of distinct alerts from one outage: five rules, on forty services, on two thousand nodes. */
export function storm(run: string, count: number): StormAlert[][] {
  const startsAt = new Date().toISOString();
  const alertAt = (index: number): StormAlert => {
    const alertname = itemAt(NAMES, Math.floor(index / BATCH) % NAMES.length);
    const service = `service-${index % 40}`;
    const instance = `10.${(index >> 16) & 255}.${(index >> 8) & 255}.${index & 255}:8080`;
    const node = `node-${index % 2000}`;
    return {
      labels: { alertname, severity: 'critical', cluster: run, namespace: 'shop', service, node, instance },
      annotations: {
        summary: `${alertname} on ${service}`,
        description: `${instance} has been failing for 5 minutes.`,
      },
      startsAt,
      generatorURL: `http://prometheus.example.com/graph?g0.expr=${alertname}&g0.tab=1`,
    };
  };
  return Array.from({ length: count / BATCH }, (_, batch) =>
    Array.from({ length: BATCH }, (_, at) => alertAt(batch * BATCH + at)),
  );
}

export const webhookOf = (alerts: StormAlert[]): string =>
  JSON.stringify({ version: '4', status: 'firing', alerts: alerts.map((alert) => ({ status: 'firing', ...alert })) });

/** Alerts a second, with several batches in flight. */
async function rateOf<Batch>(batches: Batch[], send: (batch: Batch) => Promise<unknown>): Promise<number> {
  const queue = batches.values();
  const began = performance.now();
  await Promise.all(
    Array.from({ length: CONNECTIONS }, async () => {
      for (const batch of queue) await send(batch);
    }),
  );
  return (batches.length * BATCH * 1000) / (performance.now() - began);
}

export async function postAll(url: string, bodies: string[], key = ''): Promise<number> {
  const { origin, pathname: path } = new URL(url);
  const pool = new Pool(origin, { connections: CONNECTIONS });
  const headers = { 'content-type': 'application/json', authorization: `Bearer ${key}` };
  return rateOf(bodies, async (body) => {
    const reply = await pool.request({ path, method: 'POST', headers, body });
    const text = await reply.body.text();
    if (reply.statusCode >= 300) throw new Error(`${url} answered ${reply.statusCode}: ${text}`);
  }).finally(() => pool.close());
}
