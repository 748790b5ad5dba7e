import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { ApiError, type InquestClient } from '@inquest/client';
import type { Backtest, BacktestOutage } from '@inquest/contracts';
import { stopSignal } from './command';
import { REMOTE_USAGE, remoteClient, remoteUrl } from './remote';
import { harmless, table } from './terminal';

export const usage = `Usage: inquest backtest [--from T] [--to T] [--json]

Finds past outages, diagnoses each from what was known a minute after its alert fired, and prints the verdicts.
It shows its progress on standard error, and Ctrl-C cancels it. It exits with 1 if it failed or was cancelled.

  --from, --to  The range, such as 2026-03-10T00:00:00Z. By default, the last two weeks
  --json        Prints {"items": [...]}, with one item for each outage, the oldest first

${REMOTE_USAGE}`;

const POLL_MS = 500;
/** The backtest goes on after a restart, so the command waits this long for Inquest to come back. */
const RECONNECT_TIMEOUT_MS = 120_000;

const progressOf = ({ status, counts }: Backtest): string =>
  status === 'finding' ? 'Looking for past alerts' : `${counts.done} of ${counts.outages} outages diagnosed`;

async function waitFor(client: InquestClient, id: string): Promise<Backtest> {
  const signal = stopSignal();
  let shown = '';
  let heardAt = Date.now();
  for (;;) {
    const backtest = await (signal.aborted ? client.cancelBacktest({ id }) : client.getBacktest({ id })).catch(
      (error: unknown) => {
        const refused = error instanceof ApiError && error.status >= 400 && error.status < 500;
        if (refused || signal.aborted || Date.now() - heardAt > RECONNECT_TIMEOUT_MS) throw error;
      },
    );
    if (backtest && !['finding', 'diagnosing'].includes(backtest.status)) return backtest;
    if (backtest) heardAt = Date.now();
    const progress = backtest ? progressOf(backtest) : 'Waiting for Inquest, which cannot be reached';
    if (progress !== shown) console.error(progress);
    shown = progress;
    await sleep(POLL_MS);
  }
}

function rowsOf({ startsAt, title, status, headline, changed, previous }: BacktestOutage): string[][] {
  const row = [startsAt.replace(/T(.{8}).*/, ' $1'), title, headline ?? status];
  return changed ? [row, ['', '', `Changed. Before: ${previous?.headline}`]] : [row];
}

function summaryOf({ counts }: Backtest): string {
  const { outages, rootCause, inconclusive, failed, compared, changed } = counts;
  const verdicts = `Outages: ${outages}. Cause found: ${rootCause}. Inconclusive: ${inconclusive}. Failed: ${failed}.`;
  return compared ? `${verdicts} Changed since the last backtest: ${changed} of ${compared}.` : verdicts;
}

export async function run(args: string[]): Promise<number> {
  const text = { type: 'string' } as const;
  const { json, ...range } = parseArgs({ args, options: { from: text, to: text, json: { type: 'boolean' } } }).values;
  const client = remoteClient();
  const { id } = await client.startBacktest(range);
  console.error(`${remoteUrl()}/backtests/${id}`);
  const backtest = await waitFor(client, id);

  // A backtest has at most as many outages as fit on one page.
  const items = (await client.listBacktestOutages({ id, limit: 500 })).items.reverse();
  if (json) console.log(JSON.stringify({ items }));
  else if (items.length) {
    const header = ['Started (UTC)', 'Outage', 'Verdict'];
    console.log(`${table([header, ...items.flatMap(rowsOf)])}\n\n${summaryOf(backtest)}`);
  }
  const { status, reason, errors, counts } = backtest;
  const notes = [
    ...errors,
    reason?.en,
    counts.leftOut > 0 &&
      `${counts.leftOut} more outages were left out, first those of the alerts that fire most often. Choose a shorter range to see them.`,
    status === 'cancelled' && 'The backtest was cancelled.',
  ];
  for (const note of notes) if (note) console.error(harmless(note));
  return status === 'finished' && (counts.failed === 0 || counts.failed < counts.outages) ? 0 : 1;
}
