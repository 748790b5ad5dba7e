import type { MetricSeries } from '@inquest/analysis';
import type { Labels } from '@inquest/contracts';
import type { RawSeries } from '../api';
import type { Grid } from '../grid';
import type { Source } from '../source';
import type { PlannedReading } from './plan';
import { ABOUT_A_MACHINE, matchersFor, queryOf } from './readings';

const keyOf = (labels: Labels): string => JSON.stringify(Object.entries(labels).sort());

function quotients(values: RawSeries[], divisors: RawSeries[], share = false): RawSeries[] {
  const byLabels = new Map(values.map((series) => [keyOf(series.labels), series]));
  return divisors.flatMap((divisor) => {
    const above = byLabels.get(keyOf(divisor.labels));
    const quotient: RawSeries = { labels: divisor.labels, times: [], values: [] };
    let position = 0;
    divisor.times.forEach((time, index) => {
      while (above && above.times[position]! < time) position++;
      const value = above?.times[position] === time ? above.values[position]! : share ? 0 : NaN;
      const result = value / divisor.values[index]!;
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

/** Runs a plan. A query that fails, or series past the limit, leave a gap. If every query fails, so does this. */
export async function collect(
  source: Source,
  readings: PlannedReading[],
  grid: Grid,
  maxSeries: number,
): Promise<{ metrics: MetricSeries[]; cut: string[] }> {
  const queries = [...new Set(readings.flatMap(({ query, divisor }) => (divisor ? [query, divisor] : [query])))];
  const outcomes = await Promise.allSettled(queries.map((query) => source.api.range(query, grid)));
  if (outcomes[0]?.status === 'rejected' && outcomes.every(({ status }) => status === 'rejected')) {
    throw outcomes[0].reason;
  }
  const outcomeOf = new Map(queries.map((query, index) => [query, outcomes[index]!]));
  const metrics: MetricSeries[] = [];
  const cut: string[] = [];
  for (const { reading, query, divisor, metric } of readings) {
    const [values, divisors] = [outcomeOf.get(query)!, outcomeOf.get(divisor ?? query)!];
    if (values.status === 'rejected' || divisors.status === 'rejected') {
      const { reason } = (values.status === 'rejected' ? values : divisors) as PromiseRejectedResult;
      const { message } = reason as Error;
      source.api.addGap({ en: `${reading.name} was not read: ${message}`, zh: `未能读取 ${reading.name}：${message}` });
      continue;
    }
    const found = divisor
      ? quotients(values.value, divisors.value, reading.share)
      : values.value.filter(({ labels }) => !metric || labels.__name__ === metric);
    // A part of a reading would favour the services whose names come first.
    if (metrics.length + found.length > maxSeries) {
      cut.push(reading.name);
      continue;
    }
    for (const raw of found) {
      const series = source.seriesOf(raw, reading.name, queryOf(reading, matchersFor(raw.labels)), grid, reading.unit);
      metrics.push({ ...series, labels: tidied(series.labels, reading.name) });
    }
  }
  return { metrics, cut };
}
