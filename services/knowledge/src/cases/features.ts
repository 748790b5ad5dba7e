import type { Entity, Finding } from '@inquest/contracts';
import { COMMON_TERMS, nameKey, termsOf } from '../language/terms';
import { alertNameOf, type Symptoms } from '../language/symptoms';

export interface Incident extends Symptoms {
  suspects: (Entity & { fault: string; cause?: string })[];
  findings: Pick<Finding, 'kind' | 'entity' | 'signal' | 'direction'>[];
}

/** How much a shared feature counts toward two incidents being alike, by the feature's prefix. */
const WEIGHTS: Record<string, number> = {
  culprit: 4,
  alert: 3,
  mechanism: 3,
  suspect: 2,
  finding: 1,
  fault: 1,
  signal: 0.5,
};
/** Findings come strongest first, and the weak ones are noise that differs between repeats of an incident. */
const MAX_FINDINGS = 8;

/** These codes add nothing to a suspect's kind and fault, which is all that older cases have. */
const PLAIN_CAUSES = new Set([
  'certificate.expiry',
  'consumer.lag',
  'container.crash_loop',
  'container.oom_killed',
  'host.down',
  'node.not_ready',
  'replica.lag',
  'target.absent',
  'target.down',
  'volume.filling',
]);

/** The mechanism tells a lock from a slow statement, when both make the same database slow. */
export function mechanismOf({ cause }: { cause?: string }): string[] {
  return cause && !cause.startsWith('shift.') && !PLAIN_CAUSES.has(cause) ? [cause] : [];
}

export const hasAlert = ({ features }: Profile): boolean => features.some((feature) => feature.startsWith('alert '));

/** Describes an incident as keys that another can share: its alert, its culprit, and each signal with its direction. */
export function featuresOf({ alert, suspects: [top], findings }: Incident): string[] {
  const name = nameKey(alertNameOf(alert)).slice(0, 200);
  const features = [
    ...(name ? [`alert ${name}`] : []),
    ...(top
      ? [`culprit ${top.kind} ${top.name} ${top.fault}`, `suspect ${top.kind} ${top.name}`, `fault ${top.fault}`]
      : []),
    ...(top ? mechanismOf(top) : []).map((code) => `mechanism ${code}`),
    ...findings
      .filter(({ kind }) => kind !== 'alert')
      .slice(0, MAX_FINDINGS)
      .flatMap(({ entity, signal, direction = '' }) => [
        `finding ${entity.name} ${direction} ${signal}`,
        `signal ${direction} ${signal}`,
      ]),
  ];
  return [...new Set(features.map((feature) => [...feature].slice(0, 300).join('')))];
}

/** The features that say most: the alert and the culprit. */
export const identifying = (features: string[]): string[] =>
  features.filter((feature) => /^(?:alert|culprit) /.test(feature));

export function keyTerms(...texts: (string | null)[]): string[] {
  return [...new Set(termsOf(texts.join('\n').slice(0, 8000)))].filter((term) => !COMMON_TERMS.has(term)).slice(0, 300);
}

/** Dice's coefficient: 1 for the same keys, 0 for none in common. */
function dice(a: string[], b: string[], weight: (key: string) => number): number {
  const total = (keys: string[]): number => keys.reduce((sum, key) => sum + weight(key), 0);
  const others = new Set(b);
  return (2 * total(a.filter((key) => others.has(key)))) / (total(a) + total(b) || 1);
}

export interface Profile {
  features: string[];
  terms: string[];
}

const isMechanism = (feature: string): boolean => feature.startsWith('mechanism ');

/** Findings count for more than words: one alert has many causes, and one cause trips many alerts. */
export function similarity(a: Profile, b: Profile): number {
  // Mechanisms are compared only if both cases have one.
  const bothHaveOne = a.features.some(isMechanism) && b.features.some(isMechanism);
  const weightOf = (feature: string): number =>
    isMechanism(feature) && !bothHaveOne ? 0 : (WEIGHTS[feature.split(' ')[0] ?? ''] ?? 0);
  return 0.8 * dice(a.features, b.features, weightOf) + 0.2 * dice(a.terms, b.terms, () => 1);
}
