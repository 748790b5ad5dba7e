import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { withPlainCitations, type InquestClient } from '@inquest/client';
import { following } from '@inquest/egress';
import type { Keep } from './keep';
import { planDemo } from './plan';
import { FAULTS, type Breakage } from './shop/layout';
import { startDemoStack } from './stack';

const REPORT_TIMEOUT_MS = 120_000;

export interface DemoOptions {
  /** The default is a lock in the shop's database. */
  breakage?: Breakage;
  /** Inquest needs a healthy baseline to tell what changed. */
  healthySeconds: number;
  snapshotFile?: string;
  signal: AbortSignal;
  /** Keeps everything running after the report, for a person to look around, until it resolves. */
  linger?: () => Promise<void>;
}

/** Waits for the incident's diagnosis. It skips any that a person watching in the browser has started. */
async function firstDiagnostic(client: InquestClient, signal: AbortSignal): Promise<string> {
  for (;;) {
    const first = (await client.listDiagnostics({}, { signal })).items.findLast(({ incidentId }) => incidentId);
    if (first) return first.id;
    await sleep(250, undefined, { signal });
  }
}

async function printSteps(client: InquestClient, id: string, signal: AbortSignal): Promise<void> {
  for await (const { event } of client.follow(id, { signal })) {
    if (event.type !== 'tool.call' || event.step.status === 'running') continue;
    const { status, tool, connectionName, error } = event.step;
    console.log(
      `        ${status.padEnd(6)} ${tool}${connectionName ? ` (${connectionName})` : ''} ${error ?? ''}`.trimEnd(),
    );
  }
}

async function play(options: DemoOptions, keep: Keep): Promise<boolean> {
  const { healthySeconds, snapshotFile, signal, linger } = options;
  const { breakage, extras } = await planDemo(options.breakage);
  const { target, fault } = breakage;
  const began = Date.now();
  const tell = (text: string): void =>
    console.log(`${`${Math.round((Date.now() - began) / 1000)} s`.padStart(6)}  ${text}`);

  tell('Starting Inquest, Prometheus, Alertmanager and a shop of five services over Postgres.');
  const { client, shop, prometheusUrl } = await startDemoStack(extras, keep);
  const linkTo = async (next: string): Promise<string> => (await client.createSignInLink({ next })).url;
  tell(`The shop is open, and Prometheus (${prometheusUrl}) watches it for ${healthySeconds} healthy seconds.`);
  if (linger)
    console.log(
      `\nTo watch in the browser, open this link, which signs you in once:\n${await linkTo('/diagnostics')}\n`,
    );
  await sleep(healthySeconds * 1000, undefined, { signal });

  await shop.break(breakage);
  tell(`Breaking ${target}: it ${FAULTS[fault]}. Inquest is not told.`);
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), REPORT_TIMEOUT_MS);
  keep({ stop: () => clearTimeout(timer) });
  const inTime = following(signal, timeout.signal).signal;
  const id = await firstDiagnostic(client, inTime).catch((error: unknown) => {
    throw timeout.signal.aborted ? new Error('No alert reached Inquest within two minutes of the fault.') : error;
  });
  tell('Alertmanager has sent an alert about the frontend, and Inquest is diagnosing it.');
  await printSteps(client, id, inTime);
  signal.throwIfAborted();

  const { verdict, suspects, report } = await client.getDiagnostic({ id });
  if (!report) throw new Error('There was no report within two minutes of the fault.');
  // A citation's link leads nowhere in a terminal.
  console.log(`\n${withPlainCitations(report.markdown).trim()}\n`);
  const named = verdict === 'root_cause' ? suspects[0]?.name : undefined;
  tell(
    named === target
      ? `Right: the report names ${target}.`
      : `Wrong: ${target} was broken, and the report names ${named ?? 'no cause'}.`,
  );
  if (snapshotFile) writeFileSync(snapshotFile, Buffer.from(await (await client.exportSnapshot({ id })).arrayBuffer()));
  if (linger) {
    console.log(
      `\nThe report, with its charts and evidence:\n${await linkTo(`/diagnostics/${id}`)}\nCtrl-C stops the demo.`,
    );
    await linger();
  }
  return named === target;
}

/** Resolves to whether the report named what was broken. */
export async function runDemo(options: DemoOptions): Promise<boolean> {
  const started: { stop(): unknown }[] = [];
  try {
    return await play(options, (thing) => {
      started.unshift(thing);
      return thing;
    });
  } finally {
    for (const thing of started) await thing.stop();
  }
}
