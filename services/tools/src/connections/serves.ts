import type { Labels } from '@inquest/contracts';

function fitsGlob(value: string, glob: string): boolean {
  const [first = '', ...rest] = glob.split('*');
  const last = rest.pop();
  if (last === undefined) return value === first;
  if (!value.startsWith(first)) return false;
  let position = first.length;
  for (const part of rest) {
    const found = value.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return value.slice(position).endsWith(last);
}

function fit(serves: Labels, labels: Labels): 'yes' | 'no' | 'unknown' {
  const wanted = Object.entries(serves);
  const known = wanted.filter(([label]) => Object.hasOwn(labels, label));
  if (!known.every(([label, pattern]) => pattern.split('|').some((glob) => fitsGlob(labels[label]!, glob.trim()))))
    return 'no';
  return known.length === wanted.length ? 'yes' : 'unknown';
}

/**
 * The connections that an alert may read. An alert read straight from Prometheus lacks the external labels, such as
 * `cluster`, so a connection that it neither fits nor contradicts serves it when none of that kind fits.
 */
export function serving<Each extends { kind: string; serves: Labels }>(
  connections: Each[],
  labels: Labels | null,
): Each[] {
  if (!labels) return connections;
  const covered = new Set(connections.filter(({ serves }) => fit(serves, labels) === 'yes').map(({ kind }) => kind));
  return connections.filter(({ kind, serves }) => fit(serves, labels) === (covered.has(kind) ? 'yes' : 'unknown'));
}
