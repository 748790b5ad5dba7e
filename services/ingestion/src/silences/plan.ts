import type { Labels } from '@inquest/contracts';
import { redactDeep } from '@inquest/redaction';
import type { AlertRow } from '../alerts/alert-rows';
import { mergeSightings, silencesOn, type Sighting } from '../sources/sightings';

type FiringAlert = Pick<AlertRow, 'id' | 'name' | 'fingerprint'>;

export interface Plan {
  alert: FiringAlert;
  sourceId: string;
  /** Each must equal the alert's label. An empty value matches only an alert that lacks the label. */
  matchers: Labels;
}

/**
 * Alertmanager also applies a silence to alerts that have further labels. So each such label that another alert has
 * now must be absent.
 */
export function exactMatchers(labels: Labels, others: Labels[]): Labels {
  const pairs = Object.entries(labels);
  const wider = others.filter((other) => pairs.every(([name, value]) => other[name] === value));
  const further = wider.flatMap((other) => Object.keys(other)).filter((name) => !Object.hasOwn(labels, name));
  return Object.fromEntries([...pairs, ...further.map((name) => [name, ''])]);
}

/**
 * Plans a silence for each copy of these alerts that has none, for at most `limit` alerts. It uses Alertmanager's own
 * labels, because the stored ones are redacted and truncated.
 */
export function planSilences(
  alerts: FiringAlert[],
  sightings: Sighting[],
  limit: number,
): { plans: Plan[]; leftOut: number } {
  const copiesOf = new Map(
    mergeSightings(sightings).flatMap(({ copies }) => copies.map(({ incoming }) => [incoming.fingerprint, copies])),
  );
  const live = sightings.map(({ incoming }) => incoming.labels);
  const plans = new Map<Sighting, Plan>();
  let planned = 0;
  let leftOut = 0;
  for (const alert of alerts) {
    const unsilenced = copiesOf.get(alert.fingerprint)?.filter((copy) => !silencesOn(copy).length && !plans.has(copy));
    if (unsilenced?.length === 0) continue;
    if (!unsilenced || planned++ >= limit) leftOut++;
    else
      for (const copy of unsilenced)
        plans.set(copy, { alert, sourceId: copy.sourceId, matchers: exactMatchers(copy.incoming.labels, live) });
  }
  return { plans: [...plans.values()], leftOut };
}

/** A matcher as Alertmanager writes it, with any secret in its value redacted. */
export function showMatcher(name: string, value: string, operator = '='): string {
  return name + operator + JSON.stringify(redactDeep({ [name]: value })[name]);
}

export const showMatchers = (matchers: Labels): string[] =>
  Object.entries(matchers).map(([name, value]) => showMatcher(name, value));
