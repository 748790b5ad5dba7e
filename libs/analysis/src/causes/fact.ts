import type { Entity, Finding, Unit } from '@inquest/contracts';
import { linkOf, type MetricSeries, type Points } from '../series';
import { iso, tidy } from '../wording';
import { statementOf, type Worded } from '../words/phrase';

/** A finding before it has an id. */
export interface Fact {
  text: Worded;
  /**
   * `reason` marks a fact that the reason restates, and `impact` one that says how much of the service is lost. Any
   * other fact is further evidence.
   */
  part?: 'reason' | 'impact';
  /** A fact with no series names its telemetry input in `source`. */
  series?: MetricSeries;
  source?: number;
  /** What to chart, if not the series itself. */
  points?: Points;
  kind?: Finding['kind'];
  entity?: Entity;
  since?: number | null;
  unit?: Unit;
  threshold?: number;
  normal?: number;
  now?: number;
  examples?: string[];
  /** Where to see it, if it has no series. */
  link?: string;
}

export function findingOf(fact: Fact, id: string, entity: Entity, source: number): Finding {
  const { series, points = series, unit = 'none', threshold, normal, now, since } = fact;
  return {
    id,
    kind: fact.kind ?? 'state',
    entity: fact.entity ?? entity,
    signal: series?.name ?? fact.kind ?? '',
    ...statementOf(fact.text),
    since: since == null ? null : iso(since),
    ...(Number.isFinite(normal) && { normal }),
    ...(Number.isFinite(now) && { now, unit }),
    ...(points && {
      chart: {
        unit,
        times: points.times,
        values: points.values.map(tidy),
        ...(threshold !== undefined && { threshold }),
      },
    }),
    ...(fact.examples?.length && { examples: fact.examples }),
    source: fact.source ?? source,
    query: series?.query,
    link: fact.link ?? (series && linkOf(series)),
  };
}
