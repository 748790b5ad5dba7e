import type { Grid } from '../grid';
import type { Conventions } from '@inquest/catalogue';
import type { Sized } from './census';
import { gaugeTemplate, type Layout, type Reading, readingsOf } from './readings';

export interface Budget {
  queries: number;
  series: number;
}

export interface PlannedReading {
  reading: Reading;
  query: string;
  divisor?: string;
  /** Picks its series from a query that holds several gauges. */
  metric?: string;
}

export interface Plan {
  readings: PlannedReading[];
  byReplica: boolean;
  /** The families that the budget left out. */
  skipped: string[];
}

/** Prometheus takes about a second of one core for every two million samples that it rates and sums. */
export const MAX_SAMPLES = 12e6;
/** Quantiles cost ten times what means do and seldom rank differently, so past this they wait for the closer look. */
const QUANTILE_SAMPLES = { wide: 0.4e6, close: 3e6 };
const TYPICAL_BUCKETS = 12;
/** Keeps a reply far below its size limit. */
const BATCH_SERIES = 2000;
const BATCH_GAUGES = 20;

function fit(families: Sized[], layout: Layout, matchers: string[], budget: Budget, quantileSamples: number): Plan {
  const { start, end, interval } = layout.grid;
  const samplesEach = (end - start) / interval + 1;
  const plan: Plan = { readings: [], byReplica: layout.byReplica, skipped: [] };
  const batches: { shape: string; families: Sized[]; series: number; planned: PlannedReading[] }[] = [];
  const left = { ...budget, samples: MAX_SAMPLES };
  const costly: { planned: PlannedReading; samples: number }[] = [];

  for (const family of families) {
    const planned = readingsOf(family, layout).map((reading): PlannedReading => ({
      reading,
      query: reading.value(matchers),
      divisor: reading.divisor?.(matchers),
    }));
    const cheap = planned.filter(({ reading }) => !reading.costly);
    const shape = family.kind === 'gauge' ? cheap[0]!.query.replace(family.name, '') : '';
    const size = layout.byReplica ? family.replicas : family.services;
    let batch = batches.find(
      (open) => open.shape === shape && open.families.length < BATCH_GAUGES && open.series + size <= BATCH_SERIES,
    );
    const queries = batch ? 0 : cheap.length;
    const samples = family.series * samplesEach * Math.min(2, cheap.length);
    if (queries > left.queries || samples > left.samples || size * cheap.length > left.series) {
      plan.skipped.push(family.name);
      continue;
    }
    left.queries -= queries;
    left.series -= size * cheap.length;
    left.samples -= samples;
    plan.readings.push(...cheap);
    for (const one of planned.filter(({ reading }) => reading.costly)) {
      costly.push({ planned: one, samples: family.series * TYPICAL_BUCKETS * samplesEach });
    }
    if (!shape) continue;
    if (!batch) batches.push((batch = { shape, families: [], series: 0, planned: [] }));
    batch.families.push(family);
    batch.planned.push(...cheap);
    batch.series += size;
  }

  for (const batch of batches.filter((one) => one.families.length > 1)) {
    const query = gaugeTemplate(batch.families, layout)(matchers);
    for (const planned of batch.planned) Object.assign(planned, { query, metric: planned.reading.name });
  }
  left.samples = Math.min(left.samples, quantileSamples);
  for (const { planned, samples } of costly) {
    if (left.queries < 1 || samples > left.samples) break;
    left.queries--;
    left.samples -= samples;
    plan.readings.push(planned);
  }
  return plan;
}

/** Takes the families in order for as long as the budget lasts. Replicas are kept apart if there is room for them. */
export function planSurvey(
  families: Sized[],
  { conventions, grid, matchers }: { conventions: Conventions; grid: Grid; matchers: string[] },
  budget: Budget,
  depth: 'wide' | 'close',
): Plan {
  const detailed = { conventions, grid, byReplica: true };
  const series = families.reduce((sum, family) => sum + family.replicas * readingsOf(family, detailed).length, 0);
  // Half is held back, for the replicas that ended before the census.
  const byReplica = series <= budget.series / 2;
  return fit(families, { ...detailed, byReplica }, matchers, budget, QUANTILE_SAMPLES[depth]);
}
