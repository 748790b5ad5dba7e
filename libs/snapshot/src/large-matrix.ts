import { parseJson } from './json';

// Parsed whole, a matrix takes five times its size in memory, and most of the time goes on tiny lists and strings.

const [QUOTE, BACKSLASH, OPEN, CLOSE, OPEN_LIST, CLOSE_LIST, SPACE] = Buffer.from('"\\{}[] ');
/** A series is an object inside `data`, inside the response. */
const SERIES_DEPTH = 3;
const VALUES = Buffer.from('"values":[[');

/** Cuts the series out of a response, leaving a response in which each of them is `{}`. */
export function splitResponse(bytes: Uint8Array): { envelope: Uint8Array; series: Uint8Array[] } {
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

/**
 * Parses one series with its samples as one list of numbers, times and values in turn, by blanking the punctuation
 * of the pairs. Null if it is written in any other way than Prometheus's, or holds a `NaN`.
 */
export function parseFlat(series: Uint8Array): { json: unknown; samples: number[] } | null {
  const copy = Buffer.from(series);
  const start = copy.indexOf(VALUES);
  const end = start < 0 ? -1 : copy.indexOf(']]', start);
  if (end < 0) return null;
  let pairs = 0;
  for (let index = start + VALUES.length - 1; index <= end; index++) {
    const byte = copy[index];
    if (byte === OPEN_LIST) pairs++;
    if (byte === QUOTE || byte === OPEN_LIST || byte === CLOSE_LIST) copy[index] = SPACE!;
  }
  try {
    const json = parseJson(copy) as { values: number[] };
    return json.values.length === 2 * pairs ? { json, samples: json.values } : null;
  } catch {
    return null;
  }
}
