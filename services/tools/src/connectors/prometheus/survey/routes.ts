import type { MetricSeries } from '@inquest/analysis';
import { ROUTE, ROUTE_LABELS, ROUTE_TIMER } from '@inquest/catalogue';
import type { Grid } from '../grid';
import { aggregate, duration } from '../promql/selector';
import type { Source } from '../source';
import type { Among } from './batches';
import { collect } from './collect';
import type { SignalQuery, Template } from './signal-queries';
import type { Spelling } from './spelling';

const MAX_TIMERS = 4;
/** More than this are raw paths, which tell nothing. */
const MAX_ROUTES = 300;

function routeSignalOf(timer: string, labels: string[], spelling: Spelling, { conventions }: Source): SignalQuery {
  const places = conventions.placeLabels();
  const rate =
    (part: string, scale = ''): Template =>
    (matchers, { window }) => {
      const rates = `rate(${timer}_${part}{${matchers.join(',')}}[${duration(window)}])`;
      return aggregate('sum', [...places, ...labels], spelling.rewrite(rates) ?? rates) + scale;
    };
  return {
    name: `${timer}:mean`,
    unit: 'seconds',
    value: rate('sum', timer.includes('milliseconds') ? ' / 1000' : ''),
    divisor: rate('count'),
    describe: (raw) => {
      const place = Object.fromEntries(Object.entries(raw).filter(([label]) => places.includes(label)));
      const route = labels.map((label) => raw[label]).find(Boolean) ?? '';
      return { technology: 'process', signal: ROUTE, labels: { ...conventions.translate(place), route } };
    },
  };
}

/** The mean latency of each route of some services. */
export async function readRoutes(
  source: Source,
  spelling: Spelling,
  among: Among,
  grid: Grid,
): Promise<MetricSeries[]> {
  const matchers = source.scope;
  const labels = source.conventions.spellingsOf(ROUTE_LABELS);
  const timers = [...spelling.metrics].flatMap((name) => ROUTE_TIMER.exec(name)?.[1] ?? []).slice(0, MAX_TIMERS);
  if (!labels.length || !timers.length) return [];
  const plan = timers.map((timer) => ({ signal: routeSignalOf(timer, labels, spelling, source), matchers, series: 1 }));
  const { metrics } = await collect(source, plan, grid, MAX_ROUTES, among);
  return metrics.filter((series) => series.labels.route);
}
