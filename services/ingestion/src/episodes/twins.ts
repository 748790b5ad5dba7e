import type { Labels } from '@inquest/contracts';
import { fingerprintOf } from '../alerts/fingerprint';

/**
 * Prometheus lists an alert without the external labels that it adds when sending it to Alertmanager. That copy is the
 * alert's "twin". To find it, Alertmanager's labels are reduced to a "shape": the label names that Prometheus's alerts
 * of that name have.
 */
export type Shapes = Record<string, string[][]>;

/** This limit applies to each alert name. One rule gives one shape, or a few. */
const MAX_SHAPES = 20;
const keyOf = (labels: Labels): string => fingerprintOf({ alertname: labels.alertname ?? '' });

/** Each shape is listed once, the longest first, so that the closest twin is tried first. */
export function shapesOf(labelSets: Labels[]): Shapes {
  const found = new Map<string, Map<string, string[]>>();
  for (const labels of labelSets) {
    const shapes = found.get(keyOf(labels)) ?? new Map<string, string[]>();
    const names = Object.keys(labels).sort();
    if (shapes.size < MAX_SHAPES) found.set(keyOf(labels), shapes.set(JSON.stringify(names), names));
  }
  return Object.fromEntries(
    [...found].map(([key, shapes]) => [key, [...shapes.values()].sort((a, b) => b.length - a.length)]),
  );
}

/** The fingerprints that Prometheus's copy of this alert could have. */
export function twinsOf(labels: Labels, shapes: Shapes): string[] {
  return (shapes[keyOf(labels)] ?? [])
    .filter((names) => names.every((name) => Object.hasOwn(labels, name)))
    .map((names) => fingerprintOf(Object.fromEntries(Object.entries(labels).filter(([name]) => names.includes(name)))));
}
