import type { Entity, Labels } from '@inquest/contracts';
import type { Attribution } from '../anomaly';
import { groupBy, itemAt, type NonEmpty } from '../collections';
import type { SystemView } from '../system-view';
import { mean } from '../statistics';
import type { AnyTelemetry } from '../telemetry';
import type { Points } from '../series';
import type { MetricSeries } from '../series';
import { type Role, roleReader } from './roles';

/** A series as levels or rates, with what it measures and whose it is. */
export interface Signal extends Points {
  series: MetricSeries;
  source: number;
  role: Role;
  entity: Entity;
  client?: Entity;
  attribution: Attribution;
  /** The same for the series of all replicas. */
  group: string;
  /** It was a counter, so that each sample covers exactly one step. */
  counter: boolean;
}

/** This many points are enough for a chart. */
const MAX_POINTS = 240;
/** Finer samples hold too few requests to mean much, so they are averaged to this step, as far as enough are left. */
const STEADY_STEP = 10_000;
const MIN_POINTS = 20;
const REPLICA_LABELS = new Set([
  'pod',
  'instance',
  'node',
  'id',
  'uid',
  'image',
  'name',
  'version',
  'pod_template_hash',
]);
/** Where OpenTelemetry's client metrics name the other end. */
const PEER_LABELS = ['peer_service', 'server_address', 'net_peer_name'];
const COUNTER_NAME = /[_.](total|count|sum)$/;

export function stepOf(times: number[]): number {
  let step = Infinity;
  // Samples go missing and never come early, so the shortest of some intervals is the step. The last are the finest.
  for (let index = Math.max(1, times.length - 7); index < times.length; index++)
    step = Math.min(step, itemAt(times, index) - itemAt(times, index - 1));
  return step < Infinity ? step : 0;
}

/**
 * A series may keep a counter's name after `rate()`, so the values decide: a counter falls only when it is reset. All
 * series of a metric are judged together, because one that counts rare events looks like a gauge that stepped up.
 */
function areCounters(all: NonEmpty<MetricSeries>): boolean {
  const { name, type } = all[0];
  if (type || !COUNTER_NAME.test(name)) return type === 'counter';
  let rises = 0;
  let falls = 0;
  let steps = 0;
  for (const { values } of all) {
    steps += values.length - 1;
    for (let index = 1; index < values.length; index++) {
      const change = (values[index] ?? NaN) - (values[index - 1] ?? NaN);
      if (change > 0) rises++;
      else if (change < 0) falls++;
    }
  }
  return falls * 8 <= rises && (name.endsWith('total') || rises > steps / 10);
}

function rateOf({ times, values }: Points): Points {
  return {
    times: times.slice(1),
    values: values.slice(1).map((value, index) => {
      const previous = itemAt(values, index);
      const increase = value >= previous ? value - previous : value;
      return (increase * 1000) / (itemAt(times, index + 1) - itemAt(times, index));
    }),
  };
}

/** A histogram's `_sum` over its `_count`. */
function meanOf(sum: Points, count: Points): Points {
  const counts = new Map(count.times.map((time, index) => [time, itemAt(count.values, index)]));
  const means: Points = { times: [], values: [] };
  sum.times.forEach((time, index) => {
    const requests = counts.get(time);
    if (!requests) return;
    means.times.push(time);
    means.values.push(itemAt(sum.values, index) / requests);
  });
  return means;
}

/** Blocks are counted from the end, so that the newest samples fill one. */
export function thinned(points: Points): Points {
  const { length } = points.times;
  if (length < 2 * MIN_POINTS) return points;
  // A connector has already chosen coarse steps for the history and fine ones for the last minutes.
  if (length <= 2 * MAX_POINTS && stepOf(points.times.slice(0, 8)) > 1.5 * stepOf(points.times)) return points;
  const steady = Math.min(Math.floor(STEADY_STEP / stepOf(points.times)), Math.floor(length / MIN_POINTS));
  const size = Math.max(Math.ceil(length / MAX_POINTS), steady);
  if (size <= 1) return points;
  const thin: Points = { times: [], values: [] };
  for (let end = points.times.length % size || size; end <= points.times.length; end += size) {
    thin.times.push(itemAt(points.times, end - 1));
    thin.values.push(mean(points.values.slice(Math.max(0, end - size), end)));
  }
  return thin;
}

export function identify(labels: Labels): { shared: string; replica: string } {
  let shared = '';
  let replica = '';
  for (const key of Object.keys(labels).sort()) {
    if (REPLICA_LABELS.has(key)) replica += `\0${key}=${labels[key]}`;
    else shared += `\0${key}=${labels[key]}`;
  }
  return { shared, replica };
}

function locate(
  series: MetricSeries,
  role: Role,
  view: SystemView,
): Pick<Signal, 'entity' | 'client' | 'attribution'> | null {
  const { entities, graph } = view;
  const { labels } = series;
  const owner = entities.ownerOf(series);
  if (owner?.kind === 'service' && labels.node) {
    graph.addPlacement(owner, entities.get(labels.node, { cluster: labels.cluster }, 'node'));
  }
  const perRequest = role.category === 'latency' || role.category === 'errors';
  const address = labels.server ?? (role.side === 'client' ? PEER_LABELS.map((key) => labels[key]).find(Boolean) : '');
  const server = address ? entities.peer(address, labels) : undefined;
  const caller = labels.client ? entities.peer(labels.client, labels) : role.side === 'client' ? owner : undefined;
  const callee = server ?? (labels.client ? owner : undefined);
  if (caller && callee && caller !== callee && !graph.isRemoved(caller, callee)) {
    graph.addCall(caller, callee);
    if (perRequest || role.category === 'traffic') {
      const seenByCaller = owner ? owner === caller : role.side === 'client';
      return { entity: callee, client: caller, attribution: seenByCaller ? 'call' : 'served' };
    }
  }
  const entity = owner ?? server;
  if (!entity) return null;
  if (role.side === 'client' && (perRequest || role.category === 'traffic')) return { entity, attribution: 'outbound' };
  return { entity, attribution: perRequest ? 'served' : 'own' };
}

export function readSignals(telemetry: AnyTelemetry[], view: SystemView): Signal[] {
  // Of a series that several inputs hold, the one with the most samples is used.
  const distinct = new Map<string, { series: MetricSeries; source: number; shared: string; replica: string }>();
  telemetry.forEach(({ metrics = [] }, source) => {
    for (const series of metrics) {
      if (series.technology) continue;
      const { shared, replica } = identify(series.labels);
      const key = (series.name || series.query) + shared + replica;
      const longest = distinct.get(key)?.series.times.length ?? 1;
      if (series.times.length >= longest) distinct.set(key, { series, source, shared, replica });
    }
  });

  const metrics = groupBy(
    [...distinct.values()].map(({ series }) => series),
    ({ name, type }) => name + type,
  );
  const counters = new Set([...metrics.values()].filter(areCounters).flat());
  const roleOf = roleReader();
  const signals: Signal[] = [];
  for (const { series, source, shared, replica } of distinct.values()) {
    let role = roleOf(series);
    const place = role && locate(series, role, view);
    if (!role || !place) continue;
    const counter = counters.has(series);
    let points = counter ? rateOf(series) : series;
    const count = series.name.endsWith('_sum') && distinct.get(series.name.replace(/sum$/, 'count') + shared + replica);
    if (count) points = meanOf(points, counter ? rateOf(count.series) : count.series);
    else if (counter && role.unit === 'none') role = { ...role, unit: 'per_second' };
    const { times, values } = thinned(points);
    // The owner is part of the group since, for an exporter's series, only the pod tells whose it is.
    const group = `${series.name}${shared}\0${place.entity.name}`;
    const name = count ? `${series.name} / ${count.series.name}` : series.name;
    if (times.length)
      signals.push({
        series: count ? { ...series, name } : series,
        source,
        role,
        times,
        values,
        group,
        counter,
        entity: place.entity,
        client: place.client,
        attribution: place.attribution,
      });
  }
  return signals;
}
