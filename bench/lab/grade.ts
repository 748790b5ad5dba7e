import type { Case } from './case';

export const GRADES = ['explained', 'located', 'inconclusive', 'wrong', 'quiet', 'false alarm'] as const;

export type Grade = (typeof GRADES)[number];

/** The part of a diagnosis that is graded. */
export interface Answer {
  verdict: string | null;
  headline: string | null;
  suspects: { name: string; labels: Record<string, string>; reason: { en: string } }[];
}

/** These labels say where a suspect is, and are shared with its innocent neighbours. */
const SCOPE_LABELS = ['cluster', 'namespace', 'team'];

/** Grades the first suspect: whether it is the culprit, and whether the headline or its reason gives the mechanism. */
export function grade({ names, words }: Pick<Case, 'names' | 'words'>, { verdict, headline, suspects }: Answer): Grade {
  const [first] = suspects;
  const healthy = names.length === 0;
  if (verdict !== 'root_cause' || !first) return healthy ? 'quiet' : 'inconclusive';
  if (healthy) return 'false alarm';

  const ownLabels = Object.entries(first.labels).filter(([label]) => !SCOPE_LABELS.includes(label));
  const called = [first.name, ...first.name.split(/[\s()]+/), ...ownLabels.map(([, value]) => value)];
  if (!names.some((name) => called.some((each) => each.toLowerCase() === name.toLowerCase()))) return 'wrong';
  return words && new RegExp(words, 'is').test(`${headline} ${first.reason.en}`) ? 'explained' : 'located';
}

/** One line that counts each grade. */
export const tally = (grades: Grade[]): string =>
  GRADES.map((name) => `${grades.filter((each) => each === name).length} ${name}`).join(', ');
