// Breaks real stacks on purpose, and grades what Inquest says of their alerts. See docs/lab.md.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { SetupError } from '@inquest/programs';
import { tally } from './lab/grade';
import { Recorder } from './lab/recorder';
import { runStack } from './lab/run-stack';
import type { Stack } from './lab/stack';
import { stacks } from './lab/stacks';

function milliseconds(option: string, seconds: string): number {
  if (!/^\d+$/.test(seconds)) throw new SetupError(`--${option} takes a whole number of seconds, not "${seconds}".`);
  return Number(seconds) * 1000;
}

/** The stacks that were asked for, each with only the scenarios that were asked for. */
function choose(names: string[], only: string[] | undefined): [string, Stack][] {
  const chosen = (names.length > 0 ? names : [...stacks.keys()]).map((name): [string, Stack] => {
    const stack = stacks.get(name);
    if (!stack) throw new SetupError(`There is no stack "${name}". The stacks are ${[...stacks.keys()].join(', ')}.`);
    return [name, stack];
  });
  if (!only) return chosen;
  const known = chosen.flatMap(([, { scenarios }]) => scenarios.map(({ id }) => id));
  const unknown = only.find((id) => !known.includes(id));
  if (unknown !== undefined) throw new SetupError(`There is no fault "${unknown}". Choose from ${known.join(', ')}.`);
  return chosen
    .map(([name, stack]): [string, Stack] => [
      name,
      { ...stack, scenarios: stack.scenarios.filter(({ id }) => only.includes(id)) },
    ])
    .filter(([, { scenarios }]) => scenarios.length > 0);
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      only: { type: 'string' },
      record: { type: 'string' },
      'no-inquest': { type: 'boolean' },
      'warm-up': { type: 'string', default: '180' },
      calm: { type: 'string', default: '50' },
    },
  });
  const pace = { warmUpMs: milliseconds('warm-up', values['warm-up']), calmMs: milliseconds('calm', values.calm) };
  const runs = choose(positionals, values.only?.split(',')).map(([name, stack]) => ({
    name,
    stack,
    recorder: values.record ? new Recorder(join(values.record, name)) : undefined,
  }));
  const responder = values['no-inquest'] ? undefined : await (await import('./lab/live-inquest')).LiveInquest.start();
  try {
    for (const { name, stack, recorder } of runs) {
      const leftOut = await runStack(stack, { ...pace, recorder, responder });
      if (leftOut.length === 0) continue;
      console.log(`${name}: left out ${leftOut.join(', ')}`);
      process.exitCode = 1;
    }
    if (responder) console.log(tally(responder.grades));
  } finally {
    await responder?.stop();
  }
}

main().catch((error: unknown) => {
  const isUsage = error instanceof TypeError && 'code' in error && String(error.code).startsWith('ERR_PARSE_ARGS');
  if (isUsage) console.error(`${error.message}\nThe options are in docs/lab.md.`);
  else console.error(error instanceof SetupError ? error.message : error);
  process.exitCode = 1;
});
