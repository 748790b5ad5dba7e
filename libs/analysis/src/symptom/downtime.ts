import type { Entity } from '@inquest/contracts';
import { streakNear, valueAt } from '../curves';
import type { Measure } from '../metrics/measures';
import type { MetricSeries } from '../series';
import type { Window } from '../window';

/** It went down after `lastUp` and by `since`, and was still down at `until`. */
export interface Downtime {
  lastUp: number;
  since: number;
  until: number;
}

/** Whether each replica of these entities answered. */
export const availabilityOf = (own: Entity[], measures: Measure[]): MetricSeries[] =>
  measures
    .filter(({ owner, series }) => series.signal === 'up' && own.some((entity) => entity === owner))
    .map(({ series }) => series);

/** One missed scrape is not downtime, and nor is a target that was never seen up. */
function downtimeNear(up: MetricSeries, time: number): Downtime | undefined {
  const streak = streakNear(up, time, (value) => value === 0);
  const lastUp = streak && up.times[streak.first - 1];
  return streak && lastUp && streak.first !== streak.last
    ? { lastUp, since: streak.since, until: streak.until }
    : undefined;
}

/** When the service in question was down in the window. It reports no failures then, so its requests look healthy. */
export function downtimeIn({ from, to }: Window, own: Entity[], measures: Measure[]): Downtime | undefined {
  return availabilityOf(own, measures)
    .flatMap((series) => downtimeNear(series, to) ?? [])
    .find(({ lastUp, since, until }) => since <= to && until >= from - (since - lastUp));
}

/** A scrape that fails after this many seconds has timed out. */
const TIMED_OUT = 0.9;

/** Whether a target's scrape timed out at that time, as opposed to being refused. */
export function timedOut({ labels }: MetricSeries, time: number, measures: Measure[]): boolean {
  const scrapes = measures.find(
    ({ series }) => series.signal === 'scrapeTime' && series.labels.instance === labels.instance,
  );
  return scrapes !== undefined && (valueAt(scrapes.series, time) ?? 0) >= TIMED_OUT;
}

/** A replica's first requests after a freeze show in a rate within this many scrapes. */
const THAW_STEPS = 3;

/** A period in which a replica of these entities was frozen, and which ended just before the given time. */
export function freezeBefore(time: number, own: Entity[], measures: Measure[]): Downtime | undefined {
  return availabilityOf(own, measures)
    .flatMap((series) => {
      const downtime = downtimeNear(series, time);
      const hasJustEnded =
        downtime && downtime.until < time && time - downtime.until <= THAW_STEPS * (downtime.since - downtime.lastUp);
      return hasJustEnded && timedOut(series, downtime.until, measures) ? [downtime] : [];
    })
    .at(0);
}
