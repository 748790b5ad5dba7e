import type { MetricSeries } from '@inquest/analysis';
import { classicName, POD_NAME } from '@inquest/catalogue';
import type { Labels, Unit } from '@inquest/contracts';
import type { Stretch } from '../grid';
import { writeMatcher } from '../promql/narrow';
import type { Matcher } from '../promql/syntax';
import { type Conventions, FAILED_STATUS } from '@inquest/catalogue';
import { escapeRegex, quote } from '@inquest/quoting';
import { aggregate, duration, justUnder, matchersOf, matches, selector } from '../promql/selector';
import type { Sized } from './census';
import { leadOf } from './families';

/** Writes a query for the series that match. */
export type Template = (matchers: string[], stretch: Stretch) => string;

/** One signal of a family. A quotient's two sides are fetched apart, since several signals share a divisor. */
export interface SignalQuery {
  name: string;
  unit?: Unit;
  value: Template;
  divisor?: Template;
  /** The value is a part of the divisor, and has no series where that part is nothing. */
  share?: boolean;
  /** It reads every bucket of a histogram. */
  costly?: boolean;
  /** For a signal of the catalogue: what its series say to the engine. */
  describe?: (labels: Labels) => Pick<MetricSeries, 'labels' | 'technology' | 'signal'>;
}

export interface Failure {
  metric: string;
  matcher: Matcher;
}

export interface Layout {
  conventions: Conventions;
  /** What the alert's own rule counts as a failed request, beside the usual statuses. */
  failure?: Failure;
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
    ...conventions.placeLabels(),
    ...conventions.present(name.startsWith('kube_deployment') ? ['deployment'] : []),
    ...conventions.peerLabelsOf(name),
    ...(byReplica || ABOUT_A_MACHINE.test(name) ? replica : []),
  ];
}

function filtersOf(name: string, { conventions }: Layout): string[] {
  // cAdvisor also reports each pod's total, and its sandbox.
  const perContainer = /^container_(cpu|memory)_/.test(name) && conventions.present(['container']).length > 0;
  return perContainer ? ['container!=""', 'container!="POD"'] : [];
}

function combined(operator: string, name: string, layout: Layout, inner: string, also: string[] = []): string {
  const by = [...also, ...groupingOf(name, layout)];
  if (!isRolledUp(name, layout)) return aggregate(operator, by, inner);
  return byWorkload(operator, by, aggregate(operator, [...by, 'pod'], inner));
}

/** Joins the series of each workload's pods into one. */
export function byWorkload(operator: string, by: string[], pods: string): string {
  const named = `label_replace(${pods}, "workload", "$1", "pod", ${quote(`(.+?)(?:${POD_NAME})?`)})`;
  return aggregate(operator, [...by, 'workload'], named);
}

/** The matchers that find one series of a signal's result. */
export function matchersFor({ workload, ...labels }: Labels): string[] {
  return [...matchersOf(labels), ...(workload ? [matches('pod', `${escapeRegex(workload)}(?:${POD_NAME})?`)] : [])];
}

function gaugeTemplate({ name, statusLabel }: Sized, layout: Layout): Template {
  const also = [statusLabel ?? [], layout.conventions.present(['quantile'])].flat();
  return (matchers, { step }) => {
    // A plain selector would repeat the last sample of a series that has ended for five more minutes.
    const latest = `last_over_time(${selector(name, [...matchers, ...filtersOf(name, layout)])}[${justUnder(step)}])`;
    return combined(HIGHER_IS_BETTER.test(name) ? 'min' : 'max', name, layout, latest, also);
  };
}

const counterOf = (family: Sized): string => (family.kind === 'native' ? `${family.name}_count` : leadOf(family));

/** The matchers of which any one marks a failed request. */
function failuresOf(family: Sized, { failure }: Layout): string[] {
  const byRule = failure?.metric === classicName(counterOf(family)) ? [writeMatcher(failure.matcher)] : [];
  return [...byRule, ...(family.statusLabel ? [matches(family.statusLabel, FAILED_STATUS)] : [])];
}

export function familySignalsOf(family: Sized, layout: Layout): SignalQuery[] {
  const { name, kind } = family;
  if (kind === 'gauge') return [{ name, value: gaugeTemplate(family, layout) }];
  const rate =
    (metric: string, ways: string[][] = [[]], also: string[] = []): Template =>
    (matchers, { window }) => {
      const all = [...matchers, ...filtersOf(name, layout)];
      const rates = ways.map((way) => `rate(${selector(metric, [...all, ...way])}[${duration(window)}])`);
      return combined('sum', name, layout, rates.join(' or '), also);
    };
  const part = (suffix: 'sum' | 'count', ways?: string[][]): Template => {
    if (kind === 'native') return (...given) => `histogram_${suffix}(${rate(name, ways)(...given)})`;
    return rate(kind === 'counter' ? name : `${name}_${suffix}`, ways);
  };
  const count = part('count');
  const signals: SignalQuery[] = [{ name: `${counterOf(family)}:rate`, value: count }];
  const failures = failuresOf(family, layout).map((matcher) => [matcher]);
  if (failures.length) {
    const failed = part('count', failures);
    signals.push({ name: `${name}:error_ratio`, unit: 'ratio', value: failed, divisor: count, share: true });
  }
  if (kind !== 'counter') signals.push({ name: `${name}:mean`, value: part('sum'), divisor: count });
  if (kind === 'summary') {
    const quantiles = gaugeTemplate({ ...family, statusLabel: undefined }, layout);
    const high = matches('quantile', '0\\.9[59]?');
    signals.push({ name, value: (matchers, stretch) => quantiles([...matchers, high], stretch) });
  } else if (kind === 'histogram' || kind === 'native') {
    const buckets = kind === 'native' ? rate(name) : rate(`${name}_bucket`, [[]], ['le']);
    signals.push({
      name: `${name}:p95`,
      value: (...given) => `histogram_quantile(0.95, ${buckets(...given)})`,
      costly: true,
    });
  }
  return signals;
}

export function queryOf({ value, divisor, share }: SignalQuery, matchers: string[], stretch: Stretch): string {
  const above = value(matchers, stretch);
  if (!divisor) return above;
  const below = divisor(matchers, stretch);
  return share ? `(${above} or 0 * ${below}) / ${below}` : `${above} / ${below}`;
}
