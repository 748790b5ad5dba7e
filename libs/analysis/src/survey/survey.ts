import { asTechnology, type CustomCheck } from '@inquest/catalogue';
import {
  type Change,
  type Entity,
  type EntityRead,
  kindsWhere,
  type Labels,
  type SystemReading,
} from '@inquest/contracts';
import { asChange } from '../changes/observed';
import { groupBy } from '../collections';
import { isInferred } from '../edge-origins';
import { investigate } from '../investigate';
import { CONNECTED, type Link } from '../ranking/dependencies';
import type { Observations } from '../ranking/observations';
import { type SystemModel, systemModelOf } from '../report/system-model';
import type { AnyInput } from '../telemetry';
import { verbatim } from '../words/phrase';
import { blindSpot, type FoundBlindSpot } from './blind-spot';
import { blindSpotsIn } from './blind-spots';
import { readsOf } from './reads';

export interface SurveyContext {
  /** Where each of the input's telemetry came from, by position. */
  sources: Omit<SystemReading, 'telemetry'>[];
  checks: CustomCheck[];
  /** The labels of recent alerts. */
  alerts: Labels[];
}

export interface SystemSurvey {
  model: SystemModel;
  details: { entity: Entity; reads: EntityRead[]; assumed: Link[]; changes: Change[] }[];
  blindSpots: FoundBlindSpot[];
}

const DESCRIBE_THE_SYSTEM = kindsWhere(({ maps }) => maps === 'system');
/** Inferring edges compares every service's load with every store's, and the stores with each other. */
const MAX_COMPARISONS = 1_000_000;

function canInfer({ entities }: Observations): boolean {
  const stores = entities.components.all.filter(({ layer }) => !['host', 'probe', 'proxy'].includes(layer));
  return entities.all.length * stores.length ** 2 <= MAX_COMPARISONS;
}

/**
 * The edges that only the layers or a shared load suggest. In a diagnosis any service may also be assumed to call any
 * other that is in trouble, which says nothing of the system.
 */
function assumedOf(from: Entity, { dependencies, graph }: Observations): Link[] {
  const isBetweenServices = (to: Entity): boolean =>
    from.kind === 'service' && to.kind === 'service' && !dependencies.isBarePool(from);
  return dependencies
    .of(from)
    .filter(({ to, origin }) => isInferred({ origin }) && !graph.originOf(from, to))
    .filter(({ to, strength }) => strength >= CONNECTED && !isBetweenServices(to))
    .sort((a, b) => b.strength - a.strength);
}

/** One surge across a whole estate has every store follow every service, and that must not be kept for months. */
function withoutGuesses({ entities, edges }: SystemModel, { entities: { all }, graph }: Observations): SystemModel {
  const isSeen = (from?: Entity, to?: Entity): boolean => Boolean(from && to && graph.seenCallsOf(from).has(to));
  return {
    entities,
    edges: edges.filter(({ from, to, origin }) => origin !== 'traffic' || isSeen(all[from], all[to])),
  };
}

function ofSources({ telemetry }: AnyInput, { sources }: SurveyContext): FoundBlindSpot[] {
  const describes = ({ connectionKind }: SurveyContext['sources'][number]): boolean =>
    DESCRIBE_THE_SYSTEM.includes(connectionKind);
  const spots = sources.flatMap((source, index) => {
    const { connectionName: name, status, note } = source;
    if (status === 'failed') return [blindSpot('source_failed', name, { error: note })];
    if (status === 'empty' && describes(source)) return [blindSpot('source_empty', name)];
    return (telemetry[index]?.gaps ?? []).map((gap) => blindSpot('unread', name, { gap: verbatim(gap) }));
  });
  return sources.some(describes) ? spots : [{ ...blindSpot('no_source', ''), about: [] }, ...spots];
}

/** The system as it stands outside any incident: its model, what is read of each entity, and what cannot be seen. */
export function surveySystem(input: AnyInput, context: SurveyContext): SystemSurvey {
  const { telemetry, noticedAt, until } = input;
  const { observations, observed } = investigate(input);
  const { entities, releases, measures } = observations;
  const infers = canInfer(observations);
  const reads = readsOf(observations, telemetry);
  const assumed = new Map(entities.all.map((entity) => [entity, infers ? assumedOf(entity, observations) : []]));
  const changes = groupBy(
    [...releases, ...observed.map((one) => ({ entity: one.entity, change: asChange(one) }))],
    ({ entity }) => entity,
  );
  const isIdle = (check: CustomCheck): boolean => {
    const { id } = asTechnology(check);
    return !measures.some(({ technology }) => technology.id === id);
  };
  const known = { ...observations, telemetry, reads, assumed, alerts: context.alerts, until: until ?? noticedAt };
  // Where nothing was read, all else follows from that.
  const ofData = entities.all.length
    ? [...blindSpotsIn(known), ...context.checks.filter(isIdle).map(({ title }) => blindSpot('idle_check', title))]
    : [];
  return {
    model: withoutGuesses(systemModelOf(observations, infers), observations),
    details: entities.all.map((entity) => ({
      entity,
      reads: reads.get(entity) ?? [],
      assumed: assumed.get(entity) ?? [],
      changes: (changes.get(entity) ?? []).map(({ change }) => change),
    })),
    blindSpots: [...ofSources(input, context), ...ofData],
  };
}
