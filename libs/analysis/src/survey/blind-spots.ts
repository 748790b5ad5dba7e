import { isCustom, subjectOf } from '@inquest/catalogue';
import type { Entity, EntityRead, Labels } from '@inquest/contracts';
import { groupBy } from '../collections';
import type { Link } from '../ranking/dependencies';
import type { Observations } from '../ranking/observations';
import type { AnyTelemetry } from '../telemetry';
import type { MetricSeries } from '../series';
import { MINUTE } from '../window';
import { blindSpot, byHarm, type FoundBlindSpot } from './blind-spot';
import { metricOf } from './reads';

export interface SurveyedSystem extends Observations {
  telemetry: AnyTelemetry[];
  reads: Map<Entity, EntityRead[]>;
  assumed: Map<Entity, Link[]>;
  /** The labels of recent alerts. */
  alerts: Labels[];
  until: number;
}

/** They watch the system, and no request of a user's passes through them. */
const MONITORING = /prometheus|alertmanager|grafana|thanos|victoria|vmagent|vmalert|otel-?col|pushgateway|blackbox/i;
const OF_REQUESTS = /http|rpc|request|response|calls/i;
/** A target with no sample for this long has been taken out of the configuration. */
const GONE = 5 * MINUTE;

const jobOf = ({ labels }: MetricSeries): string => labels.service ?? labels.job ?? '';
const namesOf = (entities: Iterable<Entity>): string[] => [...entities].map(({ name }) => name).sort();

/** Finds entities that are called but not monitored. The one with the most callers comes first. */
function unmonitored({ entities, graph, reads }: SurveyedSystem): FoundBlindSpot[] {
  const isUnread = (entity: Entity): boolean => (reads.get(entity) ?? []).every(({ by }) => by === 'callers');
  return entities.all
    .filter((entity) => graph.callersOf(entity).size > 0 && isUnread(entity))
    .sort((a, b) => graph.callersOf(b).size - graph.callersOf(a).size)
    .map((entity) =>
      blindSpot(entity.kind === 'service' ? 'unmonitored_service' : 'unmonitored_store', entity, {
        callers: namesOf(graph.callersOf(entity)),
      }),
    );
}

function unscraped({ measures, entities, until }: SurveyedSystem): FoundBlindSpot[] {
  const targets = measures.filter(
    ({ technology, series }) =>
      technology.id === 'process' && series.signal === 'up' && (series.times.at(-1) ?? 0) > until - GONE,
  );
  return [...groupBy(targets, ({ series }) => jobOf(series))].flatMap(([job, own]) => {
    const [first] = own;
    if (!first || own.some(({ series }) => series.values.at(-1) !== 0)) return [];
    const entity = first.owner ?? entities.reportedBy(first.series.labels)[0]?.entity;
    const addresses = own.map(({ series: { labels } }) => labels.instance ?? labels.pod ?? job);
    return [blindSpot('unscraped', entity ?? job, { name: job, targets: addresses })];
  });
}

/** A job is understood if a technology or a check describes its work, or its metrics are plainly those of requests. */
function notUnderstood({ telemetry, measures, signals, entities, reads }: SurveyedSystem): FoundBlindSpot[] {
  const described = measures.filter(
    ({ technology, spec }) => isCustom(technology) || technology.entity.layer !== 'service' || spec.role === 'requests',
  );
  const ofRequests = signals.filter(
    ({ role, series, attribution }) =>
      attribution === 'served' && role.category !== 'traffic' && OF_REQUESTS.test(series.name),
  );
  const understood = new Set([...described, ...ofRequests].map(({ series }) => jobOf(series)));
  const unknown = telemetry
    .flatMap(({ metrics = [] }) => metrics)
    .filter((series) => !series.technology && jobOf(series) && !understood.has(jobOf(series)));
  const ofJobs = [...groupBy(unknown, jobOf)]
    .filter(([job]) => !MONITORING.test(job))
    .map(([job, own]) => ({ job, metrics: [...new Set(own.map(metricOf))].sort() }))
    .sort((a, b) => b.metrics.length - a.metrics.length)
    .map(({ job, metrics }) => blindSpot('not_understood', entities.named(job)[0] ?? job, { name: job, metrics }));

  const isSeenWorking = (entity: Entity): boolean =>
    (reads.get(entity) ?? []).some(({ by }) => by === 'callers' || by === 'traces');
  const accounted = new Set([
    ...described.map(({ owner }) => owner),
    ...[...ofRequests, ...ofJobs].map(({ entity }) => entity),
  ]);
  const silent = entities.all.filter(
    (entity) =>
      entity.kind === 'service' &&
      reads.has(entity) &&
      !accounted.has(entity) &&
      !isSeenWorking(entity) &&
      !MONITORING.test(entity.name),
  );
  return [...ofJobs, ...silent.map((entity) => blindSpot('no_requests', entity))];
}

function unplacedAlerts({ alerts, entities }: SurveyedSystem): FoundBlindSpot[] {
  const addresses = new Set(entities.all.flatMap((entity) => entities.addressesOf(entity)));
  const jobs = new Set(entities.components.all.map(({ entity }) => entity.labels.job));
  function isPlaced(labels: Labels): boolean {
    const { services, hosts } = subjectOf(labels);
    const names = [...services, ...hosts, ...Object.values(labels)];
    return jobs.has(labels.job ?? '') || names.some((name) => addresses.has(name) || entities.named(name).length > 0);
  }
  const names = [...new Set(alerts.filter((labels) => !isPlaced(labels)).map(({ alertname = '' }) => alertname))];
  if (!names.length) return [];
  return [{ ...blindSpot('unplaced_alerts', '', { count: names.length, alerts: names }), about: names }];
}

function unknownEdges({ entities, graph, assumed, signals }: SurveyedSystem): FoundBlindSpot[] {
  const ofStores = [...assumed].flatMap(([entity, all]) => {
    const guessed = all.flatMap(({ to, origin }) => (origin === 'layers' ? [to] : []));
    const alike = groupBy(guessed, (store) => entities.componentOf(store)?.technology);
    const stores = [...alike].flatMap(([technology, same]) => (technology && same.length > 1 ? same : []));
    return entity.kind === 'service' && stores.length
      ? [blindSpot('which_store', entity, { stores: namesOf(stores) })]
      : [];
  });
  const served = signals.filter(({ attribution, entity }) => attribution === 'served' && entity.kind === 'service');
  const serving = [...new Set(served.map(({ entity }) => entity))];
  const hasCalls = serving.some((entity) => [...graph.calleesOf(entity)].some(({ kind }) => kind === 'service'));
  if (hasCalls || serving.length < 2) return ofStores;
  return [...ofStores, { ...blindSpot('no_calls', '', { count: serving.length }), about: namesOf(serving) }];
}

/** What the telemetry shows to be missing from itself. An entity gets only its worst, from which the others often follow. */
export function blindSpotsIn(system: SurveyedSystem): FoundBlindSpot[] {
  // Where a technology was left unread, an entity without metrics may only be one whose metrics were not read.
  const isWhole = system.telemetry.every(({ unread = [] }) => !unread.length);
  const finders = isWhole ? [unmonitored, unscraped, notUnderstood, unplacedAlerts, unknownEdges] : [unscraped];
  const all = finders.flatMap((find) => find(system));
  return [...groupBy(all.sort(byHarm), (spot) => spot.entity ?? spot).values()].flatMap((own) => own.slice(0, 1));
}
