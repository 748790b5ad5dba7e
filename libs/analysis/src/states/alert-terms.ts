import type { Unit } from '@inquest/contracts';
import { best, itemAt } from '../collections';
import { stepOf } from '../metrics/signals';
import { median } from '../statistics';
import type { AlertTimes } from '../symptom/trouble';
import type { MetricSeries } from '../series';
import { shorten, tidy } from '../wording';
import { amount, compound, moment, type Worded } from '../words/phrase';
import { say } from './words/alert';
import { lastSample, matching, type Streak, streakNear, slopeOf, valueAt } from '../curves';
import type { Fact } from '../causes/fact';

import type { Comparison, AlertContext, AlertTerm } from '../alert-context';

const COMPARISONS: Record<Comparison, { name: Worded; holds(value: number, bound: number): boolean }> = {
  '>': { holds: (a, b) => a > b, name: say('term.above') },
  '>=': { holds: (a, b) => a >= b, name: say('term.at_least') },
  '<': { holds: (a, b) => a < b, name: say('term.below') },
  '<=': { holds: (a, b) => a <= b, name: say('term.at_most') },
  '==': { holds: (a, b) => a === b, name: say('term.equal') },
  '!=': { holds: (a, b) => a !== b, name: say('term.different') },
};
/** Over the later half of its streak, a value must move by this share of itself to have a trend. */
const TREND = 0.1;
const LONGEST_QUOTE = 400;
const LONGEST_SUBJECT = 70;
/** These tell series apart for a machine, and not for a reader. */
const UNREADABLE = /^(uid|id|endpoint|metrics_path|container_id|image_id)$/;

const REPORTER = /^(job|instance|service)$/;

function unitOf({ expression, expanded = expression, threshold }: AlertTerm): Unit {
  const bare = expanded.replace(/"(?:[^"\\]|\\.)*"|\[[^\]]*\]|,[\d\s*.]+(?=\))/g, '');
  if (/\b100\s*\*|\*\s*100\b/.test(bare) && bare.includes('/')) return 'percent';
  if (/_sum\b.*\/.*_count\b|histogram_quantile/s.test(bare)) return /_seconds/.test(bare) ? 'seconds' : 'none';
  if (/\/\s*[^\d\s]/.test(bare)) return typeof threshold === 'number' && Math.abs(threshold) <= 1 ? 'ratio' : 'none';
  if (/[*/]|\b(count|changes|resets|absent)\w*\s*(by|without|\()/.test(bare)) return 'none';
  if (/[_:]ratio(?![a-z])/.test(bare) && typeof threshold === 'number' && Math.abs(threshold) <= 1) return 'ratio';
  if (/\bi?rate\(/.test(bare)) return /_bytes/.test(bare) ? 'bytes_per_second' : 'per_second';
  return /_bytes\b/.test(bare) ? 'bytes' : /_seconds\b|-\s*time\(\)/.test(bare) ? 'seconds' : 'none';
}

interface Crossing {
  series: MetricSeries;
  streak: Streak;
  /** The threshold at the end of the streak. */
  bound: number | undefined;
}

function boundOf({ threshold, bounds }: AlertTerm, series: MetricSeries): (time: number) => number | undefined {
  const [other] = matching(bounds, series.labels, ...Object.keys(series.labels));
  return (time) => (typeof threshold === 'number' ? threshold : other && valueAt(other, time));
}

function conditionOf(term: AlertTerm, series: MetricSeries): (value: number, time: number) => boolean {
  const boundAt = boundOf(term, series);
  return (value, time) => {
    const bound = boundAt(time);
    return !term.operator || (bound !== undefined && COMPARISONS[term.operator].holds(value, bound));
  };
}

function crossingOf(term: AlertTerm, series: MetricSeries, time: number): Crossing[] {
  const streak = streakNear(series, time, conditionOf(term, series));
  return streak ? [{ series, streak, bound: boundOf(term, series)(streak.until) }] : [];
}

function trendOf({ series: { times, values }, streak }: Crossing, unit: Unit): Worded {
  const now = amount(lastSample(values), unit);
  if (streak.last < times.length - 1) return say('alert.ended', { until: moment(streak.until), now });
  const from = (streak.first + streak.last) >> 1;
  const slope = slopeOf({ times: times.slice(from), values: values.slice(from) });
  const change = (slope * (streak.until - itemAt(times, from))) / 1000;
  if (Math.abs(change) <= TREND * Math.abs(itemAt(values, streak.last))) return say('alert.steady', { now });
  return say(change > 0 ? 'alert.rising' : 'alert.falling', { now });
}

const quoted = (expression: string): string => shorten(expression.replace(/\s+/g, ' '), LONGEST_QUOTE);

function gistOf(expression: string, metric: string): Worded {
  const share = /^histogram_quantile\( ?([\d.]+)/.exec(expression)?.[1];
  if (share && metric) {
    return say('term.percentile', { percentile: tidy(100 * Number(share)), histogram: metric.replace(/_bucket$/, '') });
  }
  return say(metric ? 'term.on_metric' : 'term.unnamed', { metric });
}

/** The finding carries the whole query, so its sentence needs only enough to tell this term from the others. */
function wordsFor({ expression, expanded }: AlertTerm, { name }: MetricSeries): { what: Worded; definition?: Worded } {
  const outline = quoted(expression.replace(/(?<=[\w:])\{(?:"(?:[^"\\]|\\.)*"|[^"}])*\}/g, ''));
  const what = outline.length <= LONGEST_SUBJECT ? say('term.quoted', { expression: outline }) : gistOf(outline, name);
  return { what, definition: expanded ? say('term.expanded', { expression: quoted(expanded) }) : undefined };
}

function crossedFact(term: AlertTerm, crossing: Crossing, others: number, coveredFrom: number): Fact {
  const { series, streak, bound } = crossing;
  const unit = unitOf(term);
  const pairs = Object.entries(series.labels).filter(
    ([label]) => !UNREADABLE.test(label) && !(series.name.startsWith('kube_') && REPORTER.test(label)),
  );
  const labels = pairs.map((pair) => pair.join('=')).join(', ');
  const relation = term.operator && COMPARISONS[term.operator].name;
  const value = bound === undefined ? undefined : amount(bound, unit);
  const limit =
    typeof term.threshold === 'string'
      ? say('term.computed_limit', { expression: quoted(term.threshold), value })
      : value;
  const isOlder = streak.first === 0 && streak.since <= coveredFrom;
  const { what, definition } = wordsFor(term, series);
  const holds = conditionOf(term, series);
  const calm = series.values.slice(0, streak.first).filter((value, index) => !holds(value, series.times[index] ?? 0));
  const normal = calm.length ? median(calm) : undefined;
  const text = compound(
    say(isOlder ? 'alert.crossed_earlier' : 'alert.crossed', {
      what,
      state: say(relation ? 'term.compared' : 'term.held', { relation, limit }),
      since: moment(streak.since),
      series: labels && say('term.series', { labels }),
    }),
    normal !== undefined && say('alert.usual', { usual: amount(normal, unit) }),
    relation && trendOf(crossing, unit),
    others > 0 && say('alert.more_series', { count: others }),
    definition,
  );
  const now = series.values[streak.last];
  return { kind: 'alert', text, series, since: isOlder ? null : streak.since, unit, threshold: bound, normal, now };
}

function unmetFact(term: AlertTerm): Fact[] {
  const {
    series: [series],
    operator,
    threshold,
  } = term;
  if (!series || !operator) return [];
  const unit = unitOf(term);
  const limit = typeof threshold === 'number' ? amount(threshold, unit) : quoted(threshold ?? '');
  const { what, definition } = wordsFor(term, series);
  const now = lastSample(series.values);
  const outcome = say('alert.unmet', { what, relation: COMPARISONS[operator].name, limit, now: amount(now, unit) });
  const text = compound(outcome, definition);
  return [{ kind: 'alert', text, series, unit, now, ...(typeof threshold === 'number' && { threshold }) }];
}

/** What the alert's own expression shows. */
export interface TermsSummary extends AlertTimes {
  facts: Fact[];
  /** When its condition last held. */
  at: number | null;
}

const MILLISECONDS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

function rangeOf({ expression, expanded = expression }: AlertTerm): number {
  const ranges = [...expanded.matchAll(/\[(\d+)([smhd])/g)];
  return Math.max(0, ...ranges.map(([, count, unit = '']) => Number(count) * (MILLISECONDS[unit] ?? 0)));
}

function streaksOf(term: AlertTerm): TermsSummary['streaks'] {
  return term.series.flatMap((series) => {
    const holds = conditionOf(term, series);
    return series.times.flatMap((time, index) =>
      holds(series.values[index] ?? NaN, time) ? [{ since: time, until: series.times[index + 1] ?? time }] : [],
    );
  });
}

/** Which of the alert's conditions held, on which series, since when, and where it is heading. */
export function explainTerms(
  { terms, coveredFrom = Infinity }: Pick<AlertContext, 'terms' | 'coveredFrom'>,
  noticedAt: number,
): TermsSummary {
  const crossed = terms.map((term) => {
    const crossings = term.series.flatMap((series) => crossingOf(term, series, noticedAt));
    const distance = ({ streak }: Crossing): number => Math.max(0, streak.since - noticedAt, noticedAt - streak.until);
    const nearest = best(crossings, (crossing) => -distance(crossing));
    if (!nearest) return undefined;
    const firing = crossings.filter((crossing) => distance(crossing) <= distance(nearest));
    const worst = best(firing, ({ series, streak, bound = 0 }) => Math.abs(itemAt(series.values, streak.last) - bound));

    return worst && { fact: crossedFact(term, worst, firing.length - 1, coveredFrom), until: worst.streak.until, term };
  });
  const all = crossed.filter((one) => one !== undefined);
  // An equality that held all along beside other conditions, such as `readonly == 0`, only says which series count.
  const telling = all.filter(({ term, fact }) => term.operator !== '==' || fact.normal !== undefined);
  const held = telling.length ? telling : all;
  const onsets = held.flatMap(({ fact }) => fact.since ?? []);
  // Conditions after `and` only choose series, and seldom compare as the first does.
  const leading = terms.filter(({ operator }) => operator === terms[0]?.operator);
  return {
    compared: leading.some(({ operator, series }) => operator && series.length),
    streaks: leading.flatMap(streaksOf).sort((a, b) => a.since - b.since),
    range: Math.min(...leading.map(rangeOf), Infinity),
    step: stepOf(leading[0]?.series[0]?.times ?? []),
    facts: [
      ...held.map(({ fact }) => fact),
      ...terms.flatMap((term, index) => (crossed[index] ? [] : unmetFact(term))),
    ],
    onset: onsets.length ? Math.min(...onsets) : null,
    at: held.length ? Math.max(noticedAt, Math.min(...held.map(({ until }) => until))) : null,
  };
}
