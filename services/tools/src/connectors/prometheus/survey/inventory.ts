import { classicName, TECHNOLOGIES, technologiesAmong, type Technology } from '@inquest/catalogue';
import { type Grid, SAMPLES_PER_WINDOW } from '../grid';
import { duration, selector } from '../promql/selector';
import type { Source } from '../source';
import { TAG, tagged } from './batches';
import { takeCensus } from './census';
import { type Family, familiesOf, MAX_FAMILIES } from './families';
import { findNatives } from './natives';
import type { Inventory } from './plan';
import { metricsOf } from './signals';
import { Spelling } from './spelling';

/** The names that a server has under some matchers, sorted into technologies and the rest. */
export interface Names {
  spelling: Spelling;
  technologies: Technology[];
  families: Family[];
}

/** In seconds: over how long a technology's samples are counted. */
const SAMPLING_SPAN = 300;

const patternOf = (technologies: Technology[]): RegExp =>
  new RegExp(`^(?:${technologies.map(({ metrics }) => metrics).join('|') || '$'})`);

export function metricNames({ api, period }: Source, matchers: string[]): Promise<string[]> {
  // A selector needs one matcher that an absent label fails.
  const selectors = matchers.length ? [`{${['__name__!=""', ...matchers].join(',')}}`] : [];
  return api.labelValues('__name__', period.from, period.to, selectors).catch((error: unknown) => {
    // Google and Azure do not promise to narrow this list. The queries still carry the matchers.
    if (api.isStrict && selectors.length) return api.labelValues('__name__', period.from, period.to);
    throw error;
  });
}

/** `own` keeps the stock metrics that no technology knows, for a look at one service. */
export async function findNames(source: Source, matchers: string[], own = false): Promise<Names> {
  const [names, types] = await Promise.all([metricNames(source, matchers), source.api.types()]);
  return sortNames(source, names, types, matchers, own);
}

/** The names of some technologies alone, in the alert's cluster. */
export async function findKnownNames(
  source: Source,
  isWanted: (technology: Technology) => boolean,
  narrowing: string[] = [],
): Promise<Names> {
  const matchers = [...source.scope, ...narrowing];
  const [all, types] = await Promise.all([metricNames(source, matchers), source.api.types()]);
  const wanted = patternOf(TECHNOLOGIES.filter(isWanted));
  const names = all.filter((name) => wanted.test(classicName(name)));
  const { spelling, technologies } = await sortNames(source, names, types, matchers, false);
  return { spelling, technologies: technologies.filter(isWanted), families: [] };
}

async function sortNames(
  source: Source,
  names: string[],
  types: Map<string, string>,
  matchers: string[],
  own: boolean,
): Promise<Names> {
  const natives = await findNatives(source, names, types, matchers);
  for (const name of natives) types.set(name, 'histogram');
  const spelling = new Spelling(names, natives, source.conventions, source.api.isStrict);
  const technologies = technologiesAmong(spelling.metrics);
  const known = patternOf(technologies);
  return {
    spelling,
    technologies,
    families: familiesOf(
      names.filter((name) => !spelling.classicNamesOf(name).some((metric) => known.test(metric))),
      types,
      own,
    ),
  };
}

/** Exporters of stores are often scraped less often than services, and a window that suits those would give no rate. */
async function windowsOf(
  { api }: Source,
  { spelling, technologies }: Names,
  grid: Grid,
  matchers: string[],
): Promise<Map<string, number>> {
  const span = Math.min(SAMPLING_SPAN, grid.end - grid.start);
  const counts = technologies.flatMap(({ id, recognisedBy }) => {
    const [metric] = recognisedBy.flatMap((name) => spelling.storedNamesOf(name));
    const samples = metric && `count_over_time(${selector(metric, matchers)}[${duration(span)}])`;
    return samples ? [tagged(`quantile(0.25, max by (job) (${samples}))`, id)] : [];
  });
  const found = counts.length ? await api.discover(counts.join(' or '), grid.end) : [];
  const intervals = found.map(({ labels, values: [count = 1] }) => [labels[TAG] ?? '', span / count] as const);
  return new Map(
    intervals
      .filter(([, interval]) => interval > 1.4 * grid.interval)
      .map(([id, interval]) => [id, SAMPLES_PER_WINDOW * interval]),
  );
}

export async function takeInventory(source: Source, names: Names, grid: Grid, matchers: string[]): Promise<Inventory> {
  const { spelling, technologies } = names;
  const read = technologies.flatMap((technology) => metricsOf(technology, spelling.metrics));
  const ofTechnologies = new Set(read.flatMap((metric) => spelling.storedNamesOf(metric)));
  const counted = [...ofTechnologies].map((name): Family => ({ name, kind: 'gauge', guessed: false, rank: 0 }));
  const [sized, windows = new Map<string, number>()] = await Promise.all([
    takeCensus(source, [...counted, ...names.families.slice(0, MAX_FAMILIES)], grid, matchers),
    windowsOf(source, names, grid, matchers).catch(() => undefined),
  ]);
  // Of the forms in which one metric is kept, the largest stands for all.
  const ascending = sized.slice(0, counted.length).sort((a, b) => a.series - b.series);
  const sizes = new Map(
    ascending.flatMap((size) => spelling.classicNamesOf(size.name).map((name) => [name, { ...size, name }])),
  );
  return { spelling, technologies, sizes, windows, families: sized.slice(counted.length) };
}
