import type { Situation, SituationRoles } from '@inquest/analysis';
import type { Labels } from '@inquest/contracts';
import type { Grid } from '../../grid';
import { writeMatcher } from '../../promql/narrow';
import { duration, equalsOrLacks, selector } from '../../promql/selector';
import type { Selector } from '../../promql/syntax';
import type { Source } from '../../source';

export interface Clues {
  source: Source;
  grid: Grid;
  /** Those of the alert's labels that its series may have, under the source's names. */
  labels: Labels;
  /** The part of the expression by which the situation was recognised. Without a rule there is none. */
  read?: Selector;
}

export type Queries<Kind extends Situation> = Partial<Record<SituationRoles[Kind], string>>;

/** How to tell one kind of trouble, and what to read about it. */
export interface Recipe<Kind extends Situation = Situation> {
  kind: Kind;
  reads(selector: Selector): boolean;
  /** Tried on the alert's name only when its expression cannot be found. The data must still bear it out. */
  hint: RegExp;
  /** A hint counts only for an alert with one of these labels, which say where to look. */
  pointers: RegExp;
  /** In seconds, where the diagnosis's own period is too short. */
  lookBack?: number;
  queries(clues: Clues): Queries<Kind> | Promise<Queries<Kind>>;
}

/** The cluster, and the alert's values for these labels. */
export function about({ source, labels }: Clues, ...names: string[]): string[] {
  return [...source.scope, ...names.flatMap((name) => (labels[name] ? [equalsOrLacks(name, labels[name])] : []))];
}

/** The expression's own matchers, or only those on these labels. */
export function asWritten({ read }: Clues, ...names: string[]): string[] {
  return (read?.matchers ?? []).filter(({ label }) => !names.length || names.includes(label)).map(writeMatcher);
}

/** The first of the metrics that exists, for each set of labels. */
export const anyOf = (metrics: string[], matchers: string[]): string =>
  metrics.map((metric) => selector(metric, matchers)).join(' or ');

export const rateOfAny = (metrics: string[], matchers: string[], { window }: Grid): string =>
  metrics.map((metric) => `rate(${selector(metric, matchers)}[${duration(window)}])`).join(' or ');
