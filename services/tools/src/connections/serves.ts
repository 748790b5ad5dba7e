import type { Labels } from '@inquest/contracts';
import { valueTest } from '@inquest/matchers';

/** A pattern is a list of globs with `|` between them. */
function fitsPattern(name: string, pattern: string, value: string): boolean {
  return pattern
    .split('|')
    .some((glob) => valueTest({ name, value: glob.trim(), negated: false, regex: false })(value));
}

function fit(serves: Labels, labels: Labels): 'yes' | 'no' | 'unknown' {
  let hasAll = true;
  for (const [name, pattern] of Object.entries(serves)) {
    const value = Object.hasOwn(labels, name) ? labels[name] : undefined;
    if (value === undefined) hasAll = false;
    else if (!fitsPattern(name, pattern, value)) return 'no';
  }
  return hasAll ? 'yes' : 'unknown';
}

/**
 * Picks the connections that serve an alert. An alert read straight from Prometheus lacks external labels such as
 * `cluster`. So when no connection of a kind matches the alert, those that its labels do not contradict are used.
 */
export function serving<Each extends { kind: string; serves: Labels }>(
  connections: Each[],
  labels: Labels | null,
): Each[] {
  if (!labels) return connections;
  const covered = new Set(connections.filter(({ serves }) => fit(serves, labels) === 'yes').map(({ kind }) => kind));
  return connections.filter(({ kind, serves }) => fit(serves, labels) === (covered.has(kind) ? 'yes' : 'unknown'));
}
