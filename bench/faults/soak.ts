import { setTimeout as sleep } from 'node:timers/promises';
import { itemAt } from '@inquest/analysis';
import { required, run } from '@inquest/testing';
import { median } from '../measure/timing';
import type { Stage } from './catalogue';

const SAMPLE_MS = 10_000;
const PARTS = 5;

async function measure({ cluster: { stores, replicas }, traffic }: Stage): Promise<Record<string, number>> {
  const info = await stores.redis('INFO');
  const field = (name: string): number => Number(new RegExp(`${name}[:=](\\d+)`).exec(info)?.[1]);
  const [postgres] = await stores.sql<{ count: number }>(
    "SELECT count(*)::int FROM pg_stat_activity WHERE application_name LIKE '%/%'",
  );
  const memory = await Promise.all(
    replicas.map(async ({ name, child }) => {
      const kilobytes = await run('ps', ['-o', 'rss=', '-p', String(child.pid)]);
      return [`${name} MB`, Number(kilobytes) / 1024] as const;
    }),
  );
  return {
    ...Object.fromEntries(memory),
    'Postgres connections': required(postgres, 'a count of connections').count,
    'Redis connections': field('connected_clients'),
    'Redis keys': field('db0:keys'),
    'Redis kB': field('used_memory') / 1024,
    'diagnoses so far': traffic.cases.length,
  };
}

/** Prints the median of each measure in each fifth of the time. */
export async function soak(stage: Stage, minutes: number): Promise<void> {
  const table: Record<string, Record<string, number>> = {};
  for (let part = 1; part <= PARTS; part++) {
    const samples = [];
    for (const end = Date.now() + (minutes * 60_000) / PARTS; Date.now() < end; await sleep(SAMPLE_MS))
      samples.push(await measure(stage));
    for (const name of Object.keys(itemAt(samples, 0))) {
      const values = samples.map((sample) => sample[name] ?? NaN);
      (table[name] ??= {})[`to minute ${(part * minutes) / PARTS}`] = Math.round(median(values));
    }
  }
  console.table(table);
}
