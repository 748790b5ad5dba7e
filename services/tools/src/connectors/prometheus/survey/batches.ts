import { hash } from 'node:crypto';
import { entryOf, groupBy } from '@inquest/analysis';
import type { Labels } from '@inquest/contracts';
import { quote } from '@inquest/quoting';
import type { Answered, PrometheusApi, RawSeries } from '../api';
import type { Grid, Stretch } from '../grid';
import { keyOf, type Outcome, type Piece, readPieces } from '../ranges';
import type { Source } from '../source';

/** Some services or machines, and one way in which a series may name them. */
export interface Among {
  names: string[];
  matcher(names: string[]): string;
  /** Whether a series of a result is about this one. */
  owns(name: string, labels: Labels): boolean;
  /** Whether it is read in another way as well, and so is not wanted here. */
  isTaken(labels: Labels): boolean;
}

export interface Query {
  /** `narrowing` holds the matchers for the services that are still to be read. */
  write: (stretch: Stretch, narrowing: string[]) => string;
  /** About how many series it reads. */
  series: number;
}

interface Part extends Piece {
  query: Query;
  name: string;
}

/** A query as it is sent. */
interface Written {
  text: string;
  series: number;
}

type Pending = Promise<Answered<RawSeries[]>>;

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

/** One answer for each query of the batch. */
function readBatch(api: PrometheusApi, batch: Written[], stretch: Stretch): Pending[] {
  if (batch.length === 1) return batch.map(({ text }) => api.evaluate(text, stretch));
  const all = api.evaluate(batch.map(({ text }, index) => tagged(text, String(index))).join(' or '), stretch);
  const untagged = ({ labels: { [TAG]: _tag, ...labels }, ...series }: RawSeries): RawSeries => ({ ...series, labels });
  return batch.map(({ text }, index) =>
    all.then(
      (answer) => ({
        ...answer,
        data: answer.data.filter(({ labels }) => labels[TAG] === String(index)).map(untagged),
      }),
      // One bad query fails its whole batch.
      (error: unknown) => (isRefusal(error) ? api.evaluate(text, stretch) : Promise.reject(error)),
    ),
  );
}

/** Asks each query once for all its parts, and gives each part its own series. A series that is nobody's goes to all. */
function readParts(api: PrometheusApi, parts: Part[], stretch: Stretch, among?: Among): Pending[] {
  const wanted = [...groupBy(parts, ({ query }) => query)].map(([query, own]) => {
    const names = own.map(({ name }) => name);
    const text = query.write(stretch, among ? [among.matcher(names)] : []);
    return { query, names, text, series: (query.series * names.length) / (among?.names.length ?? 1) };
  });
  const answers = batchesOf(wanted).flatMap((batch) => readBatch(api, batch, stretch));
  const asked = new Map(wanted.map(({ query, names }, index) => [query, { names, answer: answers[index] as Pending }]));
  return parts.map(async ({ query, name }) => {
    const { names, answer } = asked.get(query) as { names: string[]; answer: Pending };
    const { data, ...rest } = await answer;
    const isOwn = ({ labels }: RawSeries): boolean =>
      !among || among.owns(name, labels) || !names.some((other) => among.owns(other, labels));
    return { ...rest, data: data.filter(isOwn) };
  });
}

/** The outcome of each query, in their order. With `among`, diagnoses share what they read of each service. */
export async function readInBatches({ api }: Source, queries: Query[], grid: Grid, among?: Among): Promise<Outcome[]> {
  const names = among?.names ?? [''];
  const parts = queries.flatMap((query) => {
    const digests = new Map<Stretch, string>();
    const digestOf = (stretch: Stretch): string =>
      entryOf(digests, stretch, () => hash('sha256', query.write(stretch, among ? [among.matcher([''])] : [])));
    return names.map((name): Part => ({ query, name, keyOf: (stretch) => digestOf(stretch) + name }));
  });
  const outcomes = await readPieces(api, parts, grid, (missing, stretch) => readParts(api, missing, stretch, among));
  return queries.map((_query, index) => {
    const own = outcomes.slice(index * names.length, (index + 1) * names.length);
    const series = own.flatMap((outcome) => (outcome instanceof Error ? [] : outcome));
    const distinct = new Map(
      series.filter(({ labels }) => !among?.isTaken(labels)).map((one) => [keyOf(one.labels), one]),
    );
    return own.find((outcome) => outcome instanceof Error) ?? [...distinct.values()];
  });
}
