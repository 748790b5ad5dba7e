import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createClient, type InquestClient } from '@inquest/client';
import type { UploadedFile } from '@inquest/contracts';
import { eventually, startAlertmanager, type RecordedIncident, type TestInquest } from '@inquest/testing';

const USUAL = { alerts: 100, runbooks: 50, connections: 1, cases: 1 };
export const QUESTION = 'web is slow';

export interface Workload {
  description: string;
  url: string;
  apiKey: string;
  client: InquestClient;
  /** A finished diagnosis, which read every connection. */
  diagnosticId: string;
  runbooks: { folder: string; files: UploadedFile[]; baseId: string };
  set: { folder: string; cases: number; snapshot: UploadedFile };
}

const times = <Item>(length: number, make: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => make(index));

const toFile = (name: string, bytes: Buffer): UploadedFile => ({
  name,
  contentType: '',
  base64: bytes.toString('base64'),
});

function runbook(index: number): UploadedFile {
  const steps = times(
    20,
    (step) => `${step + 1}. Look at shard ${index * step} of queue-${index}, and note its depth.`,
  );
  return toFile(`queue-${index}.md`, Buffer.from(`# Queue${index}Backlog\n\n${steps.join('\n')}\n`));
}

function write(folder: string, files: UploadedFile[]): void {
  mkdirSync(folder, { recursive: true });
  for (const { name, base64 } of files) writeFileSync(join(folder, name), base64, 'base64');
}

/** Uploads as a program that knows the API would, and resolves to the new base's id once all is indexed. */
export async function upload(client: InquestClient, name: string, files: UploadedFile[]): Promise<string> {
  const { id } = await client.createKnowledgeBase({ name });
  await client.addDocuments({ id, mode: 'sync', files });
  await eventually(async () => !(await client.getKnowledgeBase({ id })).pendingCount);
  return id;
}

/** A workspace of its own with `scale` times the usual of everything, and the files that the commands read. */
export async function withWorkload(
  { url, client: operator }: TestInquest,
  { prometheus }: RecordedIncident,
  scale: number,
  use: (workload: Workload) => Promise<void>,
): Promise<void> {
  const apiKey = (await operator.createWorkspace({ name: `Times ${scale}`, keyName: 'bench' })).key!;
  const client = createClient({ url, apiKey });
  const alertmanager = await startAlertmanager();
  const folder = mkdtempSync(join(tmpdir(), 'inquest-bench-'));
  try {
    const alerts = times(USUAL.alerts * scale, (index) => ({
      labels: { alertname: `Queue${index % 40}Backlog`, service: `worker-${index}`, severity: 'warning' },
      annotations: { summary: `The queue of worker-${index} has been growing for ten minutes` },
    }));
    const headers = { 'content-type': 'application/json' };
    await fetch(`${alertmanager.url}/api/v2/alerts`, { method: 'POST', headers, body: JSON.stringify(alerts) });
    await client.createAlertSource({ name: 'Alerts', kind: 'alertmanager', url: alertmanager.url, poll: false });
    for (const name of times(USUAL.connections * scale, (index) => `Metrics ${index}`))
      await client.createConnection({ name, kind: 'prometheus', url: prometheus.url });

    const files = times(USUAL.runbooks * scale, runbook);
    const runbooks = { folder: join(folder, 'runbooks'), files, baseId: await upload(client, 'Runbooks', files) };
    write(runbooks.folder, files);

    const { id } = await client.waitForDiagnostic((await client.startDiagnostic({ query: QUESTION })).id);
    const sample = await client.waitForDiagnostic((await client.startSampleDiagnostic()).id);
    const snapshot = toFile('case.zip', Buffer.from(await (await client.exportSnapshot(sample)).arrayBuffer()));
    const set = { folder: join(folder, 'set'), cases: USUAL.cases * scale, snapshot };
    const truth = times(set.cases, (index) => [`case-${index}`, { service: sample.suspects[0]!.name }] as const);
    for (const [name] of truth) write(join(set.folder, name), [snapshot]);
    writeFileSync(join(set.folder, 'truth.json'), JSON.stringify(Object.fromEntries(truth)));

    const description = Object.entries(USUAL).map(([what, count]) => `${what}: ${count * scale}`);
    await use({ description: description.join(', '), url, apiKey, client, diagnosticId: id, runbooks, set });
  } finally {
    rmSync(folder, { recursive: true });
    await alertmanager.stop();
  }
}
