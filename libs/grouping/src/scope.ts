import { LABEL_NAMES, labelValue, ownerIn } from '@inquest/catalogue';
import type { Labels } from '@inquest/contracts';

const SCOPES = {
  // In metrics, `cluster_name` is often a store's own cluster, so the catalogue leaves it out.
  cluster: ['cluster', 'cluster_name', ...LABEL_NAMES.cluster],
  environment: ['env', 'environment'],
};

/** The cluster and the environment, where the labels give them. */
export function scopeOf(labels: Labels): Labels {
  const scope: Labels = {};
  for (const [meaning, names] of Object.entries(SCOPES)) {
    const value = names.map((name) => labels[name]).find(Boolean);
    if (value) scope[meaning] = value;
  }
  return scope;
}

export const scopesAgree = (a: Labels, b: Labels): boolean =>
  Object.entries(a).every(([meaning, value]) => (b[meaning] ?? value) === value);

/** The teams that own these alerts. If no label names a team, the namespace is used instead. */
export function ownersOf(labelSets: Labels[]): string[] {
  const teams = labelSets.flatMap((labels) => ownerIn(labels) ?? labelValue('namespace', labels) ?? []);
  return [...new Set(teams)];
}
