// Scores recorded sets of faults. Each PATH is a set, or a folder with sets somewhere below it.
// Usage: accuracy [PATH...] [--only TEXT] [--cases] [--conditions] [--simulated] [--reports FOLDER]
//   --only        takes the cases whose id holds this text
//   --cases       prints every case, and not only those that were missed
//   --conditions  also runs snapshots under every condition that makes them harder
//   --simulated   adds the simulated systems, which are all that runs when there is no PATH
//   --reports     saves the report of each live diagnosis
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { SetupError } from '@inquest/programs';
import { clusters } from './accuracy/clusters';
import type { KindOfSet, Outcome } from './accuracy/outcome';
import { simulatedOutcomes } from './accuracy/simulated';
import { snapshots } from './accuracy/snapshots';
import { stacks } from './accuracy/stacks';
import { printCases, printTables } from './accuracy/tables';

const KINDS: KindOfSet[] = [stacks, clusters, snapshots];

function setsBelow(folder: string): { folder: string; kind: KindOfSet }[] {
  const kind = KINDS.find((each) => each.isIn(folder));
  if (kind) return [{ folder, kind }];
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => setsBelow(join(folder, name)));
}

function setsIn(path: string): ReturnType<typeof setsBelow> {
  const sets = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? setsBelow(path) : [];
  if (sets.length === 0) throw new SetupError(`There is no recorded set in ${path}.`);
  return sets;
}

async function main(): Promise<void> {
  const { values: options, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      only: { type: 'string', default: '' },
      cases: { type: 'boolean', default: false },
      conditions: { type: 'boolean', default: false },
      simulated: { type: 'boolean', default: false },
      reports: { type: 'string' },
    },
  });
  const outcomes: Outcome[] = [];
  for (const { folder, kind } of positionals.flatMap(setsIn)) {
    const ofSet = await kind.score(folder, options);
    printCases(ofSet, options.cases);
    outcomes.push(...ofSet);
  }
  if (options.simulated || positionals.length === 0) outcomes.push(...simulatedOutcomes());
  printTables(outcomes);
}

main().catch((error: unknown) => {
  console.error(error instanceof SetupError ? error.message : error);
  process.exitCode = 1;
});
