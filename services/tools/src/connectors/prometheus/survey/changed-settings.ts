import type { MetricSeries } from '@inquest/analysis';
import { MAX_SETTING_CHANGES, SETTING, type Technology } from '@inquest/catalogue';
import type { RawSeries } from '../api';
import type { Grid } from '../grid';
import { duration, matchersOf, matches, selector } from '../promql/selector';
import type { Source } from '../source';
import { readInBatches } from './batches';
import type { Names } from './inventory';

type Settings = NonNullable<Technology['settings']>;

/** A server has hundreds of settings, so each is looked at only this many times to see whether it changed. */
const LOOKS = 12;
const MAX_SETTINGS = 20;

/** The names of the settings that have changed. `changes()` drops a metric's name, so it is first copied to a label. */
async function changedNames({ api }: Source, prefix: string, { start, end }: Grid, scope: string[]): Promise<string[]> {
  const step = duration((end - start) / LOOKS);
  const named = (offset: string): string =>
    `label_replace({${[matches('__name__', `${prefix}.+`), ...scope].join(',')}}${offset}, "setting", "$1", "__name__", "(.+)")`;
  const counts = `changes(${named('')}[${duration(end - start)}:${step}])`;
  // The looks lie on multiples of the step, and so miss the newest samples.
  const lately = `${named('')} != ${named(` offset ${step}`)}`;
  const query = `max by (setting) (${counts} > 0 or 0 * (${lately})) <= ${MAX_SETTING_CHANGES}`;
  return (await api.instant(query, end)).flatMap(({ labels }) => labels.setting ?? []).sort();
}

async function readChanged(
  source: Source,
  { prefix, volatile = [] }: Settings,
  grid: Grid,
  scope: string[],
): Promise<RawSeries[]> {
  const names = (await changedNames(source, prefix, grid, scope)).filter(
    (name) => !volatile.includes(name.slice(prefix.length)),
  );
  return names.length ? source.range(selector(names.slice(0, MAX_SETTINGS), scope), grid) : [];
}

/** A strict server cannot be searched by prefix, so it is asked only for the settings that are known to do harm. */
async function readHarmful(
  source: Source,
  { prefix, harms }: Settings,
  grid: Grid,
  scope: string[],
): Promise<RawSeries[]> {
  const queries = [...new Set(harms.map(({ setting }) => setting))].map((name) => ({
    write: () => selector(prefix + name, scope),
    series: 1,
  }));
  return (await readInBatches(source, queries, grid)).flatMap((outcome) => {
    if (outcome instanceof Error) throw outcome;
    return outcome;
  });
}

async function changedIn(
  source: Source,
  { id, settings }: Technology,
  { spelling }: Names,
  grid: Grid,
  scope: string[],
): Promise<MetricSeries[]> {
  if (!settings || ![...spelling.metrics].some((name) => name.startsWith(settings.prefix))) return [];
  const found = await (source.api.isStrict ? readHarmful : readChanged)(source, settings, grid, scope);
  const { conventions } = source;
  const places = [...conventions.placeLabels(), ...conventions.namesOf('pod', 'node'), 'instance'];
  return found
    .filter(({ values }) => new Set(values).size > 1)
    .map((raw) => {
      const name = raw.labels.__name__ ?? '';
      const labels = Object.fromEntries(Object.entries(raw.labels).filter(([label]) => places.includes(label)));
      const series = source.seriesOf({ ...raw, labels }, name, selector(name, matchersOf(raw.labels)), grid);
      return { ...series, technology: id, signal: SETTING };
    });
}

/** The series of the settings that exporters publish and that changed in the period. */
export async function findChangedSettings(
  source: Source,
  names: Names,
  grid: Grid,
  narrowing: string[] = [],
): Promise<MetricSeries[]> {
  const scope = [...source.scope, ...narrowing];
  const found = names.technologies.map((technology) =>
    source.api.orGap(changedIn(source, technology, names, grid, scope)),
  );
  return (await Promise.all(found)).flatMap((series) => series ?? []);
}
