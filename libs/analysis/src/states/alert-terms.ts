import type { LocalText, Unit } from '@inquest/contracts';
import { best } from '../collections';
import { stepOf } from '../metrics/signals';
import { median } from '../statistics';
import type { MetricSeries } from '../telemetry';
import { formatValue } from '../units';
import { clock, sentences, shorten, tidy } from '../wording';
import { matching, type Run, runNear, slopeOf, valueAt } from './curves';
import type { Fact } from '../causes/fact';

import type { Comparison, Page, TermReading } from './page';

const COMPARISONS: Record<Comparison, LocalText & { holds(value: number, bound: number): boolean }> = {
  '>': { holds: (a, b) => a > b, en: 'above', zh: '高于' },
  '>=': { holds: (a, b) => a >= b, en: 'at or above', zh: '不低于' },
  '<': { holds: (a, b) => a < b, en: 'below', zh: '低于' },
  '<=': { holds: (a, b) => a <= b, en: 'at or below', zh: '不高于' },
  '==': { holds: (a, b) => a === b, en: 'equal to', zh: '等于' },
  '!=': { holds: (a, b) => a !== b, en: 'different from', zh: '不等于' },
};
/** Over the later half of its run, a value must move by this share of itself to have a trend. */
const TREND = 0.1;
const LONGEST_QUOTE = 400;
const LONGEST_SUBJECT = 70;
/** These tell series apart for a machine, and not for a reader. */
const UNREADABLE = /^(uid|id|endpoint|metrics_path|container_id|image_id)$/;

const REPORTER = /^(job|instance|service)$/;

function unitOf({ expression, expanded = expression, threshold }: TermReading): Unit {
  const bare = expanded.replace(/"(?:[^"\\]|\\.)*"|\[[^\]]*\]|,[\d\s*.]+(?=\))/g, '');
  if (/\b100\s*\*|\*\s*100\b/.test(bare) && bare.includes('/')) return 'percent';
  if (/_sum\b.*\/.*_count\b|histogram_quantile/s.test(bare)) return /_seconds/.test(bare) ? 'seconds' : 'none';
  if (/\/\s*[^\d\s]/.test(bare)) return typeof threshold === 'number' && Math.abs(threshold) <= 1 ? 'ratio' : 'none';
  if (/[*/]|\b(count|changes|resets|absent)\w*\s*(by|without|\()/.test(bare)) return 'none';
  if (/\bi?rate\(/.test(bare)) return /_bytes/.test(bare) ? 'bytes_per_second' : 'per_second';
  return /_bytes\b/.test(bare) ? 'bytes' : /_seconds\b|-\s*time\(\)/.test(bare) ? 'seconds' : 'none';
}

interface Crossing {
  series: MetricSeries;
  run: Run;
  /** The threshold at the end of the run. */
  bound: number | undefined;
}

function boundOf({ threshold, bounds }: TermReading, series: MetricSeries): (time: number) => number | undefined {
  const [other] = matching(bounds, series.labels, ...Object.keys(series.labels));
  return (time) => (typeof threshold === 'number' ? threshold : other && valueAt(other, time));
}

function conditionOf(term: TermReading, series: MetricSeries): (value: number, time: number) => boolean {
  const boundAt = boundOf(term, series);
  return (value, time) => {
    const bound = boundAt(time);
    return !term.operator || (bound !== undefined && COMPARISONS[term.operator].holds(value, bound));
  };
}

function crossingOf(term: TermReading, series: MetricSeries, time: number): Crossing[] {
  const run = runNear(series, time, conditionOf(term, series));
  return run ? [{ series, run, bound: boundOf(term, series)(run.until) }] : [];
}

function trendOf({ series: { times, values }, run }: Crossing, unit: Unit): LocalText {
  const [now, last] = [formatValue(values[run.last]!, unit), formatValue(values.at(-1)!, unit)];
  if (run.last < times.length - 1) {
    const until = clock(run.until);
    return { en: `That lasted until ${until}, and it is now ${last}.`, zh: `该状态持续到 ${until}，目前为 ${last}。` };
  }
  const from = (run.first + run.last) >> 1;
  const slope = slopeOf({ times: times.slice(from), values: values.slice(from) });
  const change = (slope * (run.until - times[from]!)) / 1000;
  if (Math.abs(change) <= TREND * Math.abs(values[run.last]!)) {
    return { en: `It is now ${now}, and steady.`, zh: `目前为 ${now}，走势平稳。` };
  }
  return change > 0
    ? { en: `It is now ${now}, and rising.`, zh: `目前为 ${now}，仍在上升。` }
    : { en: `It is now ${now}, and falling.`, zh: `目前为 ${now}，正在下降。` };
}

const quoted = (expression: string): string => shorten(expression.replace(/\s+/g, ' '), LONGEST_QUOTE);

function gistOf(expression: string, metric: string): LocalText {
  const share = /^histogram_quantile\( ?([\d.]+)/.exec(expression)?.[1];
  if (share && metric) {
    const [percentile, histogram] = [`p${tidy(100 * Number(share))}`, metric.replace(/_bucket$/, '')];
    return { en: `The ${percentile} of ${histogram}`, zh: `${histogram} 的 ${percentile} ` };
  }
  return { en: `The alert's expression${metric && ` on ${metric}`}`, zh: `告警中${metric && `关于 ${metric} `}的一项` };
}

/** The finding carries the whole query, so its sentence needs only enough to tell this term from the others. */
function wordsFor(
  { expression, expanded }: TermReading,
  { name }: MetricSeries,
): { what: LocalText; definition?: LocalText } {
  const outline = quoted(expression.replace(/(?<=[\w:])\{(?:"(?:[^"\\]|\\.)*"|[^"}])*\}/g, ''));
  const what = outline.length <= LONGEST_SUBJECT ? { en: outline, zh: `${outline} ` } : gistOf(outline, name);
  if (!expanded) return { what };
  const whole = quoted(expanded);
  return {
    what,
    definition: { en: `With recording rules expanded, that is ${whole}.`, zh: `展开记录规则后为 ${whole}。` },
  };
}

function crossedFact(term: TermReading, crossing: Crossing, others: number, coveredFrom: number): Fact {
  const { series, run, bound } = crossing;
  const unit = unitOf(term);
  const pairs = Object.entries(series.labels).filter(
    ([label]) => !UNREADABLE.test(label) && !(series.name.startsWith('kube_') && REPORTER.test(label)),
  );
  const labels = pairs.map((pair) => pair.join('=')).join(', ');
  const relation = term.operator && COMPARISONS[term.operator];
  const value = formatValue(bound ?? NaN, unit);
  const limit = typeof term.threshold === 'string' ? `${quoted(term.threshold)} (${value})` : value;
  const state = relation
    ? { en: `been ${relation.en} ${limit}`, zh: `${relation.zh} ${limit}` }
    : { en: 'held', zh: '成立' };
  const isOlder = run.first === 0 && run.since <= coveredFrom;
  const [{ what, definition }, since] = [wordsFor(term, series), clock(run.since)];
  const normal = run.first ? median(series.values.slice(0, run.first)) : undefined;
  const usual = formatValue(normal ?? NaN, unit);
  const text = sentences(
    {
      en: `${what.en} has ${state.en} since ${isOlder ? 'before ' : ''}${since}${labels && `, for ${labels}`}.`,
      zh: `${what.zh}自 ${since} ${isOlder ? '之前' : ''}起${state.zh}${labels && `，序列为 ${labels}`}。`,
    },
    normal !== undefined && { en: `Before that it was about ${usual}.`, zh: `此前约为 ${usual}。` },
    relation && trendOf(crossing, unit),
    others > 0 && { en: `The same goes for ${others} more series.`, zh: `另有 ${others} 条序列同样如此。` },
    definition,
  );
  const now = series.values[run.last];
  return { kind: 'alert', text, series, since: isOlder ? null : run.since, unit, threshold: bound, normal, now };
}

function unmetFact(term: TermReading): Fact[] {
  const {
    series: [series],
    operator,
    threshold,
  } = term;
  if (!series || !operator) return [];
  const unit = unitOf(term);
  const limit = typeof threshold === 'number' ? formatValue(threshold, unit) : quoted(threshold ?? '');
  const [{ what, definition }, now] = [wordsFor(term, series), series.values.at(-1)!];
  const outcome = {
    en: `${what.en} was never ${COMPARISONS[operator].en} ${limit} in this period. It is now ${formatValue(now, unit)}.`,
    zh: `${what.zh}在此期间从未${COMPARISONS[operator].zh} ${limit}，目前为 ${formatValue(now, unit)}。`,
  };
  const text = sentences(outcome, definition);
  return [{ kind: 'alert', text, series, unit, now, ...(typeof threshold === 'number' && { threshold }) }];
}

/** What the alert's own expression shows. */
export interface TermsSummary {
  facts: Fact[];
  /** When its condition began to hold, if that is in the data, and when it last held. */
  onset: number | null;
  at: number | null;
  /** Whether there was a series to compare with a threshold, and every time at which the condition held. */
  compared: boolean;
  runs: { since: number; until: number }[];
  /** Its longest range, and the time between its last samples. */
  range: number;
  step: number;
}

const MILLISECONDS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

function rangeOf({ expression, expanded = expression }: TermReading): number {
  const ranges = [...expanded.matchAll(/\[(\d+)([smhd])/g)];
  return Math.max(0, ...ranges.map(([, count, unit = '']) => Number(count) * (MILLISECONDS[unit] ?? 0)));
}

function runsOf(term: TermReading): TermsSummary['runs'] {
  return term.series.flatMap((series) => {
    const holds = conditionOf(term, series);
    return series.times.flatMap((time, index) =>
      holds(series.values[index] ?? NaN, time) ? [{ since: time, until: series.times[index + 1] ?? time }] : [],
    );
  });
}

/** Which of the alert's conditions held, on which series, since when, and where it is heading. */
export function explainTerms(
  { terms, coveredFrom = Infinity }: Pick<Page, 'terms' | 'coveredFrom'>,
  noticedAt: number,
): TermsSummary {
  const crossed = terms.map((term) => {
    const crossings = term.series.flatMap((series) => crossingOf(term, series, noticedAt));
    const distance = ({ run }: Crossing): number => Math.max(0, run.since - noticedAt, noticedAt - run.until);
    const nearest = best(crossings, (crossing) => -distance(crossing));
    const firing = crossings.filter((crossing) => distance(crossing) <= distance(nearest!));
    const worst = best(firing, ({ series, run, bound = 0 }) => Math.abs(series.values[run.last]! - bound));

    return worst && { fact: crossedFact(term, worst, firing.length - 1, coveredFrom), until: worst.run.until, term };
  });
  const all = crossed.filter((one) => one !== undefined);
  // An equality that held all along beside other conditions, such as `readonly == 0`, only says which series count.
  const telling = all.filter(({ term, fact }) => term.operator !== '==' || fact.since !== null);
  const held = telling.length ? telling : all;
  const onsets = held.flatMap(({ fact }) => fact.since ?? []);
  // Conditions after `and` only choose series, and seldom compare as the first does.
  const leading = terms.filter(({ operator }) => operator === terms[0]?.operator);
  return {
    compared: leading.some(({ operator, series }) => operator && series.length),
    runs: leading.flatMap(runsOf).sort((a, b) => a.since - b.since),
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
