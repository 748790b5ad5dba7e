import { itemAt } from '@inquest/analysis';
import type { Labels } from '@inquest/contracts';
import { escapeRegex, quote } from '@inquest/quoting';

const PLAIN_LABEL = /^[a-zA-Z_]\w*$/;
const PLAIN_METRIC = /^[a-zA-Z_:][\w:]*$/;

export const labelName = (name: string): string => (PLAIN_LABEL.test(name) ? name : quote(name));

export const equals = (label: string, value: string): string => `${labelName(label)}=${quote(value)}`;
export const matches = (label: string, pattern: string): string => `${labelName(label)}=~${quote(pattern)}`;
export const oneOf = (label: string, values: string[]): string => matches(label, values.map(escapeRegex).join('|'));
/** An alert may carry a label that its series lack, since rules and `external_labels` add their own. */
export const equalsOrLacks = (label: string, value: string): string => oneOf(label, [value, '']);

export const matchersOf = (labels: Labels): string[] =>
  Object.entries(labels).flatMap(([label, value]) => (label === '__name__' ? [] : [equals(label, value)]));

/** Several metrics can be selected at once only by functions that keep their names apart. */
export function selector(metrics: string | string[], matchers: string[] = []): string {
  const names = [metrics].flat();
  const list = [...new Set(matchers)];
  if (names.length > 1) return `{${[oneOf('__name__', names), ...list].join(',')}}`;
  const name = itemAt(names, 0);
  if (!PLAIN_METRIC.test(name)) return `{${[equals('__name__', name), ...list].join(',')}}`;
  return list.length ? `${name}{${list.join(',')}}` : name;
}

export const aggregate = (operator: string, by: string[], inner: string): string =>
  `${operator} by (${[...new Set(by)].map(labelName).join(',')}) (${inner})`;

export function duration(seconds: number): string {
  const whole = Math.max(1, Math.ceil(seconds));
  return whole % 3600 === 0 ? `${whole / 3600}h` : whole % 60 === 0 ? `${whole / 60}m` : `${whole}s`;
}

/** Prometheus 2 includes both ends of a range, so ranges of a whole step would share the samples on their borders. */
export const justUnder = (seconds: number): string => `${seconds * 1000 - 1}ms`;
