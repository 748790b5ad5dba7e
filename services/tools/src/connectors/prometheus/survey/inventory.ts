import { technologiesAmong, type Technology } from '@inquest/catalogue';
import { type Grid, SAMPLES_PER_WINDOW } from '../grid';
import { duration, selector } from '../promql/selector';
import type { Source } from '../source';
import { TAG, tagged } from './batches';
import { takeCensus } from './census';
import { type Family, familiesOf } from './families';
import type { Inventory } from './plan';
import { metricsOf } from './signals';

/** The names that a server has under some matchers, sorted into technologies and the rest. */
export interface Names {
  metrics: ReadonlySet<string>;
  technologies: Technology[];
  families: Family[];
}

/** No budget reaches further down the list, and the census of more would itself be a burden. */
export const MAX_FAMILIES = 400;
/** In seconds: over how long a technology's samples are counted. */
const SAMPLING_SPAN = 300;

export function metricNames({ api, period }: Source, matchers: string[]): Promise<string[]> {
  // A selector needs one matcher that an absent label fails.
  const selectors = matchers.length ? [`{${['__name__!=""', ...matchers].join(',')}}`] : [];
  return api.labelValues('__name__', period.from, period.to, selectors);
}

/** `own` keeps the stock metrics that no technology knows, for a look at one service. */
export async function findNames(source: Source, matchers: string[], own = false): Promise<Names> {
  const [names, types] = await Promise.all([metricNames(source, matchers), source.api.types()]);
  const metrics = new Set(names);
  const technologies = technologiesAmong(metrics);
  const known = new RegExp(`^(?:${technologies.map((technology) => technology.metrics).join('|') || '$'})`);
  return {
    metrics,
    technologies,
    families: familiesOf(
      names.filter((name) => !known.test(name)),
      types,
      own,
    ),
  };
}

/** Exporters of stores are often scraped less often than services, and a window that suits those would give no rate. */
async function windowsOf(
  { api }: Source,
  { metrics, technologies }: Names,
  grid: Grid,
  matchers: string[],
): Promise<Map<string, number>> {
  const span = Math.min(SAMPLING_SPAN, grid.end - grid.start);
  const counts = technologies.flatMap(({ id, recognisedBy }) => {
    const metric = recognisedBy.find((name) => metrics.has(name));
    const samples = metric && `count_over_time(${selector(metric, matchers)}[${duration(span)}])`;
    return samples ? [tagged(`quantile(0.25, max by (job) (${samples}))`, id)] : [];
  });
  const found = counts.length ? await api.instant(counts.join(' or '), grid.end) : [];
  const intervals = found.map(({ labels, values: [count = 1] }) => [labels[TAG] ?? '', span / count] as const);
  return new Map(
    intervals
      .filter(([, interval]) => interval > 1.4 * grid.interval)
      .map(([id, interval]) => [id, SAMPLES_PER_WINDOW * interval]),
  );
}

export async function takeInventory(source: Source, names: Names, grid: Grid, matchers: string[]): Promise<Inventory> {
  const { metrics, technologies } = names;
  const ofTechnologies = new Set(technologies.flatMap((technology) => metricsOf(technology, metrics)));
  const counted = [...ofTechnologies].map((name): Family => ({ name, kind: 'gauge', guessed: false, rank: 0 }));
  const [sized, windows = new Map<string, number>()] = await Promise.all([
    takeCensus(source, [...counted, ...names.families.slice(0, MAX_FAMILIES)], grid, matchers),
    windowsOf(source, names, grid, matchers).catch(() => undefined),
  ]);
  const sizes = new Map(sized.slice(0, counted.length).map((size) => [size.name, size]));
  return { metrics, technologies, sizes, windows, families: sized.slice(counted.length) };
}
