import type { Entity, Labels } from '@inquest/contracts';
import { noisy, type Curve, type Recording } from '@inquest/testing';

/** In seconds from the alert: when every fault begins. */
const ONSET = -150;

/** Writes some series into a recording, under these labels. */
export type Series = (recording: Recording, labels: Labels) => void;

/** One fault, as stock exporters show it. */
export interface Case {
  name: string;
  series: Series[];
  /** The rule that fires. */
  alert: string;
  /** The first suspect. Without `cause`, only the entity is checked. */
  blames: { name: string; kind?: Entity['kind']; cause?: string };
}

/** A level that changes at the onset. null is no sample. */
const curve =
  (before: number | null, after: Curve | null): Curve =>
  (second) =>
    second <= ONSET ? before : typeof after === 'function' ? after(second) : after;

/** From a level, by so much each second since the onset. */
export const climbing = (from: number, slope: number) => (second: number) => from + slope * (second - ONSET);

export const gauge =
  (name: string, own: Labels, before: number | null, after: Curve | null = before): Series =>
  (recording, labels) =>
    recording.gauge(name, { ...labels, ...own }, curve(before, after));

/** The levels are rates for each second. */
export const counter =
  (name: string, own: Labels, before: number | null, after: Curve | null = before): Series =>
  (recording, labels) =>
    recording.counter(name, { ...labels, ...own }, noisy(curve(before, after), name + JSON.stringify(own), 0.03));

export const all =
  (...series: Series[]): Series =>
  (recording, labels) =>
    series.forEach((write) => write(recording, labels));

export const labelled =
  (own: Labels, ...series: Series[]): Series =>
  (recording, labels) =>
    all(...series)(recording, { ...labels, ...own });

/** A scrape target that stays up, and what it reports. */
export const target = (job: string, instance: string, ...series: Series[]): Series =>
  labelled({ job, instance }, gauge('up', {}, 1), ...series);

/** The count and sum of 30 requests a second, which take 20 ms and then `after` seconds. */
export const timed = (name: string, own: Labels, after = 0.02, unit = 1): Series =>
  all(counter(`${name}_count`, own, 30), counter(`${name}_sum`, own, 30 * 0.02 * unit, 30 * after * unit));

/** 30 requests a second, of which this share gets the bad labels after the onset. */
export const outcomes = (name: string, good: Labels, bad: Labels, share: number): Series =>
  all(counter(name, good, 30, 30 * (1 - share)), counter(name, bad, 0.01, Math.max(0.01, 30 * share)));

const DURATION = 'http_request_duration_seconds';
const RESPONSES = 'http_requests_total';

export const SLOW = `sum by (cluster, job) (rate(${DURATION}_sum{job="store-front"}[1m])) / sum by (cluster, job) (rate(${DURATION}_count{job="store-front"}[1m])) > 0.2`;

/** The rule for a share of failed requests. */
export const failureRule = (metric: string, by: string, whose: string, failed: string): string =>
  `sum by (cluster, ${by}) (rate(${metric}{${whose},${failed}}[1m])) / sum by (cluster, ${by}) (rate(${metric}{${whose}}[1m])) > 0.05`;

export const FAILING = failureRule(RESPONSES, 'job', 'job="store-front"', 'code=~"5.."');

/** The service that is alerted on, which turns slow, with more of its own series. */
export const slowService = (...series: Series[]): Series =>
  target('store-front', 'app-1:8000', timed(DURATION, { code: '200' }, 0.9), ...series);

export const failingService = (...series: Series[]): Series =>
  target('store-front', 'app-1:8000', outcomes(RESPONSES, { code: '200' }, { code: '500' }, 0.4), ...series);

/** The service turns slow, and the only sign of why is in these series of another entity. */
export const slowBecause = (name: string, cause: string, series: Series, how = cause): Case => ({
  name: how,
  series: [slowService(), series],
  alert: SLOW,
  blames: { name, cause },
});

export const failingBecause = (name: string, cause: string, series: Series, how = cause): Case => ({
  name: how,
  series: [failingService(), series],
  alert: FAILING,
  blames: { name, cause },
});

/** The service turns slow, for a reason that its own series show. */
export const slowItself = (cause: string, series: Series[], how = cause): Case => ({
  name: how,
  series: [slowService(...series)],
  alert: SLOW,
  blames: { name: 'store-front', cause },
});
