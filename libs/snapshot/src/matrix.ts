import type { MetricSeries } from '@inquest/analysis';
import { at, finite, list, object, parseJson, refuse, SnapshotError, text, textRecord } from './json';

// A Prometheus `query_range` response. What a series knows beyond that format sits beside its `metric` and `values`.

const [QUOTE, BACKSLASH, OPEN, CLOSE] = [0x22, 0x5c, 0x7b, 0x7d];
/** A series is an object inside `data`, inside the response. */
const SERIES_DEPTH = 3;
/** Parsed whole, a matrix takes five times its size in memory. Above this it is parsed a series at a time. */
const LARGE_BYTES = 16 * 2 ** 20;
/** Seconds since the epoch stay below this for three thousand years, and milliseconds passed it in 1973. */
const LATEST_SECONDS = 1e11;

/** Cuts the series out of a response, leaving a response in which each of them is `{}`. */
function splitResponse(bytes: Uint8Array): { envelope: Uint8Array; series: Uint8Array[] } {
  const envelope: Uint8Array[] = [];
  const series: Uint8Array[] = [];
  let [depth, start, kept] = [0, 0, 0];
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes[index];
    if (byte === QUOTE) {
      for (index++; index < bytes.length && bytes[index] !== QUOTE; index++) if (bytes[index] === BACKSLASH) index++;
    } else if (byte === OPEN) {
      if (++depth === SERIES_DEPTH) start = index;
    } else if (byte === CLOSE && depth-- === SERIES_DEPTH) {
      envelope.push(bytes.subarray(kept, start + 1));
      series.push(bytes.subarray(start, index + 1));
      kept = index;
    }
  }
  return { envelope: Buffer.concat([...envelope, bytes.subarray(kept)]), series };
}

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

function readSamples(samples: unknown[]): Pick<MetricSeries, 'times' | 'values'> {
  const times: number[] = [];
  const values: number[] = [];
  let ascending = true;
  let previous = -Infinity;
  for (let index = 0; index < samples.length; index++) {
    const sample = list(samples[index], 'a sample');
    const seconds = finite(sample[0], "a sample's time");
    if (seconds > LATEST_SECONDS) refuse("a sample's time", 'in seconds since 1970', seconds);
    const value = sampleValue(sample[1]);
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

function readSeries(json: unknown): MetricSeries {
  const { metric, values, histograms: _native, ...extras } = object(json, 'a series');
  const { __name__: name = '', ...labels } = textRecord(metric, 'metric');
  for (const key of ['type', 'unit', 'query', 'link']) if (extras[key] !== undefined) text(extras[key], key);
  return { ...extras, name, labels, ...readSamples(list(values, 'values')) };
}

export function readMatrix(bytes: Uint8Array): MetricSeries[] {
  const split = bytes.length > LARGE_BYTES ? splitResponse(bytes) : null;
  let previous: number[] = [];
  return resultOf(parseJson(split?.envelope ?? bytes)).map((json, index) =>
    at(`series ${index + 1}`, () => {
      const series = readSeries(split?.series[index] ? parseJson(split.series[index]) : json);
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
