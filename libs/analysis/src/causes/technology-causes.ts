import { type CauseSpec, type Condition, hostOf } from '@inquest/catalogue';
import type { Entity, Labels } from '@inquest/contracts';
import { best, groupBy } from '../collections';
import { type Measure, replicaOf } from '../metrics/measures';
import { between, valueAt } from '../curves';
import { median } from '../statistics';
import { fits } from '../topology/places';
import { sentences } from '../wording';
import { amount, moment, type Params, textOf, worded } from '../words/phrase';
import type { Cause } from './cause';
import type { Fact } from './fact';
import { type Observation, observe, type CheckContext } from './observation';
import { meets, usualOf } from './breaches';
import { say } from './words';

/** One replica on which all of a cause's conditions held. */
interface Sighting {
  entity: Entity;
  lead: Observation;
  others: Observation[];
}

/** These tell the replicas of one entity apart, or say whose a series is. Any other label tells its parts apart. */
const PLACE = /^(cluster|namespace|service|job|instance|pod|node|address|entity|server|client|system|slot)$/;

const replicaIn = ({ series }: Measure): string | undefined => series.labels.slot ?? replicaOf(series);
const agree = (a: Labels, b: Labels): boolean => Object.keys(a).every((label) => (b[label] ?? a[label]) === a[label]);

/** Tests a further condition on the same replica, at the time of the first condition. */
function alongside(
  condition: Condition,
  lead: Observation,
  siblings: Measure[],
  checkContext: CheckContext,
): Observation | undefined {
  const { since, until } = lead.breach;
  const found = siblings
    .filter(({ series }) => series.signal === condition.signal && agree(series.labels, lead.measure.series.labels))
    .flatMap((measure): Observation[] => {
      const usual = usualOf(measure.series, Math.min(since, checkContext.trouble.latest) - 1, checkContext.wasTroubled);
      // A series that has ended keeps its last value.
      const during = between(measure.series, since - 1, until).values;
      const values = during.length ? during : [valueAt(measure.series, until) ?? NaN];
      const held = values.filter((value) => meets(condition, value, usual));
      const now = median(held.slice(-3));
      return held.length >= values.length / 3 && !values.some(Number.isNaN) ? [{ ...lead, measure, usual, now }] : [];
    });
  return best(found, ({ now }) => Math.abs(now));
}

/** The one other server that a series is about, by its name, its pod or its host. */
function peerOf({ series, owner }: Measure, namedBy: string[], ofTechnology: Measure[]): Entity | undefined {
  const names = namedBy.flatMap((label) => series.labels[label] ?? []);
  const isNamed = ({ owner: other, series: { labels } }: Measure): boolean =>
    other !== owner &&
    fits(labels, { cluster: series.labels.cluster, namespace: series.labels.namespace }) &&
    [other?.name, labels.pod, hostOf(labels.address ?? labels.instance ?? '')].some(
      (name) => name && names.includes(name),
    );
  const [peer, ...more] = new Set(ofTechnology.filter(isNamed).map((measure) => measure.owner));
  return more.length ? undefined : peer;
}

function sightingsOf(
  spec: CauseSpec,
  measures: Measure[],
  ofTechnology: Measure[],
  checkContext: CheckContext,
): Sighting[] {
  const [first, ...rest] = spec.when;
  return measures
    .filter(({ series }) => series.signal === first.signal)
    .flatMap((measure): Sighting[] => {
      const entity = measure.spec.calls && !spec.onCaller ? measure.callee : measure.owner;
      const lead = entity && observe(spec, measure, checkContext);
      if (!entity || !lead) return [];
      const others = rest.map((condition) => alongside(condition, lead, measures, checkContext));
      if (spec.unless?.some((condition) => alongside(condition, lead, measures, checkContext))) return [];
      const peer = spec.onPeer && peerOf(measure, spec.onPeer.namedBy, ofTechnology);
      return others.every((other) => other !== undefined) ? [{ entity: peer ?? entity, lead, others }] : [];
    });
}

function factOf({ measure, breach, usual, now, since }: Observation, entity: Entity, spec: CauseSpec): Fact {
  const { series, source } = measure;
  const { unit, name: what } = measure.spec;
  const replica = entity.kind === 'service' && replicaIn(measure);
  const params = {
    name: replica ? `${entity.name} (${replica})` : entity.name,
    what: worded(what),
    usual: amount(usual, unit),
    now: amount(now, unit),
    since: moment(breach.since),
  };
  const isTold = series.signal === spec.when[0].signal || spec.sentence.en.includes(`{${series.signal}}`);
  const seen = { series, source, entity, since, part: isTold ? ('reason' as const) : undefined };
  if (spec.when[0].changed) return { ...seen, kind: 'change', text: say('signal.changed', params) };
  const moved = since !== null && Number.isFinite(usual) && now !== usual;
  const text = say(moved ? (now > usual ? 'signal.rose' : 'signal.fell') : 'signal.is', params);
  return { ...seen, text, unit, normal: usual, now };
}

function paramsOf({ entity, lead, others }: Sighting): Params {
  const params: Params = { ...lead.measure.series.labels, name: entity.name, since: moment(lead.breach.since) };
  for (const { measure, usual, now } of [lead, ...others]) {
    const { signal = '' } = measure.series;
    const show = (value: number): Params[string] =>
      amount(measure.spec.unit === 'count' && value > 2 ? Math.round(value) : value, measure.spec.unit);
    // A change has no level, and its signal may share a name with the label that tells what changed.
    if (Number.isFinite(now)) params[signal] = show(now);
    if (Number.isFinite(usual)) params[`${signal}.usual`] = show(usual);
  }
  return params;
}

/** The replicas of an entity that could have shown a cause: those that had its signal at that time. */
function watchedReplicas({ entity, lead }: Sighting, measures: Measure[], step: number): Set<string> {
  const { series, callee } = lead.measure;
  const peers = measures.filter(
    (other) =>
      other.series.signal === series.signal &&
      (callee === entity ? other.callee : other.owner) === entity &&
      (other.series.times.at(-1) ?? 0) >= lead.breach.since - step,
  );
  return new Set(peers.flatMap((other) => replicaIn(other) ?? []));
}

function causeOf(spec: CauseSpec, sightings: Sighting[], measures: Measure[], checkContext: CheckContext): Cause[] {
  const worst = best(
    sightings,
    ({ lead }) => lead.timing + Number(lead.measured) + Math.log1p(Math.abs(lead.now) || 0) / 1000,
  );
  if (!worst) return [];
  const { entity, lead, others } = worst;
  const fitting = sightings.filter((one) => one.lead.timing >= lead.timing / 2);
  const replicas = [...new Set(fitting.flatMap((one) => replicaIn(one.lead.measure) ?? []))].sort();
  const all = entity.kind === 'service' ? watchedReplicas(worst, measures, checkContext.trouble.step).size : 0;
  const partial = replicas.length > 0 && replicas.length < all;
  const counts = { count: replicas.length, all, which: replicas };

  const { labels } = lead.measure.series;
  const parts = Object.entries(labels).filter(([label]) => !PLACE.test(label));
  const which = partial && replicas.length === 1 ? (labels.slot ? ['slot'] : ['instance', 'pod']) : [];
  const some = say(replicas.length > 1 ? 'replicas.several' : 'replicas.one', { name: entity.name, which: replicas });
  const params = { ...paramsOf(worst), ...(partial && { name: some }) };
  const namesReplicas = partial && spec.sentence.en.includes('{name}');
  const lastEnd = Math.max(...sightings.map((one) => one.lead.endedAt ?? Infinity));
  const isLost = spec.code.endsWith('down');
  const sentence = worded(spec.sentence, params);
  const title = worded(spec.onPeer && entity !== lead.measure.owner ? spec.onPeer.title : spec.title, params);
  return [
    {
      code: spec.code,
      check: spec.check,
      entity,
      labels: Object.fromEntries([
        ...parts,
        ...which.flatMap((label) => (labels[label] ? [[label, labels[label]]] : [])),
      ]),
      partial,
      replicas,
      stopped: spec.stopped,
      fault: spec.fault,
      title: textOf(partial ? say(isLost ? 'replicas.lost' : 'replicas.title', { title, ...counts }) : title),
      reason: sentences(
        sentence,
        all > 1 && replicas.length > 0 && !namesReplicas && say(partial ? 'replicas.some' : 'replicas.all', counts),
      ),
      advice: [{ text: textOf(worded(spec.advice, params)), ...(spec.command && { command: spec.command }) }],
      facts: [lead, ...others].map((observation) => factOf(observation, entity, spec)),
      felt: spec.felt,
      weak: spec.weak,
      since: lead.since,
      endedAt: spec.check === 'down' && lastEnd < Infinity ? lastEnd : undefined,
      timing: lead.timing,
      measured: lead.measured,
    },
  ];
}

/** Runs the catalogue's checks. When several checks see one mechanism, the first that fits the time is kept. */
export function technologyCauses(measures: Measure[], checkContext: CheckContext): Cause[] {
  const causes: Cause[] = [];
  for (const [technology, all] of groupBy(measures, (measure) => measure.technology)) {
    for (const own of groupBy(all, ({ owner }) => owner).values()) {
      for (const spec of technology.causes) {
        const byEntity = groupBy(sightingsOf(spec, own, all, checkContext), ({ entity }) => entity);
        for (const sightings of byEntity.values()) causes.push(...causeOf(spec, sightings, own, checkContext));
      }
    }
  }
  return [...groupBy(causes, ({ entity }) => entity).values()].flatMap((own) =>
    [...groupBy(own, ({ code }) => code).values()].flatMap(
      (ways) => best(ways, ({ timing, measured }) => Math.min(timing, 0.8) + Number(measured)) ?? [],
    ),
  );
}
