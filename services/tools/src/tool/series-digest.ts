import type { Labels, SeriesDigest } from '@inquest/contracts';

const LABELS_SHOWN = 2;

/** Summarises a query's series in few enough numbers to fit in a sentence. */
export function digestOf(all: { labels: Labels; values: number[] }[]): SeriesDigest | undefined {
  const summaries = all
    .map(({ labels, values }) => ({ labels, values: values.filter(Number.isFinite) }))
    .filter(({ values }) => values.length > 0)
    .map(({ labels, values }) => ({
      labels,
      first: values[0] ?? 0,
      highest: values.reduce((a, b) => Math.max(a, b)),
      last: values.at(-1) ?? 0,
    }));
  const movementOf = ({ first, highest, last }: SeriesDigest['movedMost']): number => highest - Math.min(first, last);
  const [most] = summaries.toSorted((a, b) => movementOf(b) - movementOf(a));
  if (!most) return undefined;
  const ends = summaries.map(({ last }) => last).sort((a, b) => a - b);
  const own = Object.entries(most.labels).filter(([name, value]) =>
    summaries.some(({ labels }) => labels[name] !== value),
  );
  return {
    count: summaries.length,
    lowestEnd: ends[0] ?? 0,
    highestEnd: ends.at(-1) ?? 0,
    movedMost: { ...most, labels: Object.fromEntries(own.slice(0, LABELS_SHOWN)) },
  };
}
