import { firstSample } from '@inquest/analysis';
import type { RawSeries } from '../api';
import type { Grid } from '../grid';
import { STATUS_LABELS } from '@inquest/catalogue';
import { quote } from '@inquest/quoting';
import { aggregate, duration, selector } from '../promql/selector';
import type { Source } from '../source';
import { TAG, tagged } from './batches';
import { type Family, leadOf } from './families';

/** What a family holds, learnt before its history is read. */
export interface Sized extends Family {
  /** Its lead metric's series at the end of the period. */
  series: number;
  /** What is left of them after summing by replica. */
  replicas: number;
  /** And by service, estimated from how many targets a service has. */
  services: number;
  statusLabel?: string;
}

/** A counter falls only when its process restarts. A level falls about as often as it rises. */
const MOST_RESETS = 0.25;
const SAMPLES_TO_JUDGE = 12;
/** How many metrics one query names, where each needs a selector of its own. */
const EXACT_NAMES = 25;

/** Names lie, most often where rates are pushed under the name of their counter. So the values are asked. */
async function levelsAmong(source: Source, families: Family[], grid: Grid, matchers: string[]): Promise<Set<string>> {
  if (!families.length) return new Set();
  const shares = families.map((family) => {
    const samples = `${selector(leadOf(family), matchers)}[${duration(SAMPLES_TO_JUDGE * grid.interval)}]`;
    const share = `sum(resets(${samples})) / sum(changes(${samples})) > ${MOST_RESETS}`;
    return `label_replace(${share}, "family", ${quote(family.name)}, "", "")`;
  });
  const levels = await source.api.discover(shares.join(' or '), grid.end);
  return new Set(levels.flatMap(({ labels }) => labels.family ?? []));
}

/** Selectors that together give every series of the metrics. `or` ignores names, so each metric gets a tag. */
function selectorsOf({ api }: Source, metrics: string[], matchers: string[]): string[] {
  if (!api.isStrict) return [selector(metrics, matchers)];
  const each = metrics.map((metric) => tagged(selector(metric, matchers), metric));
  return Array.from({ length: Math.ceil(each.length / EXACT_NAMES) }, (_, index) =>
    each.slice(index * EXACT_NAMES, (index + 1) * EXACT_NAMES).join(' or '),
  );
}

export async function takeCensus(source: Source, families: Family[], grid: Grid, matchers: string[]): Promise<Sized[]> {
  const { api, conventions } = source;
  const statusLabels = conventions.spellingsOf(STATUS_LABELS);
  const service = conventions.placeLabels();
  const replica = [...service, ...conventions.namesOf('pod'), ...conventions.present(['instance'])];
  const nameLabel = api.isStrict ? TAG : '__name__';
  const kinds = [nameLabel, ...statusLabels];
  const count = (series: string): Promise<RawSeries[]> => {
    const perReplica = aggregate('count', [...kinds, ...replica, ...conventions.peerLabelsOf('client_')], series);
    // How many replicas have how many series gives both counts, in one pass over the index.
    return api.instant(aggregate('count_values', kinds, `"size", ${perReplica}`), grid.end);
  };
  const guessed = families.filter((family) => family.guessed);
  const [counts = [], replication, levels] = await Promise.all([
    api.orGap(Promise.all(selectorsOf(source, families.map(leadOf), matchers).map(count))),
    api.orGap(api.discover(`avg(${aggregate('count', service, selector('up', source.scope))})`, grid.end)),
    api.orGap(levelsAmong(source, guessed, grid, matchers)),
  ]);
  const sizes = counts.flat();
  return families.flatMap((family): Sized[] => {
    const rows = sizes.filter(({ labels }) => labels[nameLabel] === leadOf(family));
    const statusLabel = statusLabels.find((label) => rows.some(({ labels }) => labels[label]));
    const byStatus = new Map<string | undefined, number>();
    for (const { labels, values } of rows) {
      const status = statusLabel && labels[statusLabel];
      byStatus.set(status, (byStatus.get(status) ?? 0) + firstSample(values));
    }
    const replicas = Math.max(0, ...byStatus.values());
    const series = rows.reduce((sum, { labels, values }) => sum + Number(labels.size) * firstSample(values), 0);
    const sized = { ...family, series, replicas, services: replicas / (replication?.[0]?.values[0] ?? 1), statusLabel };
    if (!levels?.has(family.name)) return [sized];
    const names = family.kind === 'counter' ? [family.name] : [`${family.name}_sum`, `${family.name}_count`];
    return names.map((name) => ({ ...sized, name, kind: 'gauge' }));
  });
}
