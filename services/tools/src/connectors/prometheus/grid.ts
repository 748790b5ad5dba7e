import type { PrometheusApi, Range } from './api';
import { duration, justUnder, matchersOf, selector } from './promql/selector';

/** When to evaluate, in seconds, fitted to the data that is there. */
export interface Grid extends Range {
  /** Between two samples of a series. */
  interval: number;
  /** For `rate()`. */
  window: number;
}

export interface Period {
  from: number;
  noticedAt: number;
  to: number;
}

/** The samples of one metric, as far as a few of its series show. */
export interface Sampling {
  first: number;
  last: number;
  interval: number;
}

/** Enough for a baseline and a chart. The cost of a range query grows with it. */
const POINTS = 80;
/** A baseline wants this many samples, so data that is sampled slowly is read from further back. */
const BASELINE_SAMPLES = 30;
/** A rate needs two samples, and one scrape may be late. */
const SAMPLES_PER_WINDOW = 3;
/** A shorter window holds too few requests for a quantile. */
const SHORTEST_WINDOW = 5;
/** The default of Prometheus, for data that shows no interval. */
const USUAL_INTERVAL = 60;
const PROBE_POINTS = 60;

export function gridOf({ from, noticedAt, to }: Period, sampling: Sampling | null): Grid {
  const { first, last, interval } = sampling ?? { first: from, last: to, interval: USUAL_INTERVAL };
  const began = first > from + 2 * Math.max(interval, (to - from) / PROBE_POINTS);
  const earliest = began ? first : Math.min(from, noticedAt - BASELINE_SAMPLES * interval);
  // Where the data has ended, the points fall on its samples, and so do not show each change up to a step late.
  const latest = to - last > 2 * interval ? Math.ceil(last) : to;
  const step = Math.ceil((latest - earliest) / POINTS / interval || 1) * interval;
  const window = Math.max(SHORTEST_WINDOW, SAMPLES_PER_WINDOW * interval, step + interval);
  return { start: latest - Math.floor((latest - earliest) / step) * step, end: latest, step, interval, window };
}

/** The same grid, reaching further back with no more points than a chart can show. */
export function stretched(grid: Grid, seconds: number): Grid {
  const step = Math.max(grid.step, Math.ceil(seconds / (3 * POINTS) / grid.interval) * grid.interval);
  const start = grid.end - Math.ceil(Math.max(seconds, grid.end - grid.start) / step) * step;
  return { ...grid, start, step, window: Math.max(grid.window, step + grid.interval) };
}

function intervalOf(times: number[]): number | undefined {
  const gaps = times.slice(1).map((time, index) => (time - times[index]!) / 1000);
  const middle = gaps.sort((a, b) => a - b)[(gaps.length - 1) >> 1];
  return middle === undefined ? undefined : Math.max(1, Math.round(middle));
}

/**
 * No API gives the scrape interval on every server, so it is measured, on the first of the metrics. The others help to
 * tell when the data begins and ends. Null if the first has no samples in the period.
 */
export async function measureSampling(
  api: PrometheusApi,
  { from, to }: Period,
  metrics: string[],
  matchers: string[],
): Promise<Sampling | null> {
  const [metric, span] = [metrics[0]!, duration(to - from)];
  const step = Math.ceil((to - from) / PROBE_POINTS) || 1;
  const present = `count(last_over_time(${selector(metrics, matchers)}[${justUnder(step)}]))`;
  const [[presence], longest] = await Promise.all([
    api.range(present, { start: to - PROBE_POINTS * step, end: to, step }),
    api.instant(`topk by (job) (1, count_over_time(${selector(metric, matchers)}[${span}]))`, to),
  ]);
  // Jobs differ, and a window must suit most of them. One with a single sample shows no interval.
  const jobs = longest.filter(({ values }) => values[0]! > 1).sort((a, b) => a.values[0]! - b.values[0]!);
  const typical = jobs[jobs.length >> 2];
  if (!typical) return null;
  const [raw] = await api.instant(`${selector(metric, matchersOf(typical.labels))}[${span}]`, to);
  if (!raw) return null;
  const interval = intervalOf(raw.times) ?? USUAL_INTERVAL;
  // One series gives exact times, but others may have begun before it or outlived it.
  const [first, last] = [raw.times[0]! / 1000, raw.times.at(-1)! / 1000];
  const outlived = (presence?.times.at(-1) ?? 0) / 1000 - last;
  return {
    first: Math.min(first, (presence?.times[0] ?? Infinity) / 1000),
    last: outlived < step ? last : last + Math.max(1, Math.floor(outlived / interval)) * interval,
    interval,
  };
}
