import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { analyze } from '@inquest/analysis';
import { sentenceOf } from '@inquest/analysis/fault-names';
import { readSnapshot } from '@inquest/snapshot';
import type { Grade } from '../lab/grade';
import { type Condition, type Labelled, MAIN_CONDITIONS, MORE_CONDITIONS } from './conditions';
import type { KindOfSet, Outcome } from './outcome';

function gradeOf(named: string | undefined, culprit: string | null): Grade {
  if (culprit === null) return named === undefined ? 'quiet' : 'false alarm';
  if (named === undefined) return 'inconclusive';
  return named === culprit ? 'located' : 'wrong';
}

/** Puts a case to the engine alone. The culprit's name must be exact. */
export function answerTo({ input, culprit }: Labelled): Omit<Outcome, 'set' | 'id'> {
  const { suspects, verdict } = analyze(input);
  const [first] = suspects;
  return {
    grade: gradeOf(verdict === 'root_cause' ? first?.name : undefined, culprit),
    knowsMechanism: false,
    rank: suspects.findIndex(({ name }) => name === culprit) + 1,
    confidence: first?.confidence ?? 0,
    said: `${first ? sentenceOf(first, 'en') : 'no suspect'} (the culprit is ${culprit ?? 'nobody'})`,
  };
}

/** Folders of snapshots, with a `truth.json` that gives each one's `service`. */
export const snapshots: KindOfSet = {
  isIn: (folder) => existsSync(join(folder, 'truth.json')),

  async score(folder, options) {
    const set = basename(folder);
    const truth = JSON.parse(readFileSync(join(folder, 'truth.json'), 'utf8')) as Record<
      string,
      { service: string | null }
    >;
    const conditions: Record<string, Condition> = { ...MAIN_CONDITIONS, ...(options.conditions && MORE_CONDITIONS) };
    const outcomes: Outcome[] = [];
    for (const [id, { service }] of Object.entries(truth).filter(([id]) => id.includes(options.only))) {
      const files = readdirSync(join(folder, id)).map((name) => ({
        name,
        bytes: readFileSync(join(folder, id, name)),
      }));
      const recorded = { input: await readSnapshot(files), culprit: service };
      outcomes.push({ set, id, ...answerTo(recorded) });
      for (const [condition, change] of Object.entries(conditions)) {
        outcomes.push({ set, id, condition, ...answerTo(change(recorded)) });
      }
    }
    return outcomes;
  },
};
