import { isInferred } from '@inquest/analysis/edge-origins';
import { levelOf } from '@inquest/analysis/fault-names';
import { subjectOf } from '@inquest/catalogue';
import type { Analysis, Edge, Labels, Suspect } from '@inquest/contracts';
import { scopesAgree } from './scope';

/** The parts of a verdict that grouping reads, when the verdict names a cause. */
export interface Cause {
  /** Two verdicts have the same key when they name the same entity and the same mechanism. */
  key: string;
  confident: boolean;
  /** True when no data source confirms that the alerting service depends on this entity. */
  assumed: boolean;
}

/** One episode of an incident. Times are in milliseconds, and `to` is null while it lasts. */
export interface DiagnosedEpisode {
  cause: Cause | null;
  from: number;
  to: number | null;
  owners: string[];
  scope: Labels;
  /** A person has acknowledged, merged or split it. */
  handled: boolean;
}

/**
 * `same` means that two episodes are one outage and are merged. With any other value they share a cause but are only
 * linked, and the value says why.
 */
export type Relation = 'same' | 'handled' | 'owners' | 'scope';

/** Alerting rules have different `for` durations, so one alert of an outage may end just before another begins. */
export const OVERLAP_SLACK_MS = 30_000;

function isAssumed({ name, labels, path }: Suspect, edges: Edge[], alert: Labels): boolean {
  const isKnown = (a: string, b: string | undefined): boolean =>
    edges.some(
      ({ from, to, origin }) =>
        origin && !isInferred({ origin }) && ((from === a && to === b) || (from === b && to === a)),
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

const endsBefore = (a: DiagnosedEpisode, b: DiagnosedEpisode): boolean =>
  a.to !== null && a.to + OVERLAP_SLACK_MS < b.from;

function haveDifferentOwners({ owners: a }: DiagnosedEpisode, { owners: b }: DiagnosedEpisode): boolean {
  return a.length > 0 && b.length > 0 && !a.some((owner) => b.includes(owner));
}

/** Null unless the two overlap in time and have high-confidence verdicts on one cause. */
export function relationOf(a: DiagnosedEpisode, b: DiagnosedEpisode): Relation | null {
  if (!a.cause?.confident || !b.cause?.confident || a.cause.key !== b.cause.key) return null;
  if (endsBefore(a, b) || endsBefore(b, a)) return null;
  if (a.handled || b.handled) return 'handled';
  if (!scopesAgree(a.scope, b.scope)) return 'scope';
  return haveDifferentOwners(a, b) && (a.cause.assumed || b.cause.assumed) ? 'owners' : 'same';
}

/**
 * Whether a relapse is a different outage from the episode before it. It is, if the causes differ or only one episode
 * has a cause. Two episodes with no known cause count as flapping.
 */
export const isNewOutage = (earlier: Cause | null, later: Cause | null): boolean => earlier?.key !== later?.key;
