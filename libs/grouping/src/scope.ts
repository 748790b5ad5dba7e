import { firstLabel, LABEL_NAMES, labelValue, ownerIn } from '@inquest/catalogue';
import type { Labels } from '@inquest/contracts';

/** In metrics, `cluster_name` is often a store's own cluster, so the catalogue leaves it out. */
const CLUSTER_LABELS = ['cluster', 'cluster_name', ...LABEL_NAMES.cluster];
const ENVIRONMENT_LABELS = ['env', 'environment'];

/** The cluster and the environment, where the labels give them. */
export function scopeOf(labels: Labels): Labels {
  const scope: Labels = {};
  const cluster = firstLabel(labels, CLUSTER_LABELS);
  const environment = firstLabel(labels, ENVIRONMENT_LABELS);
  if (cluster) scope.cluster = cluster;
  if (environment) scope.environment = environment;
  return scope;
}

const agree = (a: string | undefined, b: string | undefined): boolean => !a || !b || a === b;

export const scopesAgree = (a: Labels, b: Labels): boolean =>
  agree(a.cluster, b.cluster) && agree(a.environment, b.environment);

/** The teams that own these alerts. If no label names a team, the namespace is used instead. */
export function ownersOf(labelSets: Labels[]): string[] {
  const teams = labelSets.flatMap((labels) => ownerIn(labels) ?? labelValue('namespace', labels) ?? []);
  return [...new Set(teams)];
}
