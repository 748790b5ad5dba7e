import { levelOf } from '@inquest/analysis/fault-names';
import { subjectOf } from '@inquest/catalogue';
import type { Analysis, Edge, Labels, Suspect } from '@inquest/contracts';
import { scopesAgree } from './scope';
import { INFERRED } from './system-map';

/** What grouping needs of a verdict that names a cause. */
export interface Cause {
  /** Equal for two verdicts on the same entity and mechanism. */
  key: string;
  confident: boolean;
  /** No source shows that what alerted depends on the entity. */
  assumed: boolean;
}

/** One episode of an incident. Times are in milliseconds, and `to` is null while it lasts. */
export interface Episode {
  cause: Cause | null;
  from: number;
  to: number | null;
  owners: string[];
  scope: Labels;
  /** A person has acknowledged, merged or split it. */
  handled: boolean;
}

/** `same` is one outage. The others have one cause too, and say why they are only linked. */
export type Relation = 'same' | 'handled' | 'owners' | 'scope';

/** Rules wait for different times, so one alert of an outage may end just before another begins. */
export const OVERLAP_SLACK_MS = 30_000;

function isAssumed({ name, labels, path }: Suspect, edges: Edge[], alert: Labels): boolean {
  const isKnown = (a: string, b: string | undefined): boolean =>
    edges.some(
      ({ from, to, origin }) =>
        origin && !INFERRED.includes(origin) && ((from === a && to === b) || (from === b && to === a)),
    );
  if (path.length > 1) return !path.slice(1).every((next, at) => isKnown(next, path[at]));
  const { services, hosts, resources, address } = subjectOf(alert);
  const named = [...services, ...hosts, ...resources.map((resource) => resource.name)];
  const isAlerting = named.includes(name) || (address !== undefined && address === labels.instance);
  return !isAlerting && !named.some((each) => isKnown(each, name));
}

/** Null if the analysis is inconclusive. `alert` has the labels of the alert that was diagnosed. */
export function causeOf(
  { verdict, suspects: [first], edges }: Pick<Analysis, 'verdict' | 'suspects' | 'edges'>,
  alert: Labels = {},
): Cause | null {
  if (verdict !== 'root_cause' || !first) return null;
  const { kind, name, labels, cause, fault, confidence } = first;
  return {
    key: JSON.stringify([kind, labels.cluster ?? '', labels.namespace ?? '', name, cause ?? fault]),
    confident: levelOf(confidence) === 'high',
    assumed: isAssumed(first, edges, alert),
  };
}

const endsBefore = (a: Episode, b: Episode): boolean => a.to !== null && a.to + OVERLAP_SLACK_MS < b.from;

function haveDifferentOwners({ owners: a }: Episode, { owners: b }: Episode): boolean {
  return a.length > 0 && b.length > 0 && !a.some((owner) => b.includes(owner));
}

/** Null unless the two overlap in time and have high-confidence verdicts on one cause. */
export function relationOf(a: Episode, b: Episode): Relation | null {
  if (!a.cause?.confident || !b.cause?.confident || a.cause.key !== b.cause.key) return null;
  if (endsBefore(a, b) || endsBefore(b, a)) return null;
  if (a.handled || b.handled) return 'handled';
  if (!scopesAgree(a.scope, b.scope)) return 'scope';
  return haveDifferentOwners(a, b) && (a.cause.assumed || b.cause.assumed) ? 'owners' : 'same';
}

/**
 * Whether a relapse is another outage than the episode before it. If only one of the two has a cause, then what
 * explained one was not found in the other. Two that nothing explains are taken for flapping.
 */
export const isNewOutage = (earlier: Cause | null, later: Cause | null): boolean => earlier?.key !== later?.key;
