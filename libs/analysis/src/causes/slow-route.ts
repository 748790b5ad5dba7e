import { HOUSEKEEPING_ROUTE, ROUTE } from '@inquest/catalogue';
import type { Entity } from '@inquest/contracts';
import type { Fact } from './fact';
import { best, groupBy } from '../collections';
import { around } from '../curves';
import type { AnyTelemetry } from '../telemetry';
import type { MetricSeries } from '../series';
import type { Entities } from '../topology/entities';
import { amount, wordsFrom } from '../words/phrase';

const say = wordsFrom({
  'route.slow_alone': {
    en: 'Only one route of {name} is slow: {route} takes {now} on average, against {usual} before.',
    zh: '{name} 只有一个路由变慢：{route} 平均耗时 {now}，此前为 {usual}。',
  },
});

/** A slow route takes this many times as long as it did, and this many seconds more. */
const SLOW = { factor: 3, seconds: 0.05 };
/** The other routes count as healthy if each slowed by less than this share of the slow route's delay. */
const WELL = 0.1;

export interface RouteLatency {
  series: MetricSeries;
  source: number;
}

/** The routes that each service's users call. */
export function routesOf(telemetry: AnyTelemetry[], entities: Entities): Map<Entity | undefined, RouteLatency[]> {
  const all = telemetry.flatMap(({ metrics = [] }, source) =>
    metrics
      .filter(({ signal, labels }) => signal === ROUTE && !HOUSEKEEPING_ROUTE.test(labels.route ?? ''))
      .map((series) => ({ series, source })),
  );
  return groupBy(all, ({ series }) => entities.ownerOf(series));
}

/** Returns the fact that one route has been slow since `onset`, if the service's other routes have not. */
export function slowRoute({ name }: Entity, routes: RouteLatency[], onset: number): Fact | undefined {
  const levels = routes
    .map((route) => ({ ...route, ...around(route.series, onset, Infinity) }))
    .filter(({ before, after }) => Number.isFinite(before + after));
  const slowest = best(levels, ({ before, after }) => after - before);
  if (!slowest) return undefined;
  const { series, source, before, after } = slowest;
  const { route } = series.labels;
  const others = levels.filter((one) => one.series.labels.route !== route);
  const isSlow = after >= SLOW.factor * before && after - before >= SLOW.seconds;
  const isAlone = others.length > 0 && others.every((one) => one.after - one.before < WELL * (after - before));
  if (!isSlow || !isAlone) return undefined;
  const text = say('route.slow_alone', {
    name,
    route,
    now: amount(after, 'seconds'),
    usual: amount(before, 'seconds'),
  });
  return { kind: 'metric', text, series, source, since: onset, unit: 'seconds', normal: before, now: after };
}
