import { itemAt, type MetricSeries } from '@inquest/analysis';
import { classicName } from '@inquest/catalogue';
import type { Labels, Unit } from '@inquest/contracts';
import type { RawSeries } from '../api';
import type { Grid } from '../grid';
import { keyOf } from '../ranges';
import type { Source } from '../source';
import { type Among, type Query, readInBatches } from './batches';
import type { PlannedSignal } from './plan';
import { ABOUT_A_MACHINE, matchersFor, queryOf, type SignalQuery, type Template } from './signal-queries';

const NAMES_IN_A_GAP = 5;
const DIGITS = 5;

export const someOf = (names: string[]): string =>
  names.slice(0, NAMES_IN_A_GAP).join(', ') + (names.length > NAMES_IN_A_GAP ? ', …' : '');

function quotients(values: RawSeries[], divisors: RawSeries[], share = false): RawSeries[] {
  const byLabels = new Map(values.map((series) => [keyOf(series.labels), series]));
  return divisors.flatMap((divisor) => {
    const above = byLabels.get(keyOf(divisor.labels));
    const quotient: RawSeries = { labels: divisor.labels, times: [], values: [] };
    let position = 0;
    divisor.times.forEach((time, index) => {
      while ((above?.times[position] ?? Infinity) < time) position++;
      const value = above?.times[position] === time ? itemAt(above.values, position) : share ? 0 : NaN;
      const result = value / itemAt(divisor.values, index);
      if (!Number.isFinite(result)) return;
      quotient.times.push(time);
      quotient.values.push(result);
    });
    return quotient.times.length ? [quotient] : [];
  });
}

/** Only one name for a service and one for a replica, so that the engine sees the series of replicas as a group. */
function tidied({ job, instance, ...labels }: Labels, metric: string): Labels {
  // On a machine's series, the pod is the exporter's.
  if (instance && ABOUT_A_MACHINE.test(metric) && !labels.node) return { ...labels, ...(job && { job }), instance };
  return { ...labels, ...(job && !labels.service && { job }), ...(instance && !labels.pod && { instance }) };
}

/** The last digits of a measurement are noise, and would be most of what a diagnosis stores. A date or an id keeps them. */
function shortened(values: number[], unit: Unit | undefined): number[] {
  const mayBeExact = !unit || unit === 'none' || unit === 'count';
  return values.map((value) => {
    const isKept = Math.abs(value) < 10 ** DIGITS ? Number.isInteger(value) : mayBeExact;
    return isKept ? value : Number(value.toPrecision(DIGITS));
  });
}

function seriesOf(source: Source, signal: SignalQuery, raw: RawSeries, grid: Grid): MetricSeries {
  const query = queryOf(signal, matchersFor(raw.labels), grid.recent ?? grid);
  const series = source.seriesOf(raw, classicName(signal.name), query, grid, signal.unit);
  return {
    ...series,
    values: shortened(series.values, signal.unit),
    ...(signal.describe?.(raw.labels) ?? { labels: tidied(series.labels, signal.name) }),
  };
}

export interface Collected {
  metrics: MetricSeries[];
  /** Left out for the limit on series. */
  cut: PlannedSignal[];
  failed: PlannedSignal[];
}

/** Runs a plan. A query that fails, or series past the limit, leave a gap. If every query fails, so does this. */
export async function collect(
  source: Source,
  plan: PlannedSignal[],
  grid: Grid,
  maxSeries: number | Promise<number>,
  among?: Among,
): Promise<Collected> {
  // Several signals share a divisor, which is asked for once.
  const queries = new Map<string, Query>();
  const ask = ({ matchers, series }: PlannedSignal, template: Template): string => {
    const text = template(matchers, grid);
    queries.set(text, { write: (stretch, narrowing) => template([...matchers, ...narrowing], stretch), series });
    return text;
  };
  const asked = plan.map((planned) => {
    const { value, divisor } = planned.signal;
    return { planned, value: ask(planned, value), divisor: divisor && ask(planned, divisor) };
  });
  const [outcomes, room] = await Promise.all([readInBatches(source, [...queries.values()], grid, among), maxSeries]);
  if (outcomes.length && outcomes.every((outcome) => outcome instanceof Error)) throw outcomes[0];
  const outcomeOf = new Map([...queries.keys()].map((text, index) => [text, outcomes[index]]));

  const collected: Collected = { metrics: [], cut: [], failed: [] };
  const errors = new Map<string, Set<string>>();
  for (const { planned, value, divisor } of asked) {
    const { signal } = planned;
    const values = outcomeOf.get(value) ?? [];
    const divisors = outcomeOf.get(divisor ?? value) ?? [];
    if (values instanceof Error || divisors instanceof Error) {
      const { message } = values instanceof Error ? values : (divisors as Error);
      errors.set(message, (errors.get(message) ?? new Set<string>()).add(signal.name));
      collected.failed.push(planned);
      continue;
    }
    const found = divisor ? quotients(values, divisors, signal.share) : values;
    // A part of a signal would favour the services whose names come first.
    if (collected.metrics.length + found.length > room) collected.cut.push(planned);
    else collected.metrics.push(...found.map((raw) => seriesOf(source, signal, raw, grid)));
  }
  for (const [message, names] of errors) {
    const some = someOf([...names]);
    source.api.addGap({ en: `${some} was not read: ${message}`, zh: `未能读取 ${some}：${message}` });
  }
  return collected;
}
