import type { CallSpec, SignalSpec } from './technology';

// These functions build the queries that most signals use. `matchers` is PromQL, such as `state="active"`.

const series = (metric: string, matchers: string): string => `${metric}{${matchers && `${matchers},`}$where}`;

export const sum = (metric: string, matchers = ''): string => `sum by ($by) (${series(metric, matchers)})`;
export const max = (metric: string, matchers = ''): string => `max by ($by) (${series(metric, matchers)})`;
export const min = (metric: string, matchers = ''): string => `min by ($by) (${series(metric, matchers)})`;

/** Gives a counter's rate per second. */
export const rate = (metric: string, matchers = ''): string =>
  `sum by ($by) (rate(${series(metric, matchers)}[$window]))`;

/** Uses the first query that has a series. It helps when versions of an exporter name a metric differently. */
export const firstOf = (...queries: string[]): string => `(${queries.join(' or ')})`;

export interface RequestMetrics {
  /** A counter of requests. */
  count: string;
  /** A counter of their total time, where there is one. */
  time?: string;
  /** How many of that counter's units make a second. The default is 1. */
  perSecond?: number;
  /** Matchers for the failed requests. A request that fits any one of them has failed. */
  failed?: string[];
  /** Matchers that all three signals carry. */
  only?: string;
  calls?: CallSpec;
}

/** Makes the signals for the rate, error ratio and latency of one kind of request. Their ids start with `id`. */
export function requestSignals(id: string, metrics: RequestMetrics): Record<string, SignalSpec> {
  const { count, time, perSecond = 1, failed = [], only = '', calls } = metrics;
  const per = `${id}Requests`;
  const signals: Record<string, SignalSpec> = {
    [per]: {
      query: rate(count, only),
      role: 'requests',
      unit: 'per_second',
      name: { en: 'traffic', zh: '请求量' },
      calls,
    },
  };
  if (failed.length) {
    const ways = failed.map((matcher) => `rate(${series(count, [only, matcher].filter(Boolean).join(','))}[$window])`);
    const query = `sum by ($by) (${ways.join(' or ')})`;
    signals[`${id}Errors`] = { query, per, role: 'errors', unit: 'ratio', name: { en: 'errors', zh: '错误' }, calls };
  }
  if (time) {
    const query = rate(time, only) + (perSecond === 1 ? '' : ` / ${perSecond}`);
    const name = { en: 'mean latency', zh: '平均延迟' };
    signals[`${id}Latency`] = { query, per, role: 'latency', unit: 'seconds', name, calls };
  }
  if (time?.endsWith('_sum')) {
    const buckets = `sum by (le,$by) (rate(${series(time.replace(/sum$/, 'bucket'), only)}[$window]))`;
    const query = `histogram_quantile(0.95, ${buckets})${perSecond === 1 ? '' : ` / ${perSecond}`}`;
    const name = { en: 'p95 latency', zh: 'p95 延迟' };
    signals[`${id}Tail`] = { query, quantile: 0.95, role: 'latency', unit: 'seconds', name, calls };
  }
  return signals;
}

/** The two counters of a histogram, a summary or a timer. */
export const timer = (name: string): Pick<RequestMetrics, 'count' | 'time'> => ({
  count: `${name}_count`,
  time: `${name}_sum`,
});

/** The metrics that a signal's query names. */
export const metricsIn = (query: string): string[] => [...new Set(query.match(/[a-zA-Z_:][\w:]*(?=\{)/g))];

/**
 * Adds up the rates of several counters. Each gets an extra label, because `or` drops a series whose labels it has
 * already seen.
 */
export function rateOfAll(metrics: string[], matchers = ''): string {
  const tagged = metrics.map(
    (metric, index) => `label_replace(rate(${series(metric, matchers)}[$window]), "part", "${index}", "", "")`,
  );
  return `sum by ($by) (${tagged.join(' or ')})`;
}
