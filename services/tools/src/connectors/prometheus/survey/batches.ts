import { quote } from '@inquest/quoting';
import type { RawSeries } from '../api';
import type { Grid, Stretch } from '../grid';
import type { Source } from '../source';

export interface Query {
  write: (stretch: Stretch) => string;
  /** About how many series it reads. */
  series: number;
}

export type Outcome = RawSeries[] | Error;

/** Results with the same labels would hide each other behind `or`, so each query's get this one. */
export const TAG = 'inquest_query';
/** A request stays short enough for any proxy, and light enough that several run side by side. */
const MOST_QUERIES = 16;
const MOST_SERIES = 1000;

export const tagged = (query: string, tag: string): string =>
  `label_replace(${query}, "${TAG}", ${quote(tag)}, "", "")`;

/** Groups queries into requests, in their order. */
export function batchesOf<Item extends Pick<Query, 'series'>>(queries: Item[]): Item[][] {
  const batches: Item[][] = [];
  let series = 0;
  for (const query of queries) {
    const open = batches.at(-1);
    const fits = open && open.length < MOST_QUERIES && series + query.series <= MOST_SERIES;
    if (fits) open.push(query);
    else batches.push([query]);
    series = (fits ? series : 0) + query.series;
  }
  return batches;
}

/** The server understood the request and could not evaluate it. Anything else would fail for each query alike. */
const isRefusal = (error: unknown): boolean =>
  [400, 422].includes((error as { reply?: { status: number } }).reply?.status ?? 0);

async function readBatch(source: Source, batch: Query[], grid: Grid): Promise<Outcome[]> {
  const [only] = batch;
  if (only && batch.length === 1) return [await source.range(only.write, grid).catch((error: Error) => error)];
  try {
    const write = (stretch: Stretch): string =>
      batch.map((query, index) => tagged(query.write(stretch), String(index))).join(' or ');
    const outcomes = batch.map((): RawSeries[] => []);
    for (const { labels: all, ...series } of await source.range(write, grid)) {
      const { [TAG]: index, ...labels } = all;
      outcomes[Number(index)]?.push({ ...series, labels });
    }
    return outcomes;
  } catch (error) {
    if (!isRefusal(error)) return batch.map(() => error as Error);
    // One bad query fails its whole batch.
    return (await Promise.all(batch.map((query) => readBatch(source, [query], grid)))).flat();
  }
}

/** The outcome of each query, in their order. */
export async function readInBatches(source: Source, queries: Query[], grid: Grid): Promise<Outcome[]> {
  return (await Promise.all(batchesOf(queries).map((batch) => readBatch(source, batch, grid)))).flat();
}
