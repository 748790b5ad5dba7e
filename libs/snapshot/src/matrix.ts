import { linkOf, type MetricSeries } from '@inquest/analysis';
import { z } from 'zod';
import { optionalLabels } from './fields';
import { checked, parseJsonReplacing, SnapshotError } from './json';

// The file is a Prometheus `query_range` response. A series's extra fields are stored beside its `metric` and `values`.

/** Seconds since the epoch stay below this for three thousand years, and milliseconds passed it in 1973. */
const LATEST_SECONDS = 1e11;
const IN_SECONDS = 'must be a number, in seconds since 1970';
/** What Prometheus gives for a division by zero. */
const NOT_FINITE = /^(NaN|[+-]?Inf(inity)?)$/;

const failure = z.object({ status: z.literal('error'), error: z.unknown() });

const response = z.object({
  data: z.object({
    resultType: z.literal('matrix', 'must be "matrix", as query_range gives'),
    result: z.array(z.unknown()),
  }),
});

function isSampleValue(raw: unknown): boolean {
  if (typeof raw !== 'string') return raw === null || typeof raw === 'number';
  return (raw !== '' && !Number.isNaN(Number(raw))) || NOT_FINITE.test(raw);
}

const sample = z.tuple([
  z.number(IN_SECONDS).min(0, IN_SECONDS).max(LATEST_SECONDS, IN_SECONDS),
  z.custom<string | number | null>(isSampleValue, 'must be a number'),
]);

const extra = z.string().optional();
const writtenSeries = z.object({
  metric: optionalLabels,
  values: z.array(sample),
  type: extra,
  unit: extra,
  query: extra,
  link: extra,
  technology: extra,
  signal: extra,
});

/** Sorts samples by time. It keeps the last sample of each timestamp, and drops those that are not finite numbers. */
function pointsOf(samples: z.output<typeof sample>[]): Pick<MetricSeries, 'times' | 'values'> {
  const byTime = new Map<number, number>();
  for (const [seconds, raw] of samples.toSorted(([a], [b]) => a - b)) {
    const value = Number(raw ?? NaN);
    if (Number.isFinite(value)) byTime.set(Math.round(seconds * 1000), value);
  }
  return { times: [...byTime.keys()], values: [...byTime.values()] };
}

function readSeries(json: unknown): MetricSeries {
  const { metric, values, ...extras } = checked(writtenSeries, json);
  const { __name__: name = '', ...labels } = metric;
  return { name, labels, ...pointsOf(values), ...extras } as MetricSeries;
}

function seriesOrFault(json: unknown): MetricSeries | SnapshotError {
  try {
    return readSeries(json);
  } catch (error) {
    if (error instanceof SnapshotError) return error;
    throw error;
  }
}

/** Parsed whole, a matrix takes eight times its size in memory, so each series is read as soon as it ends. */
export function readMatrix(bytes: Uint8Array): MetricSeries[] {
  const json = parseJsonReplacing(bytes, '$.data.result.*', seriesOrFault);
  const failed = failure.safeParse(json).data;
  if (failed) throw new SnapshotError(`it holds an error from Prometheus: ${String(failed.error)}`);
  // If the response is of the wrong kind, report that rather than an error in its first series.
  return checked(response, json).data.result.map((series, index) => {
    if (series instanceof SnapshotError) throw new SnapshotError(`series ${index + 1}: ${series.message}`);
    return series as MetricSeries;
  });
}

export function writeMatrix(metrics: MetricSeries[]): string {
  const result = metrics.map((series) => {
    const { name, labels, times, values, ...extras } = series;
    return JSON.stringify({
      metric: { ...labels, __name__: name },
      values: times.map((time, index) => [time / 1000, String(values[index])]),
      ...extras,
      link: linkOf(series),
    });
  });
  return `{"status":"success","data":{"resultType":"matrix","result":[\n${result.join(',\n')}\n]}}\n`;
}
