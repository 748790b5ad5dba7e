import type { Grid } from '../grid';
import { STATUS_LABELS } from '../labels';
import { aggregate, duration, quote, selector } from '../promql/selector';
import type { Source } from '../source';
import { type Family, leadOf } from './families';

/** What a family holds, learnt before its history is read. */
export interface Sized extends Family {
  /** Its lead metric's series at the end of the period. */
  series: number;
  /** What is left of them after summing by replica. */
  replicas: number;
  statusLabel?: string;
}

/** A counter falls only when its process restarts. A level falls about as often as it rises. */
const MOST_RESETS = 0.25;
const SAMPLES_TO_JUDGE = 12;

/** Names lie, most often where rates are pushed under the name of their counter. So the values are asked. */
async function levelsAmong(source: Source, families: Family[], grid: Grid, matchers: string[]): Promise<Set<string>> {
  if (!families.length) return new Set();
  const shares = families.map((family) => {
    const samples = `${selector(leadOf(family), matchers)}[${duration(SAMPLES_TO_JUDGE * grid.interval)}]`;
    const share = `sum(resets(${samples})) / sum(changes(${samples})) > ${MOST_RESETS}`;
    return `label_replace(${share}, "family", ${quote(family.name)}, "", "")`;
  });
  const levels = await source.api.instant(shares.join(' or '), grid.end);
  return new Set(levels.map(({ labels }) => labels.family!));
}

export async function takeCensus(source: Source, families: Family[], grid: Grid, matchers: string[]): Promise<Sized[]> {
  const { api, conventions } = source;
  const all = selector(families.map(leadOf), matchers);
  const statusLabels = conventions.present(STATUS_LABELS);
  const identity = [
    ...conventions.namesOf('cluster', 'namespace', 'service', 'pod'),
    ...conventions.present(['job', 'instance']),
    ...conventions.peerLabelsOf('client_'),
  ];
  const guessed = families.filter((family) => family.guessed);
  const [series = [], replicas = [], levels] = await Promise.all([
    api.orGap(api.instant(aggregate('count', ['__name__', ...statusLabels], all), grid.end)),
    api.orGap(
      api.instant(aggregate('count', ['__name__'], aggregate('count', ['__name__', ...identity], all)), grid.end),
    ),
    api.orGap(levelsAmong(source, guessed, grid, matchers)),
  ]);
  return families.flatMap((family): Sized[] => {
    const rows = series.filter(({ labels }) => labels.__name__ === leadOf(family));
    const sized = {
      ...family,
      series: rows.reduce((sum, { values }) => sum + values[0]!, 0),
      replicas: replicas.find(({ labels }) => labels.__name__ === leadOf(family))?.values[0] ?? 0,
      statusLabel: statusLabels.find((label) => rows.some(({ labels }) => labels[label])),
    };
    if (!levels?.has(family.name)) return [sized];
    const names = family.kind === 'counter' ? [family.name] : [`${family.name}_sum`, `${family.name}_count`];
    return names.map((name) => ({ ...sized, name, kind: 'gauge' }));
  });
}
