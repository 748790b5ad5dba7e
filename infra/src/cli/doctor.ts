import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { ApiError, type InquestClient } from '@inquest/client';
import { fetchRemote, notInquest, REMOTE_USAGE, remoteClient, remoteUrl } from './remote';
import { table } from './terminal';

export const usage = `Usage: inquest doctor [--json]

Checks the stores, the services, and each alert source, connection and model, and says how to fix what is wrong.
It exits with 1 if anything is. It also lists the blind spots of the system page, as warnings, which leave the exit code alone.
Testing a model makes one small call to it. The key should be an admin's.

${REMOTE_USAGE}`;

interface Result {
  what: string;
  status: 'ok' | 'note' | 'warning' | 'failed';
  detail: string;
}

const REFRESH_TIMEOUT_MS = 150_000;
const ALL = { limit: 500 };
const outcome = (what: string, fault: string | null | undefined, fix: string): Result =>
  fault
    ? { what, status: 'failed', detail: `${fault.replace(/\.?$/, '.')} ${fix}` }
    : { what, status: 'ok', detail: '' };
const orNote = (results: Result[], what: string, detail: string): Result[] =>
  results.length ? results : [{ what, status: 'note', detail }];
const page = (path: string): string => `${remoteUrl()}/admin/${path}`;

/** Asks why Redis is down. Only an admin is told, because the reason may name a host. */
async function redisReason(): Promise<string> {
  if (!process.env.INQUEST_API_KEY) return '';
  const health = await remoteClient()
    .getSystemHealth()
    .catch(() => null);
  return health?.redisFault ? `: ${health.redisFault}` : '';
}

async function stores(): Promise<Result[]> {
  const response = await fetchRemote(`${remoteUrl()}/readyz`, {});
  if (response.status === 503)
    return [
      outcome(
        'Postgres',
        ((await response.json()) as { detail?: string }).detail ?? 'It does not answer',
        'Check DATABASE_URL, and that the server is running and has free disk and connections.',
      ),
    ];
  const { missing } = (await response.json()) as { missing?: string[] };
  if (!missing) throw notInquest(response);
  const services = missing.filter((name) => name !== 'redis').join(' ');
  return [
    outcome('Postgres', null, ''),
    outcome(
      'Redis',
      missing.includes('redis') ? `It cannot be used, so work starts a few seconds late${await redisReason()}` : null,
      'Check REDIS_URL and the server. Nothing is lost meanwhile.',
    ),
    outcome('Services', services && `Not running: ${services}`, `Start each with: inquest serve <service>`),
  ];
}

const CHECKS: Record<string, (client: InquestClient) => Promise<Result[]>> = {
  async Jobs(client) {
    const failed = (await client.getSystemHealth()).queues.reduce((sum, queue) => sum + queue.failed, 0);
    return [outcome('Jobs', failed ? `${failed} have failed` : null, `See why, and retry them, at ${page('system')}`)];
  },
  async 'Alert sources'(client) {
    const tests = (await client.listAlertSources(ALL)).items.map(async ({ id, name, kind, url, ca }) =>
      outcome(
        `Alert source ${name}`,
        (await client.testAlertSource({ id, kind, url, ca })).error,
        `Edit it at ${page('sources')}`,
      ),
    );
    return orNote(
      await Promise.all(tests),
      'Alert sources',
      `None is set up, so only pushed alerts arrive. Add one at ${page('sources')}`,
    );
  },
  async Connections(client) {
    const tests = (await client.listConnections(ALL)).items
      .filter(({ enabled }) => enabled)
      .map(async ({ id, name }) => {
        const { ok, message } = await client.testConnection({ id });
        return outcome(`Connection ${name}`, ok ? null : message, `Edit it at ${page('connections')}`);
      });
    return tests.length
      ? Promise.all(tests)
      : [
          outcome(
            'Connections',
            'None is set up, so a diagnosis has nothing to read',
            `Add Prometheus at ${page('connections')}`,
          ),
        ];
  },
  async 'Blind spots'(client) {
    await client.refreshSystem();
    const deadline = Date.now() + REFRESH_TIMEOUT_MS;
    let spots = await client.listBlindSpots();
    for (; spots.refreshing && Date.now() < deadline; spots = await client.listBlindSpots()) await sleep(250);
    if (spots.refreshing) throw new Error('the connections are still being read');
    if (spots.refreshError) throw new Error(spots.refreshError);
    if (!spots.items.length) return [outcome('Blind spots', null, '')];
    return spots.items.map(({ harm, text, fix }) => ({
      what: `Blind spot (${harm})`,
      status: 'warning',
      detail: `${text.en.replace(/[.…]?$/, '.')} ${fix.en}`,
    }));
  },
  async Models(client) {
    const tests = (await client.listModels(ALL)).items.map(async ({ id, name }) =>
      outcome(`Model ${name}`, (await client.testModel({ id })).error, `Edit it at ${page('models')}`),
    );
    return orNote(
      await Promise.all(tests),
      'Models',
      `None is set up. Only follow-up questions and drafts need one; add it at ${page('models')}`,
    );
  },
};

async function checkWithKey(): Promise<Result[]> {
  if (!process.env.INQUEST_API_KEY)
    return [
      outcome(
        'API key',
        'None is set, so sources, connections and models were not checked',
        `Make one at ${page('keys')} and set INQUEST_API_KEY.`,
      ),
    ];
  const client = remoteClient();
  const checks = Object.entries(CHECKS).map(([what, check]) =>
    check(client).catch((error: Error) => [
      outcome(
        what,
        `Not checked: ${error.message}`,
        error instanceof ApiError && error.status < 404 ? "Set INQUEST_API_KEY to an admin's key." : '',
      ),
    ]),
  );
  return (await Promise.all(checks)).flat();
}

export async function run(args: string[]): Promise<number> {
  const { json } = parseArgs({ args, options: { json: { type: 'boolean' } } }).values;
  const results = await stores().catch((error: Error) => [outcome('Inquest', error.message, '')]);
  if (results[0]?.status === 'ok') results.push(...(await checkWithKey()));
  console.log(
    json ? JSON.stringify({ results }) : table(results.map(({ status, what, detail }) => [status, what, detail])),
  );
  return results.some(({ status }) => status === 'failed') ? 1 : 0;
}
