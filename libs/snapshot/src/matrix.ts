import type { MetricSeries } from '@inquest/analysis';
import { at, list, object, parseJson, refuse, SnapshotError, text, textRecord } from './json';
import { parseFlat, splitResponse } from './large-matrix';

// A Prometheus `query_range` response. What a series knows beyond that format sits beside its `metric` and `values`.

/** Above this size a response is parsed a series at a time. */
const LARGE_BYTES = 4 * 2 ** 20;
/** Seconds since the epoch stay below this for three thousand years, and milliseconds passed it in 1973. */
const LATEST_SECONDS = 1e11;

const EXTRAS = new Set(['type', 'unit', 'query', 'link', 'technology', 'signal']);

type Samples = Pick<MetricSeries, 'times' | 'values'>;

function resultOf(json: unknown): unknown[] {
  const response = object(json, 'the response');
  if (response.status === 'error') throw new SnapshotError(`it holds an error from Prometheus: ${response.error}`);
  const data = object(response.data, 'data');
  if (data.resultType !== 'matrix') refuse('data.resultType', '"matrix", as query_range gives', data.resultType);
  return list(data.result, 'data.result');
}

/** Null for a sample that is no finite number, as Prometheus gives for a division by zero. */
function sampleValue(raw: unknown): number | null {
  const value = typeof raw === 'string' && raw !== '' ? +raw : raw;
  if (typeof value === 'number' && Number.isFinite(value)) return value;
  return raw === null || /^(NaN|[+-]?Inf(inity)?)$/.test(String(raw))
    ? null
    : refuse("a sample's value", 'a number', raw);
}

function sorted({ times, values }: Samples): Samples {
  const byTime = [...new Map(times.map((time, index) => [time, values[index]!]))].sort(([a], [b]) => a - b);
  return { times: byTime.map(([time]) => time), values: byTime.map(([, value]) => value) };
}

/** From pairs of a time and a value or, if `flat`, from times and values in turn. */
function readSamples(samples: unknown[], flat: boolean): Samples {
  const times: number[] = [];
  const values: number[] = [];
  let ascending = true;
  let previous = -Infinity;
  for (let index = 0; index < samples.length; index += flat ? 2 : 1) {
    const pair = flat ? samples : list(samples[index], 'a sample');
    const first = flat ? index : 0;
    const seconds = pair[first];
    if (typeof seconds !== 'number' || seconds < 0 || seconds > LATEST_SECONDS)
      refuse("a sample's time", 'a number, in seconds since 1970', seconds);
    const value = sampleValue(pair[first + 1]);
    if (value === null) continue;
    const time = Math.round(seconds * 1000);
    ascending &&= time > previous;
    previous = time;
    times.push(time);
    values.push(value);
  }
  return ascending ? { times, values } : sorted({ times, values });
}

function readSeries(json: unknown, flat?: number[]): MetricSeries {
  const written = object(json, 'a series');
  const metric = textRecord(written.metric, 'metric');
  const labels: MetricSeries['labels'] = {};
  for (const key in metric) if (key !== '__name__') labels[key] = metric[key]!;
  const { times, values } = readSamples(flat ?? list(written.values, 'values'), Boolean(flat));
  const series = { name: metric.__name__ ?? '', labels, times, values };
  for (const key in written) if (EXTRAS.has(key)) Object.assign(series, { [key]: text(written[key], key) });
  return series;
}

function readOneOfMany(bytes: Uint8Array): MetricSeries {
  const flat = parseFlat(bytes);
  return flat ? readSeries(flat.json, flat.samples) : readSeries(parseJson(bytes));
}

export function readMatrix(bytes: Uint8Array): MetricSeries[] {
  const split = bytes.length > LARGE_BYTES ? splitResponse(bytes) : null;
  let previous: number[] = [];
  return resultOf(parseJson(split?.envelope ?? bytes)).map((json, index) =>
    at(`series ${index + 1}`, () => {
      const series = split?.series[index] ? readOneOfMany(split.series[index]) : readSeries(json);
      if (!split) return series;
      // Series of one query have the same times, and sharing them halves the memory.
      const same = series.times.length === previous.length && series.times.every((time, i) => time === previous[i]);
      previous = series.times = same ? previous : series.times;
      return series;
    }),
  );
}

export function writeMatrix(metrics: MetricSeries[]): string {
  const result = metrics.map(({ name, labels, times, values, ...extras }) =>
    JSON.stringify({
      metric: { ...labels, __name__: name },
      values: times.map((time, index) => [time / 1000, String(values[index])]),
      ...extras,
    }),
  );
  return `{"status":"success","data":{"resultType":"matrix","result":[\n${result.join(',\n')}\n]}}\n`;
}
