import { groupBy } from '../collections';
import { type Measure, replicaOf } from '../metrics/measures';
import type { Setting } from './observation';
import { outagesOf } from './witnesses';

/** Adds what the checks need to know of the series as a whole. */
export function settingOf(measures: Measure[], given: Pick<Setting, 'trouble' | 'wasTroubled' | 'isAlertOn'>): Setting {
  const outages = groupBy(outagesOf(measures, given.trouble), ({ measure }) => replicaOf(measure.series));
  const firstSamples = <Key>(keyOf: (measure: Measure) => Key): ((measure: Measure) => number) => {
    const firsts = new Map<Key, number>();
    for (const measure of measures) {
      const key = keyOf(measure);
      firsts.set(key, Math.min(firsts.get(key) ?? Infinity, measure.series.times[0] ?? Infinity));
    }
    return (measure) => firsts.get(keyOf(measure)) ?? -Infinity;
  };
  return {
    ...given,
    silentSince: ({ series }) => outages.get(replicaOf(series))?.[0]?.since,
    watchedSince: firstSamples(({ owner }) => owner),
    bornAt: firstSamples(({ series }) => replicaOf(series)),
  };
}
