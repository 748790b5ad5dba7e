import type { Entity } from '@inquest/contracts';
import { runNear } from '../curves';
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

/**
 * When what was asked about was down in the window. It then reports no failures, so its requests look well. One missed
 * scrape is not downtime, and nor is a target that was never seen up.
 */
export function downtimeIn({ from, to }: Window, own: Entity[], measures: Measure[]): Downtime | undefined {
  return availabilityOf(own, measures)
    .flatMap((series) => {
      const run = runNear(series, to, (value) => value === 0);
      const lastUp = run && series.times[run.first - 1];
      if (!run || !lastUp || run.first === run.last) return [];
      const step = run.since - lastUp;
      return run.since <= to && run.until >= from - step ? [{ lastUp, since: run.since, until: run.until }] : [];
    })
    .at(0);
}
