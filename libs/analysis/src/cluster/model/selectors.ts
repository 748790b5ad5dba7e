import { distance } from 'fastest-levenshtein';
import type { Labels } from '@inquest/contracts';
import type { Selector } from './state';

export function matches(selector: Selector, labels: Labels): boolean {
  return selector.every(({ key, operator, values }) => {
    const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
    if (operator === 'DoesNotExist') return value === undefined;
    if (operator === 'NotIn') return value === undefined || !values.includes(value);
    if (value === undefined) return false;
    if (operator === 'Gt') return Number(value) > Number(values[0]);
    if (operator === 'Lt') return Number(value) < Number(values[0]);
    return operator === 'Exists' || values.includes(value);
  });
}

export const hasLabels = (wanted: Labels, labels: Labels): boolean =>
  Object.entries(wanted).every(([key, value]) => labels[key] === value);

export const showLabels = (labels: Labels): string =>
  Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(',');

/** As kubectl's `-l` writes it. */
export function showSelector(selector: Selector): string {
  const terms = selector.map(({ key, operator, values }) => {
    if (operator === 'Exists') return key;
    if (operator === 'DoesNotExist') return `!${key}`;
    if (operator === 'In' && values.length === 1) return `${key}=${values[0]}`;
    return `${key} ${operator.toLowerCase()} (${values.join(',')})`;
  });
  return terms.join(',');
}

/** In a name shorter than this, two edits make another word and not a typing error. */
const LONG_NAME = 7;

/** The name that `wrong` was probably meant to be: one that differs by a typing error or by a suffix. */
export function nearMiss(wrong: string, names: string[]): string | undefined {
  const slips = wrong.length < LONG_NAME ? 1 : 2;
  const isNear = (name: string): boolean =>
    distance(wrong, name) <= slips || wrong.startsWith(`${name}-`) || name.startsWith(`${wrong}-`);
  return names
    .filter((name) => name !== wrong && isNear(name))
    .sort((a, b) => distance(wrong, a) - distance(wrong, b))[0];
}
