import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { runDemo } from '../demo/demo';
import { BACK_ENDS, FAULTS, type FaultName } from '../demo/shop/layout';
import { stopSignal, untilAborted, UsageError } from './command';

export const usage = `Usage: inquest demo [--once] [--service NAME] [--fault NAME] [--snapshot FILE]

Runs Inquest with a real Prometheus, a real Alertmanager and a small shop, breaks the shop, and prints the report.

  --once      exit after the report, with 0 only if it names the service that was broken
  --snapshot  save what the diagnosis analysed, as a .zip for \`inquest analyze\`
  --service   which to break: ${BACK_ENDS.join(', ')}; by default one at random
  --fault     how; by default one at random
${Object.entries(FAULTS)
  .map(([name, effect]) => `                ${name.padEnd(8)} ${effect}`)
  .join('\n')}`;

const OPTIONS = {
  once: { type: 'boolean', default: false },
  service: { type: 'string' },
  fault: { type: 'string' },
  snapshot: { type: 'string' },
} as const;

function choose<Choice extends string>(what: string, choices: readonly Choice[], wanted?: string): Choice {
  if (wanted === undefined) return choices[randomInt(choices.length)]!;
  const choice = choices.find((name) => name === wanted);
  if (!choice) throw new UsageError(`The ${what} must be one of ${choices.join(', ')}, not "${wanted}".`);
  return choice;
}

export async function run(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const service = choose('service', BACK_ENDS, values.service);
  const faults = Object.keys(FAULTS) as FaultName[];
  const fault = choose('fault', faults, values.fault);
  const signal = stopSignal();
  const linger = values.once ? undefined : () => untilAborted(signal);
  try {
    const found = await runDemo({ service, fault, snapshotFile: values.snapshot, signal, linger });
    return found || !values.once ? 0 : 1;
  } catch (error) {
    if (!signal.aborted) throw error;
    return values.once ? 1 : 0;
  }
}
