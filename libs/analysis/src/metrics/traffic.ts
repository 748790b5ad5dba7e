import type { Entity } from '@inquest/contracts';
import { best, compareText, groupBy } from '../collections';
import { total } from '../curves';
import type { Points } from '../series';
import { countUpTo, mean } from '../statistics';
import type { Sampling } from './scales';
import { type Signal, stepOf } from './signals';

/** Rates are usually taken over a minute or more, however fine the step. */
const SHORTEST_RATE_WINDOW = 60;

/** Each entity's requests for each second, over all its replicas. Of several metrics, its own busiest is taken. */
export function servedRates(signals: Signal[]): Map<Entity, Points> {
  const counts = signals.filter(({ role, attribution }) => role.category === 'traffic' && attribution !== 'outbound');
  const rates = new Map<Entity, Points>();
  for (const [entity, all] of groupBy(counts, (signal) => signal.entity)) {
    const own = all.filter(({ client }) => !client);
    const totals = [...groupBy(own.length ? own : all, ({ series }) => series.name).values()].map(total);
    const busiest = best(totals, ({ values }) => mean(values));
    if (busiest) rates.set(entity, busiest);
  }
  return rates;
}

/** How many requests each entity serves, which says how far its latencies and error ratios can be trusted. */
export class Traffic {
  private readonly byEntity: Map<Entity, Map<string, Signal[]>>;
  private readonly rates = new Map<Entity, number | undefined>();

  constructor(signals: Signal[]) {
    const counts = signals
      .filter(({ role, attribution }) => role.category === 'traffic' && attribution !== 'outbound')
      .sort((a, b) => compareText(a.series.name, b.series.name));
    const byMetric = (own: Signal[]): Map<string, Signal[]> => groupBy(own, ({ series }) => series.name);
    this.byEntity = new Map(
      [...groupBy(counts, ({ entity }) => entity)].map(([entity, own]) => [entity, byMetric(own)]),
    );
  }

  /** Requests per second, on average. Several metrics may count the same requests, so the largest is taken. */
  rateOf(entity: Entity, from = -Infinity, to = Infinity): number | undefined {
    const whole = from === -Infinity && to === Infinity;
    if (whole && this.rates.has(entity)) return this.rates.get(entity);
    const totals = [...(this.byEntity.get(entity)?.values() ?? [])].map((parts) =>
      parts.reduce((sum, { times, values, role }) => {
        const within = values.slice(countUpTo(times, from - 1), countUpTo(times, to));
        return sum + (within.length ? mean(within) * role.factor : 0);
      }, 0),
    );
    const rate = totals.length ? Math.max(...totals) : undefined;
    if (whole) this.rates.set(entity, rate);
    return rate;
  }

  /**
   * An upper bound on the requests behind one series of a group. A call is assumed to be no busier than its client or
   * its server.
   */
  behind({ entity, client, times, values, role, counter }: Signal, replicas: number): Sampling {
    const rate = Math.min(this.rateOf(entity) || Infinity, (client && this.rateOf(client)) || Infinity) / replicas;
    const step = stepOf(times) / 1000;
    // A rate over a window longer than the step moves by less for one failure, and its smallest value shows how much.
    const oneFailure =
      role.category === 'errors' && role.unit === 'per_second'
        ? values.reduce((least, value) => (value > 0 ? Math.min(least, value * role.factor) : least), 1 / (step || 1))
        : 0;
    return { rate, requests: rate * Math.max(counter ? 0 : SHORTEST_RATE_WINDOW, step), oneFailure };
  }

  /** How many requests `below` serves for each that `above` does. */
  fanOut(above: Entity, below: Entity): number | undefined {
    const upper = this.rateOf(above);
    const lower = this.rateOf(below);
    return upper && lower ? lower / upper : undefined;
  }
}
