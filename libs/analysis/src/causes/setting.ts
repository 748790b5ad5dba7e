import type { Entity } from '@inquest/contracts';
import { entryOf, groupBy } from '../collections';
import { type Measure, replicaOf } from '../metrics/measures';
import type { Setting } from './observation';
import { outagesOf } from './witnesses';

/** Adds what the checks need to know of the series as a whole. */
export function settingOf(measures: Measure[], given: Pick<Setting, 'trouble' | 'wasTroubled' | 'isAlertOn'>): Setting {
  const outages = groupBy(outagesOf(measures, given.trouble), ({ measure }) => replicaOf(measure.series));
  const starts = new Map<Entity | undefined, { time: number }>();
  for (const { owner, series } of measures) {
    const start = entryOf(starts, owner, () => ({ time: Infinity }));
    start.time = Math.min(start.time, series.times[0] ?? Infinity);
  }
  return {
    ...given,
    silentSince: ({ series }) => outages.get(replicaOf(series))?.[0]?.since,
    watchedSince: ({ owner }) => starts.get(owner)?.time ?? -Infinity,
  };
}
