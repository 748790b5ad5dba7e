import { groupBy } from '@inquest/analysis';
import { levelOf } from '@inquest/analysis/fault-names';
import type { Grade } from '../lab/grade';
import type { Outcome } from './outcome';

type Row = Record<string, string | number>;

const RIGHT: Grade[] = ['explained', 'located'];
const HEALTHY: Grade[] = ['quiet', 'false alarm'];
const NAMED: Grade[] = [...RIGHT, 'wrong', 'false alarm'];

const graded = (outcomes: Outcome[], grades: Grade[]): Outcome[] =>
  outcomes.filter(({ grade }) => grades.includes(grade));

const share = (some: Outcome[], all: Outcome[]): string =>
  all.length > 0 ? `${some.length}/${all.length} ${Math.round((100 * some.length) / all.length)}%` : '-';

function accuracyOf(outcomes: Outcome[]): Row {
  const healthy = graded(outcomes, HEALTHY);
  const faults = outcomes.filter(({ grade }) => !HEALTHY.includes(grade));
  const withMechanism = faults.filter(({ knowsMechanism }) => knowsMechanism);
  const ranked = faults.filter(({ rank }) => rank !== undefined);
  const within = (places: number): Outcome[] => ranked.filter(({ rank = 0 }) => rank >= 1 && rank <= places);
  return {
    'right component': share(graded(faults, RIGHT), faults),
    'with mechanism': share(graded(withMechanism, ['explained']), withMechanism),
    wrong: share(graded(faults, ['wrong']), faults),
    'false alarms': share(graded(healthy, ['false alarm']), healthy),
    'top-1': share(within(1), ranked),
    'top-3': share(within(3), ranked),
  };
}

function calibrationOf(outcomes: Outcome[]): Row {
  const byLevel = groupBy(graded(outcomes, NAMED), ({ confidence }) => levelOf(confidence));
  const levels = ['high', 'medium', 'low'] as const;
  return Object.fromEntries(
    levels.map((level) => {
      const verdicts = byLevel.get(level) ?? [];
      return [level, share(graded(verdicts, RIGHT), verdicts)];
    }),
  );
}

const titleOf = ({ set, condition }: Outcome): string => (condition ? `${set}, ${condition}` : set);

/** A row for each set and condition and, where there are several sets, a row for each condition over all of them. */
function tableOf(outcomes: Outcome[], rowOf: (outcomes: Outcome[]) => Row): Record<string, Row> {
  const severalSets = new Set(outcomes.map(({ set }) => set)).size > 1;
  const totals = severalSets ? outcomes.map((outcome) => ({ ...outcome, set: 'all' })) : [];
  const groups = groupBy([...outcomes, ...totals], titleOf);
  return Object.fromEntries([...groups].map(([title, group]) => [title, rowOf(group)]));
}

export function printTables(outcomes: Outcome[]): void {
  console.table(tableOf(outcomes, accuracyOf));
  console.log('Verdicts that were right, by their word of confidence:');
  console.table(tableOf(outcomes, calibrationOf));
}

/** Prints the cases as they were recorded: those that were missed, or all. */
export function printCases(outcomes: Outcome[], all: boolean): void {
  for (const { set, condition, id, grade, knowsMechanism, said } of outcomes) {
    const isBest = grade === 'explained' || grade === 'quiet' || (grade === 'located' && !knowsMechanism);
    if (!condition && (all || !isBest)) console.log(`${set}/${id}`.padEnd(52), grade.padEnd(13), said);
  }
}
