import type { Labels } from '@inquest/contracts';
import type { Want } from '../../limits/shared-reads';
import type { Answered, PrometheusApi, Range, RawSeries } from './api';
import { type Grid, type Stretch, stretchesOf } from './grid';

/** A range query, or the part of one that is about one service. */
export interface Piece {
  /** The same for pieces that give the same series. */
  keyOf(stretch: Stretch): string;
}

export type Outcome = RawSeries[] | Error;

/** In seconds. The alerts of one storm start minutes apart, so a read of the present takes in what the others will need. */
const MARGIN = 180;

export const keyOf = (labels: Labels): string => JSON.stringify(Object.entries(labels).sort());

function withMargin(stretch: Stretch, { end: last }: Grid): Stretch {
  const { start, end, step } = stretch;
  const margin = Math.ceil(MARGIN / step) * step;
  return { ...stretch, start: start - margin, end: end + Math.min(margin, Math.floor((last - end) / step) * step) };
}

function within({ start, end }: Range, { times, values, ...series }: RawSeries): RawSeries[] {
  const first = times.findIndex((time) => time >= start * 1000);
  const after = times.findLastIndex((time) => time <= end * 1000) + 1;
  if (first < 0 || first >= after) return [];
  return [{ ...series, times: times.slice(first, after), values: values.slice(first, after) }];
}

function joined(parts: Outcome[]): Outcome {
  const whole = new Map<string, RawSeries>();
  for (const part of parts) {
    if (part instanceof Error) return part;
    for (const series of part) {
      const key = keyOf(series.labels);
      const earlier = whole.get(key);
      if (!earlier) whole.set(key, series);
      earlier?.times.push(...series.times);
      earlier?.values.push(...series.values);
    }
  }
  return [...whole.values()];
}

/**
 * Evaluates each piece over the history and the last minutes, and joins the two parts of each series. `evaluate` is
 * given only the pieces that no other diagnosis has asked for.
 */
export async function readPieces<Item extends Piece>(
  api: PrometheusApi,
  pieces: Item[],
  grid: Grid,
  evaluate: (missing: Item[], stretch: Stretch) => Promise<Answered<RawSeries[]>>[],
): Promise<Outcome[]> {
  async function read(stretch: Stretch): Promise<Outcome[]> {
    const { start, step } = stretch;
    const asked = api.isPresent(grid.end) ? withMargin(stretch, grid) : stretch;
    const wants = pieces.map((piece): Want & { piece: Item } => {
      return { key: `range ${step} ${start % step} ${piece.keyOf(stretch)}`, needs: stretch, gives: asked, piece };
    });
    const answers = await api.reads.each(wants, (missing) =>
      evaluate(
        missing.map(({ piece }) => piece),
        asked,
      ),
    );
    const trimmed = (answer: Answered<RawSeries[]>): RawSeries[] =>
      api.accept(answer).flatMap((series) => within(stretch, series));
    return Promise.all(answers.map((answer) => answer.then(trimmed, (error: Error) => error)));
  }
  const stretches = await Promise.all(stretchesOf(grid).map(read));
  return pieces.map((_piece, index) => joined(stretches.map((outcomes) => outcomes[index] ?? [])));
}
