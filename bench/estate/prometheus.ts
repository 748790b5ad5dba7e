import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { type MonitoringServer, startPrometheus } from '@inquest/programs';
import type { Service } from './layout';
import { writeEstate } from './metrics';

/** When the alerts fire, in the data's own time: 2026-01-01T11:00:00Z. */
export const ZERO = 1_767_265_200;

async function dataOf<Data>(url: string, path: string, method = 'GET'): Promise<Data> {
  const reply = await fetch(`${url}/api/v1/${path}`, { method });
  if (!reply.ok) throw new Error(`Prometheus refused ${path}: ${await reply.text()}`);
  return ((await reply.json()) as { data: Data }).data;
}

async function written(services: Service[], seconds: number): Promise<MonitoringServer> {
  const server = await startPrometheus({ flags: ['--web.enable-remote-write-receiver', '--web.enable-admin-api'] });
  await writeEstate(server.url, services, ZERO, seconds);
  const { headStats } = await dataOf<{ headStats: { numSeries: number } }>(server.url, 'status/tsdb');
  const names = await dataOf<string[]>(server.url, 'label/__name__/values');
  console.log(`Wrote ${headStats.numSeries} series of ${names.length} metrics.`);
  return server;
}

/** With a folder, the samples are written once, kept there as a block, and served from that. Otherwise they are in memory. */
export async function serveEstate(services: Service[], seconds: number, folder?: string): Promise<MonitoringServer> {
  if (!folder) return written(services, seconds);
  if (!existsSync(folder)) {
    const server = await written(services, seconds);
    const flags = await dataOf<Record<string, string>>(server.url, 'status/flags');
    const { name } = await dataOf<{ name: string }>(server.url, 'admin/tsdb/snapshot', 'POST');
    cpSync(join(flags['storage.tsdb.path'] ?? '', 'snapshots', name), folder, { recursive: true });
    await server.stop();
  }
  return startPrometheus({ blocks: folder });
}
