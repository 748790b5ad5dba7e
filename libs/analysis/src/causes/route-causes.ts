import type { Entity } from '@inquest/contracts';
import { type Anomaly, weightOf } from '../anomaly';
import { best } from '../collections';
import { around, between } from '../curves';
import type { Measure } from '../metrics/measures';
import type { SystemView } from '../system-view';
import { BELIEVED, isInWindow, timingOf, type Trouble } from '../symptom/trouble';
import type { Points } from '../series';
import { amount, moment, textOf } from '../words/phrase';
import type { Cause } from './cause';
import { say } from './words';

/** A service is cut off if it is left with under this share of its requests. */
const CUT_OFF = 0.35;
/** A proxy's errors show this much later than the stop of the service that causes them, at most. */
const JUST_BEFORE = 60_000;

interface Observed extends SystemView {
  anomalies: Anomaly[];
  measures: Measure[];
  rates: ReadonlyMap<Entity, Points>;
  trouble: Trouble;
  /** What the other checks found. */
  causes: Cause[];
}

/**
 * Finds a proxy that fails its requests at once, while the service behind it is healthy and receives none. The fault
 * lies between the two.
 */
export function routeCauses({
  entities,
  graph,
  window,
  anomalies,
  measures,
  rates,
  trouble,
  causes,
}: Observed): Cause[] {
  const current = anomalies.filter((anomaly) => anomaly.certainty >= BELIEVED && isInWindow(anomaly, window));
  const proxies = entities.components.all.filter(({ layer }) => layer === 'proxy').map(({ entity }) => entity);
  return proxies.flatMap((proxy) =>
    [...graph.calleesOf(proxy)].flatMap((service): Cause[] => {
      const isSeenByProxy = ({ entity, client }: Anomaly): boolean =>
        entity === proxy || (client === proxy && entity === service);
      const seen = current.filter(isSeenByProxy);
      const failing = best(
        seen.filter(({ category }) => category === 'errors'),
        weightOf,
      );
      const ups = measures.filter(({ owner, series }) => owner === service && series.signal === 'up');
      const rate = rates.get(service);
      if (!failing || !rate || !ups.length) return [];
      const wasDown = ({ series }: Measure): boolean =>
        between(series, failing.onset - JUST_BEFORE, Infinity).values.includes(0);
      if (ups.some(wasDown)) return [];

      const isTimed = measures.some(({ owner, spec }) => owner === proxy && spec.role === 'latency');
      const isMarkedDown = causes.some(
        ({ entity, check, partial }) => entity === service && check === 'down' && !partial,
      );
      const failsAtOnce = isTimed ? !seen.some(({ category }) => category === 'latency') : isMarkedDown;
      const isUnhealthy = current.some(
        ({ entity, client, category }) =>
          entity === service && !client && (category === 'errors' || category === 'latency'),
      );
      const { before } = around(rate, failing.onset, trouble.at);
      // The trouble may be over by the time of the diagnosis, so the rate is judged while the proxy was failing.
      const failedUntil = failing.course?.times[failing.course.end - 1] ?? Infinity;
      const now = Math.min(before, ...between(rate, failing.onset - 1, failedUntil).values);
      if (!failsAtOnce || isUnhealthy || !(now <= CUT_OFF * before)) return [];

      const since = failing.onset;
      const params = {
        name: proxy.name,
        service: service.name,
        since: moment(since),
        usual: amount(before, 'per_second'),
        now: amount(now, 'per_second'),
      };
      const text = say('route.reason', params);
      return [
        {
          code: 'proxy.cannot_reach',
          check: 'mismatch',
          entity: proxy,
          fault: 'errors',
          title: textOf(say('route.title', params)),
          reason: textOf(text),
          advice: [{ text: textOf(say('route.advice', params)) }],
          facts: [
            {
              kind: 'metric',
              text,
              points: rate,
              source: ups[0]?.source,
              since,
              unit: 'per_second',
              normal: before,
              now,
            },
          ],
          felt: ['failing'],
          since,
          timing: timingOf(since, 'mismatch', trouble),
          victims: [{ ...service, reason: textOf(say('route.victim', params)) }],
        },
      ];
    }),
  );
}
