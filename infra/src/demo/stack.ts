import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createClient, type InquestClient } from '@inquest/client';
import { freePort, requireFreePort, requirePrograms, startAlertmanager, startPrometheus } from '@inquest/programs';
import { launchInquest } from '../launch/launch';
import { newSecret } from '../stores/data-folder';
import { scratchFolder, type Keep } from './keep';
import { LOG_TOPIC, startLogServer } from './log-server';
import { alertmanagerFor, prometheusFor } from './monitoring';
import { startShop, type Extras, type Shop } from './shop/shop';

const USUAL_PORT = 7400;

export interface DemoStack {
  /** Calls Inquest as the admin of the demo's workspace. */
  client: InquestClient;
  shop: Shop;
  prometheusUrl: string;
}

/**
 * With the operator's key, the demo gets a workspace in that instance. Without one it would have to make itself the
 * operator, so it runs an instance of its own and deletes it afterwards.
 */
async function launch(keep: Keep): Promise<{ url: string; apiKey: string }> {
  const env: NodeJS.ProcessEnv = { ...process.env, INQUEST_LOG_LEVEL: process.env.INQUEST_LOG_LEVEL || 'warn' };
  const throwaway = !env.INQUEST_ADMIN_KEY;
  const apiKey = env.INQUEST_ADMIN_KEY || newSecret();
  if (throwaway) {
    const folder = scratchFolder(keep);
    Object.assign(env, { INQUEST_DATA_DIR: folder, INQUEST_ADMIN_KEY: apiKey, DATABASE_URL: '', REDIS_URL: '' });
    env.INQUEST_PORT ||= String(await requireFreePort(USUAL_PORT).catch(() => freePort()));
  }
  const { localUrl } = keep(await launchInquest(env, { throwaway }));
  return { url: localUrl, apiKey };
}

async function addRunbooks(client: InquestClient): Promise<void> {
  const { id } = await client.createKnowledgeBase({ name: 'Shop runbooks' });
  const folder = join(__dirname, 'runbooks');
  for (const name of readdirSync(folder)) {
    await client.addDocuments({ id, name, content: readFileSync(join(folder, name), 'utf8') });
  }
}

/** Starts everything, and sets Inquest up as its admin would: through the public API. */
export async function startDemoStack(extras: Extras, keep: Keep): Promise<DemoStack> {
  await requirePrograms('prometheus', 'alertmanager');
  const { url, apiKey } = await launch(keep);
  const workspace = await createClient({ url, apiKey }).createWorkspace({ name: 'Demo shop', keyName: 'Demo' });
  if (!workspace.key) throw new Error("Inquest made no key for the demo's workspace.");
  const client = createClient({ url, apiKey: workspace.key });
  const { key } = await client.createKey({ name: 'Alertmanager', scopes: ['alerts:ingest'] });

  const logs = keep(await startLogServer());
  const alertmanager = keep(await startAlertmanager(alertmanagerFor(url, key)));
  const shop = await startShop(extras, logs.add, keep);
  const prometheus = keep(await startPrometheus(prometheusFor(shop.ports, alertmanager.url)));

  await client.createAlertSource({ name: 'Alertmanager', kind: 'alertmanager', url: alertmanager.url });
  await client.createConnection({ name: 'Prometheus', kind: 'prometheus', url: prometheus.url });
  await client.createConnection({ name: 'Shop logs', kind: 'cls', url: logs.url, settings: LOG_TOPIC });
  await addRunbooks(client);
  return { client, shop, prometheusUrl: prometheus.url };
}
