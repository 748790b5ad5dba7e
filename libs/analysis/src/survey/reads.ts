import { isCustom } from '@inquest/catalogue';
import type { Entity, EntityRead, LocalText } from '@inquest/contracts';
import { entryOf } from '../collections';
import type { Observations } from '../ranking/observations';
import type { AnyTelemetry } from '../telemetry';
import type { MetricSeries } from '../series';

const MAX_SIGNALS = 30;

/** Without the ending that says how it was read. */
export const metricOf = ({ name }: MetricSeries): string => name.replace(/(_count)?:(rate|mean|error_ratio|p\d+)$/, '');

/** What is read of each entity, and by what means. */
export function readsOf(
  { measures, signals, entities }: Observations,
  telemetry: AnyTelemetry[],
): Map<Entity, EntityRead[]> {
  const reads = new Map<Entity, EntityRead[]>();
  function add(entity: Entity, by: EntityRead['by'], technology: string | null, signal?: LocalText): void {
    const all = entryOf(reads, entity, (): EntityRead[] => []);
    let read = all.find((one) => one.by === by && one.technology === technology);
    if (!read) all.push((read = { by, technology, signals: [] }));
    if (signal && read.signals.length < MAX_SIGNALS && !read.signals.some(({ en }) => en === signal.en))
      read.signals.push(signal);
  }

  for (const { owner, callee, technology, spec } of measures) {
    if (callee && callee !== owner) add(callee, 'callers', null, spec.name);
    if (owner) add(owner, isCustom(technology) ? 'check' : 'catalogue', technology.title, spec.name);
  }
  for (const { series, entity, client } of signals.filter((signal) => !signal.series.technology)) {
    const metric = metricOf(series);
    const isSecondHand = client !== undefined && entities.ownerOf(series) !== entity;
    add(entity, isSecondHand ? 'callers' : 'convention', null, { en: metric, zh: metric });
  }
  for (const { spans, cluster } of telemetry) {
    for (const service of new Set(Array.isArray(spans) ? spans.map((span) => span.service) : []))
      for (const entity of entities.named(service)) add(entity, 'traces', null);
    for (const { name } of [...(cluster?.workloads ?? []), ...(cluster?.nodes ?? [])])
      for (const entity of entities.named(name)) add(entity, 'objects', null);
  }
  return reads;
}
