import { randomInt } from 'node:crypto';
import { parseArgs } from 'node:util';
import { runDemo } from '../demo/demo';
import {
  BACK_ENDS,
  SERVICE_FAULTS,
  STORE,
  STORE_FAULTS,
  type Breakage,
  type ServiceFault,
  type StoreFault,
} from '../demo/shop/layout';
import { stopSignal, untilAborted, UsageError } from './command';

const HEALTHY = { least: 20, usual: 50, most: 3600 };

const list = (faults: Record<string, string>): string =>
  Object.entries(faults)
    .map(([name, effect]) => `                ${name.padEnd(12)} ${effect}`)
    .join('\n');

export const usage = `Usage: inquest demo [--once] [--service NAME] [--fault NAME] [--healthy SECONDS] [--snapshot FILE]

Runs Inquest with a real Prometheus, a real Alertmanager and a small shop, breaks the shop, and prints the report.

  --once      exit after the report, with 0 only if it names what was broken
  --snapshot  save what the diagnosis analysed, as a .zip for \`inquest analyze\`
  --healthy   how long the shop runs well first, from ${HEALTHY.least} to ${HEALTHY.most} seconds; by default ${HEALTHY.usual}
  --service   break a service instead of the database: ${BACK_ENDS.join(', ')}
  --fault     how; by default lock, or with --service one at random
              The database, ${STORE}:
${list(STORE_FAULTS)}
              A service, which is chosen at random without --service:
${list(SERVICE_FAULTS)}`;

const OPTIONS = {
  once: { type: 'boolean', default: false },
  service: { type: 'string' },
  fault: { type: 'string' },
  healthy: { type: 'string', default: String(HEALTHY.usual) },
  snapshot: { type: 'string' },
} as const;

function choose<Choice extends string>(what: string, choices: readonly Choice[], wanted?: string): Choice {
  const choice = wanted === undefined ? choices[randomInt(choices.length)] : choices.find((name) => name === wanted);
  if (!choice) throw new UsageError(`The ${what} must be one of ${choices.join(', ')}, not "${wanted}".`);
  return choice;
}

function chooseBreakage({ service, fault }: { service?: string; fault?: string }): Breakage | undefined {
  if (service === undefined && fault === undefined) return undefined;
  const storeFaults = Object.keys(STORE_FAULTS) as StoreFault[];
  const serviceFaults = Object.keys(SERVICE_FAULTS) as ServiceFault[];
  if (service !== undefined) {
    return { target: choose('service', BACK_ENDS, service), fault: choose('fault of a service', serviceFaults, fault) };
  }
  const chosen = choose('fault', [...storeFaults, ...serviceFaults], fault);
  return chosen in STORE_FAULTS
    ? { target: STORE, fault: chosen as StoreFault }
    : { target: choose('service', BACK_ENDS), fault: chosen as ServiceFault };
}

export async function run(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: OPTIONS });
  const breakage = chooseBreakage(values);
  const healthySeconds = Number(values.healthy);
  if (!(healthySeconds >= HEALTHY.least && healthySeconds <= HEALTHY.most)) {
    throw new UsageError(`--healthy takes ${HEALTHY.least} to ${HEALTHY.most} seconds, not "${values.healthy}".`);
  }
  const signal = stopSignal();
  const linger = values.once ? undefined : () => untilAborted(signal);
  try {
    const found = await runDemo({ breakage, healthySeconds, snapshotFile: values.snapshot, signal, linger });
    return found || !values.once ? 0 : 1;
  } catch (error) {
    if (!signal.aborted) throw error;
    return values.once ? 1 : 0;
  }
}
