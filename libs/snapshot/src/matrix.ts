import type { MetricSeries } from '@inquest/analysis';
import { at, finite, list, object, parseJson, refuse, SnapshotError, text, textRecord } from './json';
import { parseFlat, splitResponse } from './large-matrix';

// A Prometheus `query_range` response. What a series knows beyond that format sits beside its `metric` and `values`.

/** Above this size a response is parsed a series at a time. */
const LARGE_BYTES = 4 * 2 ** 20;
/** Seconds since the epoch stay below this for three thousand years, and milliseconds passed it in 1973. */
const LATEST_SECONDS = 1e11;

function resultOf(json: unknown): unknown[] {
  const response = object(json, 'the response');
  if (response.status === 'error') throw new SnapshotError(`it holds an error from Prometheus: ${response.error}`);
  const data = object(response.data, 'data');
  if (data.resultType !== 'matrix') refuse('data.resultType', '"matrix", as query_range gives', data.resultType);
  return list(data.result, 'data.result');
}

function sampleValue(raw: unknown): number {
  const value = typeof raw === 'string' && raw !== '' ? Number(raw) : raw;
  if (typeof value === 'number' && (!Number.isNaN(value) || raw === 'NaN')) return value;
  return raw === null || /^[+-]?Inf$/.test(String(raw)) ? NaN : refuse("a sample's value", 'a number', raw);
}

function flatten(pairs: unknown): unknown[] {
  const flat: unknown[] = [];
  list(pairs, 'values').forEach((pair) => flat.push(list(pair, 'a sample')[0], (pair as unknown[])[1]));
  return flat;
}

/** From times and values in turn. */
function readSamples(samples: unknown[]): Pick<MetricSeries, 'times' | 'values'> {
  const times: number[] = [];
  const values: number[] = [];
  let ascending = true;
  let previous = -Infinity;
  for (let index = 0; index < samples.length; index += 2) {
    const seconds = finite(samples[index], "a sample's time");
    if (seconds > LATEST_SECONDS) refuse("a sample's time", 'in seconds since 1970', seconds);
    const value = sampleValue(samples[index + 1]);
    if (!Number.isFinite(value)) continue;
    ascending &&= seconds > previous;
    previous = seconds;
    times.push(Math.round(seconds * 1000));
    values.push(value);
  }
  if (ascending) return { times, values };
  const sorted = [...new Map(times.map((time, index) => [time, values[index]!]))].sort(([a], [b]) => a - b);
  return { times: sorted.map(([time]) => time), values: sorted.map(([, value]) => value) };
}

function readSeries(json: unknown, samples?: number[]): MetricSeries {
  const { metric, values, histograms: _native, ...extras } = object(json, 'a series');
  const { __name__: name = '', ...labels } = textRecord(metric, 'metric');
  for (const key of ['type', 'unit', 'query', 'link']) if (extras[key] !== undefined) text(extras[key], key);
  return { ...extras, name, labels, ...readSamples(samples ?? flatten(values)) };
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
