import { POD_NAME } from '@inquest/catalogue';
import type { Labels, Unit } from '@inquest/contracts';
import type { Grid } from '../grid';
import { type Conventions, FAILED_STATUS } from '@inquest/catalogue';
import { escapeRegex, quote } from '@inquest/quoting';
import { aggregate, duration, justUnder, matchersOf, matches, selector } from '../promql/selector';
import type { Sized } from './census';
import { leadOf } from './families';

/** Writes a query for the series that match. */
export type Template = (matchers: string[]) => string;

/** One signal of a family. A quotient's two sides are fetched apart, since several signals share a divisor. */
export interface Reading {
  name: string;
  unit?: Unit;
  value: Template;
  divisor?: Template;
  /** The value is a part of the divisor, and has no series where that part is nothing. */
  share?: boolean;
  /** It reads every bucket of a histogram. */
  costly?: boolean;
}

export interface Layout {
  conventions: Conventions;
  grid: Grid;
  /** Whether replicas are kept apart. */
  byReplica: boolean;
}

/** Reported for a pod by something else, so that only the pod's name tells whose they are. */
const ABOUT_A_POD = /^(container|kube_pod)_/;
export const ABOUT_A_MACHINE = /^node_[^:]*(:rate)?$/;
/** The worst replica of these is the lowest. */
const HIGHER_IS_BETTER = /^up$|_up$|success|(?<!un)availab|free|ready|healthy/i;

const isRolledUp = (name: string, { byReplica, conventions }: Layout): boolean =>
  !byReplica && ABOUT_A_POD.test(name) && conventions.present(['pod']).length > 0;

function groupingOf(name: string, { conventions, byReplica }: Layout): string[] {
  const replica = [...conventions.namesOf('pod', 'node'), ...conventions.present(['instance'])];
  return [
    ...conventions.namesOf('cluster', 'namespace', 'service'),
    ...conventions.present(name.startsWith('kube_deployment') ? ['job', 'deployment'] : ['job']),
    ...conventions.peerLabelsOf(name),
    ...(byReplica || ABOUT_A_MACHINE.test(name) ? replica : []),
  ];
}

function filtersOf(name: string, { conventions }: Layout): string[] {
  // cAdvisor also reports each pod's total, and its sandbox.
  const perContainer = /^container_(cpu|memory)_/.test(name) && conventions.present(['container']).length > 0;
  if (perContainer) return ['container!=""', 'container!="POD"'];
  return name === 'node_cpu_seconds_total' ? ['mode!="idle"'] : [];
}

function combined(operator: string, name: string, layout: Layout, inner: string, also: string[] = []): string {
  const by = [...also, ...groupingOf(name, layout)];
  if (!isRolledUp(name, layout)) return aggregate(operator, by, inner);
  const pods = aggregate(operator, [...by, 'pod'], inner);
  const named = `label_replace(${pods}, "workload", "$1", "pod", ${quote(`(.+?)(?:${POD_NAME})?`)})`;
  return aggregate(operator, [...by, 'workload'], named);
}

/** The matchers that find one series of a reading's result. */
export function matchersFor({ workload, ...labels }: Labels): string[] {
  return [...matchersOf(labels), ...(workload ? [matches('pod', `${escapeRegex(workload)}(?:${POD_NAME})?`)] : [])];
}

/** Gauges whose templates differ only in the name can be fetched in one query. */
export function gaugeTemplate(families: Sized[], layout: Layout): Template {
  const [{ name, statusLabel }] = families as [Sized];
  const names = families.map((family) => family.name);
  const also = [names.length > 1 ? '__name__' : [], statusLabel ?? [], layout.conventions.present(['quantile'])].flat();
  // A plain selector would repeat the last sample of a series that has ended for five more minutes.
  const reach = justUnder(layout.grid.step);
  return (matchers) => {
    const latest = `last_over_time(${selector(names, [...matchers, ...filtersOf(name, layout)])}[${reach}])`;
    return combined(HIGHER_IS_BETTER.test(name) ? 'min' : 'max', name, layout, latest, also);
  };
}

export function readingsOf(family: Sized, layout: Layout): Reading[] {
  const { name, kind, statusLabel } = family;
  if (kind === 'gauge') return [{ name, value: gaugeTemplate([family], layout) }];
  const rate =
    (metric: string, filters: string[] = [], also: string[] = []): Template =>
    (matchers) => {
      const samples = selector(metric, [...matchers, ...filtersOf(name, layout), ...filters]);
      return combined('sum', name, layout, `rate(${samples}[${duration(layout.grid.window)}])`, also);
    };
  const part = (suffix: 'sum' | 'count', filters: string[] = []): Template => {
    if (kind === 'native') return (matchers) => `histogram_${suffix}(${rate(name, filters)(matchers)})`;
    return rate(kind === 'counter' ? name : `${name}_${suffix}`, filters);
  };
  const count = part('count');
  const readings: Reading[] = [{ name: `${kind === 'native' ? `${name}_count` : leadOf(family)}:rate`, value: count }];
  if (statusLabel) {
    const failed = part('count', [matches(statusLabel, FAILED_STATUS)]);
    readings.push({ name: `${name}:error_ratio`, unit: 'ratio', value: failed, divisor: count, share: true });
  }
  if (kind !== 'counter') readings.push({ name: `${name}:mean`, value: part('sum'), divisor: count });
  if (kind === 'summary') {
    const quantiles = gaugeTemplate([{ ...family, statusLabel: undefined }], layout);
    readings.push({ name, value: (matchers) => quantiles([...matchers, matches('quantile', '0\\.9[59]?')]) });
  } else if (kind === 'histogram' || kind === 'native') {
    const buckets = kind === 'native' ? rate(name) : rate(`${name}_bucket`, [], ['le']);
    readings.push({ name: `${name}:p95`, value: (m) => `histogram_quantile(0.95, ${buckets(m)})`, costly: true });
  }
  return readings;
}

export function queryOf({ value, divisor, share }: Reading, matchers: string[]): string {
  if (!divisor) return value(matchers);
  const [above, below] = [value(matchers), divisor(matchers)];
  return share ? `(${above} or 0 * ${below}) / ${below}` : `${above} / ${below}`;
}
