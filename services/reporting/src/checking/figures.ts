import type { Finding, Unit } from '@inquest/contracts';
import { blank, wordsOf, type Exhibit } from './case-file';
import { IDENTIFIER } from './names';
import { quantitiesIn, type Dimension, type Quantity } from './quantities';
import { factorOf } from './queries';
import { CLOCK, DATE, secondsOf } from './times';

/** A number that the evidence holds, or that follows from it. */
interface Figure {
  value: number;
  dimension: Dimension;
  role: Quantity['role'];
}

const UNITS: Record<Unit, [Dimension, number]> = {
  seconds: ['time', 1],
  milliseconds: ['time', 1e-3],
  bytes: ['bytes', 1],
  bytes_per_second: ['bytes', 1],
  ratio: ['share', 100],
  percent: ['share', 1],
  cores: ['cores', 1],
  per_second: ['rate', 1],
  count: ['plain', 1],
  none: ['plain', 1],
};
/** A bound may be off by at most this factor. "More than 2 times" is a fair way to say 2.9, but not 40. */
const BOUND_REACH = 2;

function shiftOf({ normal, now, unit = 'none' }: Finding): Figure[] {
  const [dimension, scale] = UNITS[unit];
  const own = (value: number | undefined, role: Figure['role']): Figure[] =>
    value === undefined ? [] : [{ value: Math.abs(value) * scale, dimension, role }];
  if (normal === undefined || now === undefined) return [...own(normal, 'before'), ...own(now, 'after')];
  const ratio = now / normal;
  const derived: Figure[] = [
    ...[ratio, 1 / ratio, ratio - 1].map((value): Figure => ({ value, dimension: 'factor', role: null })),
    { value: Math.abs(ratio - 1) * 100, dimension: 'share', role: 'change' },
  ];
  return [
    ...own(normal, 'before'),
    ...own(now, 'after'),
    ...own(now - normal, 'change'),
    ...derived.filter(({ value }) => value > 0 && Number.isFinite(value)),
  ];
}

function written(text: string): Figure[] {
  const numbers = [DATE, CLOCK, IDENTIFIER].reduce((rest, pattern) => blank(rest, pattern), text);
  const figures = quantitiesIn(numbers).flatMap(({ written: value, dimension, scales, role }) =>
    scales.map((scale): Figure => ({ value: value * scale, dimension, role })),
  );
  const shares = [...numbers.matchAll(/(\d+) of (\d+)/g)].map(([, part, whole]): Figure => ({
    value: (100 * Number(part)) / Number(whole),
    dimension: 'share',
    role: null,
  }));
  return [...figures, ...shares];
}

/** A query's result has bare numbers, whose unit is in the metric's name. */
function withUnitOfName(figures: Figure[], line: string): Figure[] {
  const unit = /^[\w:]+?[_:](ratio|percent|rate|seconds|milliseconds|bytes)(?:_total|:mean|:quantile)?\{/.exec(
    line,
  )?.[1];
  if (!unit) return figures;
  const [dimension, scale] = UNITS[unit === 'rate' ? 'per_second' : (unit as Unit)];
  return [...figures, ...figures.map((figure) => ({ ...figure, dimension, value: figure.value * scale }))];
}

/** The figures of one line of a result, as they were before the query multiplied them. */
function measuredIn(line: string, factor: number): Figure[] {
  const labelsEnd = line.lastIndexOf('} ') + 1;
  if (!labelsEnd) return withUnitOfName(written(line), line);
  const values = written(line.slice(labelsEnd)).map((figure) => ({ ...figure, value: figure.value / factor }));
  const shares = values.map((figure): Figure => ({ ...figure, dimension: 'share', value: figure.value * 100 }));
  return [...written(line.slice(0, labelsEnd)), ...withUnitOfName(values, line), ...(factor === 100 ? shares : [])];
}

export function figuresOf(exhibit: Exhibit): Figure[] {
  const { finding } = exhibit;
  if (!finding) {
    const factor = factorOf(exhibit) ?? 1;
    return wordsOf(exhibit)
      .split('\n')
      .flatMap((line) => measuredIn(line, factor));
  }
  const exact = shiftOf(finding);
  // A finding's sentence repeats its two values, rounded. Those copies must not let a claim give a value another role.
  const repeats = (figure: Figure): boolean =>
    exact.some(
      ({ value, dimension, role }) =>
        role !== 'change' && dimension === figure.dimension && Math.abs(value - figure.value) <= value * 0.006,
    );
  const others = [
    ...written(finding.text.en).filter((figure) => !repeats(figure)),
    ...written(finding.examples?.join('\n') ?? ''),
  ];
  return [...exact, ...others.map((figure) => ({ ...figure, role: null }))];
}

/** The spans of time between the moments that the evidence gives. */
export function intervalsOf(exhibits: Exhibit[]): Figure[] {
  const moments = exhibits.filter(({ kind }) => kind !== 'result').flatMap(secondsOf);
  return moments.flatMap((start) =>
    moments
      .filter((end) => end > start + 1)
      .map((end): Figure => ({ value: end - start, dimension: 'time', role: null })),
  );
}

export function agrees({ written: value, dimension, scales, slack, bound, role }: Quantity, figure: Figure): boolean {
  const isEnd = (given: Figure['role']): boolean => given === 'before' || given === 'after';
  if (figure.role && role && figure.role !== role && (isEnd(figure.role) || isEnd(role)) && dimension !== 'factor')
    return false;
  const sameKind =
    dimension === figure.dimension ||
    (dimension === 'plain' && (value === 0 || figure.dimension === 'rate')) ||
    (dimension === 'factor' && figure.dimension === 'plain' && !figure.role);
  return (
    sameKind &&
    scales.some((scale) => {
      const known = figure.value / scale;
      if (bound === 'over') return known >= value - slack && known <= value * BOUND_REACH;
      if (bound === 'under') return known <= value + slack && known >= value / BOUND_REACH;
      return Math.abs(known - value) <= (value === 0 && dimension === 'plain' ? 0 : slack * 1.000001);
    })
  );
}
