import { groupBy } from '../collections';
import { type Measure, replicaOf } from '../metrics/measures';
import type { CheckContext } from './observation';
import { outagesOf } from './witnesses';

/** Adds what the checks need to know of the series as a whole. */
export function checkContextOf(
  measures: Measure[],
  given: Pick<CheckContext, 'trouble' | 'wasTroubled' | 'isAlertOn'>,
): CheckContext {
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
