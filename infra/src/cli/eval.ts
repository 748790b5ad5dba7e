import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import type { InquestClient } from '@inquest/client';
import type { UploadedFile } from '@inquest/contracts';
import { isSnapshotFile } from '@inquest/snapshot';
import { UsageError } from './command';
import { REMOTE_USAGE, remoteClient } from './remote';
import { harmless, table } from './terminal';

export const usage = `Usage: inquest eval <set>... [--agent <id>] [--keep] [--json]

Runs a whole diagnosis of each snapshot in a set, with the agent's model and without it, and prints accuracy, the share
of the model's claims that were verified, time and cost. The calls count against the budget.

A set is a folder of snapshot folders, with a truth.json such as {"case-1": {"service": "cart"}}. A null service means
that the right verdict is inconclusive. Each diagnosis is deleted afterwards, unless --keep is given.

${REMOTE_USAGE}`;

const truthFile = z.record(z.string(), z.object({ service: z.string().nullable() }));

interface Trial {
  right: boolean;
  inTopThree: boolean;
  verified: number;
  unverified: number;
  seconds: number;
  calls: number;
  failedCalls: number;
  inputTokens: number;
  cost: number;
}

async function truthOf(set: string): Promise<[name: string, service: string | null][]> {
  const path = join(set, 'truth.json');
  try {
    const truth = truthFile.parse(JSON.parse(new TextDecoder().decode(await readFile(path))));
    return Object.entries(truth).map(([name, { service }]) => [name, service]);
  } catch (cause) {
    throw new Error(`${path}: ${cause instanceof z.ZodError ? z.prettifyError(cause) : (cause as Error).message}`, {
      cause,
    });
  }
}

async function filesOf(folder: string): Promise<UploadedFile[]> {
  const names = (await readdir(folder)).filter((name) => isSnapshotFile(name) || /\.zip$/i.test(name));
  return Promise.all(
    names.map(async (name) => ({
      name,
      contentType: 'application/octet-stream',
      base64: await readFile(join(folder, name), 'base64'),
    })),
  );
}

async function score(client: InquestClient, id: string, service: string | null): Promise<Trial> {
  const { verdict, suspects, report, createdAt, finishedAt } = await client.waitForDiagnostic(id);
  if (!finishedAt) throw new Error(`The diagnosis ${id} has stopped running, but has not finished.`);
  const calls = (await client.getEvidenceChain({ id })).steps.filter(({ kind }) => kind === 'model');
  const claims = report?.sections.flatMap((section) => section.claims) ?? [];
  const rank = suspects.findIndex(({ name }) => name === service);
  const quiet = service === null && verdict === 'inconclusive';
  return {
    right: quiet || rank === 0,
    inTopThree: quiet || (rank >= 0 && rank < 3),
    verified: claims.filter(({ verification }) => verification === 'verified').length,
    unverified: claims.filter(({ verification }) => verification === 'unverified').length,
    seconds: (Date.parse(finishedAt) - Date.parse(createdAt)) / 1000,
    calls: calls.length,
    failedCalls: calls.filter(({ status }) => status === 'failed').length,
    inputTokens: calls.reduce((sum, { usage: used }) => sum + (used?.inputTokens ?? 0), 0),
    cost: calls.reduce((sum, { usage: used }) => sum + (used?.cost ?? 0), 0),
  };
}

function summarise(trials: Trial[]): Record<string, number | null> {
  const sum = (field: keyof Trial): number => trials.reduce((total, trial) => total + Number(trial[field]), 0);
  const most = (field: 'calls' | 'inputTokens'): number => Math.max(...trials.map((trial) => trial[field]));
  const claims = sum('verified') + sum('unverified');
  return {
    cases: trials.length,
    top1Percent: (100 * sum('right')) / trials.length,
    top3Percent: (100 * sum('inTopThree')) / trials.length,
    verifiedPercent: claims ? (100 * sum('verified')) / claims : null,
    medianSeconds: trials.map(({ seconds }) => seconds).sort((a, b) => a - b)[Math.floor(trials.length / 2)] ?? null,
    mostModelCalls: most('calls'),
    failedModelCalls: sum('failedCalls'),
    mostInputTokens: most('inputTokens'),
    totalCost: sum('cost'),
  };
}

export async function run(args: string[]): Promise<number> {
  const flag = { type: 'boolean' } as const;
  const { values, positionals: sets } = parseArgs({
    args,
    allowPositionals: true,
    options: { agent: { type: 'string' }, keep: flag, json: flag },
  });
  const cases = (
    await Promise.all(
      sets.map(async (set) => (await truthOf(set)).map(([name, service]) => ({ folder: join(set, name), service }))),
    )
  ).flat();
  if (!cases.length) throw new UsageError('Name a set that has cases.');
  const client = remoteClient();
  const trials = { withoutModel: [] as Trial[], withModel: [] as Trial[] };
  let hasModel = true;
  for (const [index, { folder, service }] of cases.entries()) {
    console.error(harmless(`${index + 1}/${cases.length} ${folder}`));
    const files = await filesOf(folder);
    for (const useModel of hasModel ? [false, true] : [false]) {
      const { id } = await client.startSnapshotDiagnostic({ files, agentId: values.agent, useModel });
      const trial = await score(client, id, service);
      if (!values.keep) await client.deleteDiagnostic({ id });
      // If a later case makes no call, as when the budget runs out, the cases that were already paid for are kept.
      if (useModel && !trial.calls && !trials.withModel.length) hasModel = false;
      else trials[useModel ? 'withModel' : 'withoutModel'].push(trial);
    }
  }

  const withoutModel = summarise(trials.withoutModel);
  const withModel = hasModel ? summarise(trials.withModel) : null;
  if (!hasModel) console.error('The first case called no model, so only the engine was measured. Is one set up?');
  const shown = (value: number | null | undefined): string =>
    value == null ? '-' : value.toLocaleString('en', { maximumFractionDigits: value < 1 ? 4 : 1 });
  const rows = Object.keys(withoutModel).map((key) => [
    key.replace(/[A-Z\d]/g, ' $&').toLowerCase(),
    shown(withoutModel[key]),
    shown(withModel?.[key]),
  ]);
  console.log(
    values.json ? JSON.stringify({ withoutModel, withModel }) : table([['', 'without model', 'with model'], ...rows]),
  );
  return 0;
}
