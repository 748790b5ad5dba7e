import { firstSample, itemAt, lastSample } from '@inquest/analysis';
import type { PrometheusApi, Range } from './api';
import { duration, justUnder, matchersOf, selector } from './promql/selector';

/** When to evaluate, in seconds, and the range for `rate()`. */
export interface Stretch extends Range {
  window: number;
}

/** When to evaluate, fitted to the data that is there. Its own step is that of the history. */
export interface Grid extends Stretch {
  /** Between two samples of a series. */
  interval: number;
  /** The last minutes, in finer steps. A fault is often under a minute old. */
  recent?: Stretch;
}

export interface Period {
  from: number;
  noticedAt: number;
  to: number;
  /** No query may look past this time. */
  until?: number;
}

/** The samples of one metric, as far as a few of its series show. */
export interface Sampling {
  first: number;
  last: number;
  interval: number;
}

/** Enough for a baseline. The cost of a range query grows with it. */
const POINTS = 60;
/** In seconds: how long before the trouble was noticed the fine steps begin, and how many there may be. */
const RECENT = 600;
const RECENT_POINTS = 180;
/** A history of fewer points than this is not worth a request of its own. */
const FEWEST_POINTS = 10;
/** A baseline wants this many samples, so data that is sampled slowly is read from further back. */
const BASELINE_SAMPLES = 30;
/** In seconds: far enough back to show the last run of an hourly job, which is then known for a habit. */
const HOURLY = 72 * 60;
/** A rate needs two samples, and one scrape may be late. */
export const SAMPLES_PER_WINDOW = 3;
/** A shorter window holds too few requests for a quantile. */
const SHORTEST_WINDOW = 5;
/** The default of Prometheus, for data that shows no interval. */
const USUAL_INTERVAL = 60;
const PROBE_POINTS = 60;

export function gridOf({ from, noticedAt, to, until = Infinity }: Period, sampling: Sampling | null): Grid {
  const { first, last, interval } = sampling ?? { first: from, last: to, interval: USUAL_INTERVAL };
  const began = first > from + 2 * Math.max(interval, (to - from) / PROBE_POINTS);
  const earliest = began ? first : Math.min(from, noticedAt - BASELINE_SAMPLES * interval, noticedAt - HOURLY);
  // Where the data has ended, the points fall on its samples, and so do not show each change up to a step late.
  const latest = to - last > 2 * interval ? last : to;
  const stepFor = (seconds: number, points: number): number => Math.ceil(seconds / points / interval || 1) * interval;
  const recentFrom = Math.max(earliest, Math.min(noticedAt, latest) - RECENT);
  const fineStep = stepFor(latest - recentFrom, RECENT_POINTS);
  // Points lie on multiples of their step, so that two diagnoses ask for the same ones. The last takes in the newest sample.
  const end = Math.min(Math.ceil(latest / interval) * interval, until);
  const stretch = (start: number, step: number): Stretch => ({
    start: Math.min(end, Math.ceil(start / step) * step),
    end,
    step,
    window: Math.max(SHORTEST_WINDOW, SAMPLES_PER_WINDOW * interval, step + interval),
  });
  const endingOnTime = (start: number): Stretch => ({
    ...stretch(start, fineStep),
    start: end - Math.floor((end - start) / fineStep) * fineStep,
  });
  const step = stepFor(latest - earliest, POINTS);
  if (step <= fineStep || recentFrom - earliest < FEWEST_POINTS * step) return { ...endingOnTime(earliest), interval };
  return { ...stretch(earliest, step), interval, recent: endingOnTime(recentFrom) };
}

/** The history and then the last minutes, or only one stretch where one step serves both. */
export function stretchesOf({ start, end, step, window, recent }: Grid): Stretch[] {
  if (!recent) return [{ start, end, step, window }];
  return [{ start, end: start + Math.floor((recent.start - 1 - start) / step) * step, step, window }, recent];
}

export const pointsOf = (grid: Grid): number =>
  stretchesOf(grid).reduce((points, { start, end, step }) => points + (end - start) / step + 1, 0);

/** The same grid, reaching further back with no more points than a chart can show. */
export function stretched(grid: Grid, seconds: number): Grid {
  const step = Math.max(grid.step, Math.ceil(seconds / (4 * POINTS) / grid.interval) * grid.interval);
  const start = grid.end - Math.ceil(Math.max(seconds, grid.end - grid.start) / step) * step;
  return { ...grid, start, step, window: Math.max(grid.window, step + grid.interval) };
}

function intervalOf(times: number[]): number | undefined {
  const gaps = times.slice(1).map((time, index) => (time - itemAt(times, index)) / 1000);
  const middle = gaps.sort((a, b) => a - b)[(gaps.length - 1) >> 1];
  return middle === undefined ? undefined : Math.max(1, Math.round(middle));
}

/**
 * No API gives the scrape interval on every server, so it is measured, on the first of the metrics. The others help to
 * tell when the data begins and ends. Null if the first has no samples in the period.
 */
export async function measureSampling(
  api: PrometheusApi,
  period: Period,
  metrics: string[],
  matchers: string[],
): Promise<Sampling | null> {
  const { start: from, end: to } = api.rounded({ start: period.from, end: period.to });
  const metric = itemAt(metrics, 0);
  const span = duration(to - from);
  const step = Math.ceil((to - from) / PROBE_POINTS) || 1;
  const latest = metrics.map((name) => `last_over_time(${selector(name, matchers)}[${justUnder(step)}])`);
  const present = `count(${latest.join(' or ')})`;
  const [[presence], longest] = await Promise.all([
    api.range(present, { start: to - PROBE_POINTS * step, end: to, step }),
    api.instant(`topk by (job) (1, count_over_time(${selector(metric, matchers)}[${span}]))`, to),
  ]);
  // Jobs differ, and a window must suit most of them. One with a single sample shows no interval.
  const jobs = longest
    .filter(({ values }) => firstSample(values) > 1)
    .sort((a, b) => firstSample(a.values) - firstSample(b.values));
  const typical = jobs[jobs.length >> 2];
  if (!typical) return null;
  const [raw] = await api.instant(`${selector(metric, matchersOf(typical.labels))}[${span}]`, to);
  if (!raw) return null;
  const interval = intervalOf(raw.times) ?? USUAL_INTERVAL;
  // One series gives exact times, but others may have begun before it or outlived it.
  const first = firstSample(raw.times) / 1000;
  const last = lastSample(raw.times) / 1000;
  const outlived = (presence?.times.at(-1) ?? 0) / 1000 - last;
  return {
    first: Math.min(first, (presence?.times[0] ?? Infinity) / 1000),
    last: outlived < step ? last : last + Math.max(1, Math.floor(outlived / interval)) * interval,
    interval,
  };
}
