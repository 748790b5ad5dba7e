import type { Entity } from '@inquest/contracts';
import { best, groupBy, highest } from '../collections';
import type { Signal } from '../metrics/signals';
import { simultaneous, timingOf } from '../symptom/trouble';
import type { SystemView } from '../system-view';
import { around, total } from '../curves';
import type { Points } from '../series';
import { amount, moment, textOf } from '../words/phrase';
import type { Cause } from './cause';
import { novelty, type CheckContext } from './observation';
import { breachesOf, usualOf } from './breaches';
import { say } from './words';

/** Traffic that has not grown by this factor, and by this many requests a second, is no surge. */
const LEAST_FACTOR = 1.8;
const LEAST_RISE = 3;
/** Systems are built to take a doubling, so under this factor it may well be harmless. */
const CLEAR_FACTOR = 2.6;
/** The extra requests came from the callers if their own traffic rose by this share of the extra, or by this factor. */
const BROUGHT_SHARE = 0.3;
const BROUGHT_FACTOR = 1.5;

interface Rise {
  since: number;
  until: number;
  usual: number;
  now: number;
  timing: number;
}

function riseOf(rate: Points, checkContext: CheckContext): Rise | undefined {
  const { trouble, wasTroubled } = checkContext;
  const usual = usualOf(rate, Math.max(trouble.earliest, trouble.latest - 4 * simultaneous(trouble)), wasTroubled);
  const breaches = breachesOf(rate, (value) => value >= Math.max(LEAST_FACTOR * usual, usual + LEAST_RISE));
  const breach = breaches.find(({ until, first, last }) => until >= trouble.at - 2 * trouble.step && last > first);
  if (!breach?.first) return undefined;
  const timing = timingOf(breach.since, 'surge', trouble) * novelty(rate, breaches, breach, checkContext);
  return { ...breach, usual, now: around(rate, breach.since, breach.until).after, timing };
}

function hasBrought(rate: Points, { since, until, usual, now }: Rise): boolean {
  const { before, after } = around(rate, since, until);
  return after - before >= BROUGHT_SHARE * (now - usual) || after >= BROUGHT_FACTOR * before;
}

function causeOf(kind: 'surge' | 'repeats', entity: Entity, rise: Rise, shown: Signal[], rate: Points): Cause {
  const busiest = best(shown, ({ values }) => values.at(-1) ?? 0);
  const { since, usual, now, timing } = rise;
  const params = {
    name: entity.name,
    callee: busiest?.entity.name ?? '',
    since: moment(since),
    usual: amount(usual, 'per_second'),
    now: amount(now, 'per_second'),
  };
  const text = say(`${kind}.reason`, params);
  const queries = shown.flatMap(({ series }) => (series.name === busiest?.series.name && series.query) || []);
  const series = busiest && {
    ...busiest.series,
    query: queries.length > 1 ? `sum(${queries.join(' or ')})` : queries[0],
    link: undefined,
  };
  return {
    code: kind === 'surge' ? 'traffic.surge' : 'traffic.repeated_calls',
    check: kind === 'surge' ? 'surge' : 'amplification',
    entity,
    fault: kind === 'surge' ? 'capacity' : 'behaviour',
    title: textOf(say(`${kind}.title`)),
    reason: textOf(text),
    advice: [{ text: textOf(say(`${kind}.advice`, params)) }],
    facts: [
      {
        kind: 'metric',
        text,
        series,
        source: busiest?.source,
        points: rate,
        since,
        unit: 'per_second',
        normal: usual,
        now,
      },
    ],
    felt: ['slow'],
    weak: now < CLEAR_FACTOR * usual,
    since,
    timing,
  };
}

/**
 * If a caller makes more calls for the same number of requests, the caller is at fault: it retries, or calls in a loop.
 */
function repeatedCalls(counted: Signal[], rates: ReadonlyMap<Entity, Points>, checkContext: CheckContext): Cause[] {
  const byClient = groupBy(counted, ({ client }) => client);
  return [...byClient].flatMap(([client, all]) => {
    const load = client?.kind === 'service' && rates.get(client);
    if (!client || !load) return [];
    const byCallee = groupBy(all, ({ entity, series }) => `${entity.name}\0${series.name}`);
    return [...byCallee.values()].flatMap((calls) => {
      const rate = total(calls);
      const rise = riseOf(rate, checkContext);
      const { before, after } = around(load, rise?.since ?? 0, rise?.until ?? 0);
      return rise && after < BROUGHT_FACTOR * before ? [causeOf('repeats', client, rise, calls, rate)] : [];
    });
  });
}

/** A surge is measured where requests come in, and never on what they are passed on to. */
export function trafficCauses(
  signals: Signal[],
  rates: ReadonlyMap<Entity, Points>,
  { entities, graph, own }: SystemView & { own: Entity[] },
  checkContext: CheckContext,
): Cause[] {
  // Only a rate that a connector computed is sure to be in requests per second.
  const counted = signals.filter(
    ({ role, series, attribution }) =>
      role.category === 'traffic' && series.name.endsWith(':rate') && attribution !== 'outbound',
  );
  const byEntity = groupBy(counted, ({ entity }) => entity);
  const entries = [...rates].filter(([entity]) => entity.kind === 'proxy').map(([, rate]) => rate);
  const surges = [...rates].flatMap(([entity, rate]): Cause[] => {
    const all = byEntity.get(entity) ?? [];
    const rise = all.length && entities.layerOf(entity) === 'service' ? riseOf(rate, checkContext) : undefined;
    if (!rise || (entries.length && !entries.some((entry) => hasBrought(entry, rise)))) return [];
    const calls = groupBy(all, ({ client }) => client);
    const isPassedOn = [...graph.callersOf(entity)].some((caller) => {
      const theirs = calls.has(caller) ? total(calls.get(caller) ?? []) : rates.get(caller);
      return caller.kind === 'service' && theirs && hasBrought(theirs, rise);
    });
    return isPassedOn ? [] : [causeOf('surge', entity, rise, calls.get(undefined) ?? all, rate)];
  });
  // One surge shows in every service that it passes. It is named at the alert's own, or else where most of it enters.
  const entering = highest(entries, (entry) => {
    const { before, after } = around(entry, surges[0]?.since ?? 0, checkContext.trouble.at);
    return after - before || 0;
  });
  const likeness = ({ entity, facts: [fact] }: Cause): number => {
    const rise = (fact?.now ?? 0) - (fact?.normal ?? 0);
    return own.includes(entity) ? Infinity : entering ? -Math.abs(Math.log(rise / entering)) : rise;
  };
  const surge = best(
    surges.filter(({ timing }) => timing >= highest(surges, (other) => other.timing) / 2),
    likeness,
  );
  return [...(surge ? [surge] : []), ...repeatedCalls(counted, rates, checkContext)];
}
