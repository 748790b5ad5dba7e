import { randomUUID } from 'node:crypto';
import { CLI, eventually, run } from '@inquest/testing';
import { median, timed } from '../measure/timing';
import { QUESTION, upload, type Workload } from './workload';

const ROUNDS = 3;

type Pair = [args: () => string[], overHttp: () => Promise<unknown>];

function pairsFor({ url, client, runbooks, set }: Workload): Record<string, Pair> {
  const ready = async (): Promise<unknown> => (await fetch(`${url}/readyz`)).json();
  const sync = (base: string): string[] => ['knowledge', 'sync', runbooks.folder, '--base', base];
  async function testAll(): Promise<unknown> {
    await ready();
    const [sources, connections] = await Promise.all([
      client.listAlertSources(),
      client.listConnections(),
      client.listModels(),
      client.getSystemHealth(),
    ]);
    return Promise.all([
      client.refreshSystem().then(() => eventually(async () => !(await client.listBlindSpots()).refreshing)),
      ...sources.items.map((source) => client.testAlertSource(source)),
      ...connections.items.map(({ id }) => client.testConnection({ id })),
    ]);
  }
  async function diagnoseSet(): Promise<void> {
    for (let done = 0; done < set.cases; done++) {
      const { id } = await client.startSnapshotDiagnostic({ files: [set.snapshot] });
      await client.deleteDiagnostic(await client.waitForDiagnostic(id));
    }
  }
  return {
    health: [() => ['health', 'gateway'], ready],
    alerts: [() => ['alerts'], () => client.listActiveAlerts()],
    doctor: [() => ['doctor'], testAll],
    diagnose: [
      () => ['diagnose', QUESTION],
      async () => client.waitForDiagnostic((await client.startDiagnostic({ query: QUESTION })).id),
    ],
    'knowledge sync, unchanged': [
      () => sync('Runbooks'),
      () => client.listDocuments({ id: runbooks.baseId, limit: 500 }),
    ],
    'knowledge sync, all new': [() => sync(randomUUID()), () => upload(client, randomUUID(), runbooks.files)],
    eval: [() => ['eval', set.folder], diagnoseSet],
  };
}

/** The floor of a command is starting Node, and then its requests from a process that is already warm. */
export async function timeCommands(workload: Workload): Promise<Record<string, object>> {
  const { url, apiKey } = workload;
  const env = { PATH: process.env.PATH, INQUEST_URL: url, INQUEST_API_KEY: apiKey, INQUEST_PORT: new URL(url).port };
  const node = (args: string[]): Promise<number> => timed(() => run(process.execPath, args, { env }));
  const rows: Record<string, object> = {};
  for (const [name, [args, overHttp]] of Object.entries(pairsFor(workload))) {
    const rounds: number[][] = [];
    // They take turns, so that a busy machine slows all. The first round warms up.
    for (let round = 0; round <= ROUNDS; round++)
      rounds.push([await node([CLI, ...args()]), await timed(overHttp), await node(['-e', '0'])]);
    const of = (column: number): number => median(rounds.slice(1).map((round) => round[column]!));
    rows[name] = {
      'command, ms': Math.round(of(0)),
      'HTTP, ms': Math.round(of(1)),
      'node -e 0, ms': Math.round(of(2)),
      'to their sum': +(of(0) / (of(1) + of(2))).toFixed(1),
    };
  }
  return rows;
}
