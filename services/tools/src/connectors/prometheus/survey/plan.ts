import { type Technology } from '@inquest/catalogue';
import { type Grid, pointsOf, stretchesOf } from '../grid';
import { type Among, batchesOf } from './batches';
import type { Sized } from './census';
import { type Layout, type SignalQuery, familySignalsOf } from './signal-queries';
import { metricsOf, signalsOf } from './signals';
import type { Spelling } from './spelling';

export interface Budget {
  /** Requests. */
  queries: number;
  series: number;
  /** `MAX_SAMPLES`, unless given. */
  samples?: number;
}

export interface PlannedSignal {
  signal: SignalQuery;
  matchers: string[];
  /** About how many series it reads. */
  series: number;
  technology?: Technology;
}

export interface Plan {
  signals: PlannedSignal[];
  /** About how many samples it reads. */
  samples: number;
  /** About how many series it gives. */
  results: number;
  /** What the budget left out. */
  skippedFamilies: string[];
  skippedTechnologies: Technology[];
}

/** What a server has under some matchers. */
export interface Inventory {
  spelling: Spelling;
  technologies: Technology[];
  /** The sizes of the technologies' metrics. */
  sizes: ReadonlyMap<string, Sized>;
  /** For a technology that is scraped more slowly than the rest, the window that its rates need. */
  windows: ReadonlyMap<string, number>;
  /** The metrics that no technology knows, the most relevant first. */
  families: Sized[];
}

export interface Setting extends Omit<Layout, 'byReplica'> {
  grid: Grid;
  matchers: string[];
  /** What to fall back on for a technology that is too large: the alert's own namespace. */
  nearby?: string[];
  /** Only these services or machines are read. */
  among?: Among;
}

/** `around` always combines the replicas of a service, and the others do only if they are too many. */
export type Depth = 'around' | 'wide' | 'close';

/** Prometheus takes about a second of one core for every two million samples that it rates and sums. */
export const MAX_SAMPLES = 12e6;
/** Quantiles cost ten times what means do and seldom rank differently, so past this they wait for the closer look. */
const QUANTILE_SAMPLES = { around: 0, wide: 0.2e6, close: 3e6 };
const TYPICAL_BUCKETS = 12;

/** Something to read whole or not at all. */
interface Item {
  signals: PlannedSignal[];
  /** How many series it gives. */
  results: number;
  /** Its quantiles, which are read only if there is room at the end. */
  costly: PlannedSignal[];
}

function itemOf(planned: (PlannedSignal & { results: number })[]): Item {
  const cheap = planned.filter(({ signal }) => !signal.costly);
  return {
    signals: cheap,
    results: cheap.reduce((sum, { results }) => sum + results, 0),
    costly: planned
      .filter(({ signal }) => signal.costly)
      .map((one) => ({ ...one, series: one.series * TYPICAL_BUCKETS })),
  };
}

function technologyItem(technology: Technology, inventory: Inventory, layout: Layout, matchers: string[]): Item {
  const sizes = metricsOf(technology, inventory.spelling.metrics).flatMap((name) => inventory.sizes.get(name) ?? []);
  const signals = signalsOf(technology, inventory.spelling, layout, inventory.windows.get(technology.id));
  const isRolledUp = !layout.byReplica && technology.entity.layer === 'service';
  return itemOf(
    signals.map((signal) => {
      const size = sizes.find(({ name }) => name.startsWith(signal.name.replace(/:\w+$/, '')));
      const results = (isRolledUp ? size?.services : size?.replicas) ?? 1;
      return { signal, matchers, series: size?.series ?? 1, technology, results };
    }),
  );
}

function familyItem(family: Sized, layout: Layout, matchers: string[]): Item {
  const results = layout.byReplica ? family.replicas : family.services;
  return itemOf(
    familySignalsOf(family, layout).map((signal) => ({ signal, matchers, series: family.series, results })),
  );
}

/**
 * Takes the technologies and then the families, for as long as the budget lasts. Requests come before the rest of
 * either, since a cause is tied to an alert through them. Replicas are kept apart if there is room for them.
 */
export function planSurvey(inventory: Inventory, setting: Setting, budget: Budget, depth: Depth): Plan {
  const { grid, matchers, nearby } = setting;
  const { technologies, families } = inventory;
  const detailed = { ...setting, byReplica: true };
  const whole = [
    ...technologies.map((technology) => technologyItem(technology, inventory, detailed, matchers)),
    ...families.map((family) => familyItem(family, detailed, matchers)),
  ];
  // Half is held back, for the replicas that ended before the census.
  const hasRoom = whole.reduce((sum, { results }) => sum + results, 0) <= budget.series / 2;
  const layout = { ...setting, byReplica: hasRoom && depth !== 'around' };

  const plan: Plan = { signals: [], samples: 0, results: 0, skippedFamilies: [], skippedTechnologies: [] };
  const samplesEach = Math.max(pointsOf(grid), (grid.end - grid.start) / grid.interval);
  const left = { series: budget.series, samples: budget.samples ?? MAX_SAMPLES };
  const quantiles: PlannedSignal[] = [];
  const take = ({ signals, results, costly }: Item): boolean => {
    const samples = signals.reduce((sum, { series }) => sum + series * samplesEach, 0);
    const requests = batchesOf([...plan.signals, ...signals]).length * stretchesOf(grid).length;
    if (requests > budget.queries || samples > left.samples || results > left.series) return false;
    left.series -= results;
    left.samples -= samples;
    plan.samples += samples;
    plan.results += results;
    plan.signals.push(...signals);
    quantiles.push(...costly);
    return true;
  };
  const takeTechnology = (technology: Technology): void => {
    const item = technologyItem(technology, inventory, layout, matchers);
    if (take(item)) return;
    plan.skippedTechnologies.push(technology);
    if (nearby)
      plan.signals.push(...item.signals.map((one) => ({ ...one, matchers: [...matchers, ...nearby], series: 1 })));
  };
  const takeFamily = (family: Sized): void => {
    if (!take(familyItem(family, layout, matchers))) plan.skippedFamilies.push(family.name);
  };
  // Runtimes and pods have a series for every replica, and can wait for the closer look.
  const isOfReplicas = ({ entity, signals }: Technology): boolean =>
    entity.layer === 'host' ||
    (entity.layer === 'service' && !Object.values(signals).some(({ role }) => role === 'requests'));
  technologies.filter((technology) => !isOfReplicas(technology)).forEach(takeTechnology);
  families.filter(({ rank }) => rank < 1).forEach(takeFamily);
  technologies.filter(isOfReplicas).forEach(takeTechnology);
  families.filter(({ rank }) => rank >= 1).forEach(takeFamily);

  left.samples = Math.min(left.samples, QUANTILE_SAMPLES[depth]);
  for (const quantile of left.samples ? quantiles : []) take({ signals: [quantile], results: 0, costly: [] });
  return plan;
}
