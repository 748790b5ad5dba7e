import type { MetricSeries } from '@inquest/analysis';
import type { LocalText } from '@inquest/contracts';
import type { Source } from '../source';
import type { Among } from './batches';
import { collect, type Collected, someOf } from './collect';
import { MAX_FAMILIES } from './families';
import { type Names, takeInventory } from './inventory';
import { type Budget, type Depth, MAX_SAMPLES, type Plan, planSurvey, type Setting } from './plan';
import type { Survey } from './survey';

function overBudget(names: string[], { queries, series, samples = MAX_SAMPLES }: Budget): LocalText {
  const some = someOf(names);
  const millions = Math.round(samples / 1e6);
  return {
    en: `The budget of ${queries} queries, ${series} series and ${millions} million samples left ${names.length} of the metrics unread: ${some}`,
    zh: `受预算所限（${queries} 次查询、${series} 条序列、${millions * 100} 万个样本），有 ${names.length} 个指标未读取：${some}`,
  };
}

/**
 * Several surveys within one budget and with one result. They are read side by side, but share out the budget and join
 * the result in the order in which they were asked for, so the result does not depend on which answer comes first.
 */
export class PartialSurveys {
  readonly whole: Survey;
  /** About how many samples were read. */
  samples = 0;
  private readonly seen = new Set<string>();
  /** About how many series the parts that are being read will give. */
  private expected = 0;
  private lastPlanned: Promise<unknown> = Promise.resolve();
  private lastAdded: Promise<unknown> = Promise.resolve();

  constructor(
    readonly source: Source,
    private readonly setting: Omit<Setting, 'conventions'>,
    private readonly budget: Budget,
  ) {
    this.whole = { metrics: [], grid: setting.grid, truncated: false, unread: [] };
  }

  /** Sizes the metrics up, plans within what is left of the budget, and reads. */
  async read(names: Names, depth: Depth, among?: Among): Promise<MetricSeries[]> {
    if (!names.families.length && !names.technologies.length) return [];
    const { source, setting, budget, whole } = this;
    const matchers = [...setting.matchers, ...(among ? [among.matcher(among.names)] : [])];
    const room = this.lastAdded.then(() => budget.series - whole.metrics.length);
    const started = Promise.all([takeInventory(source, names, setting.grid, matchers), this.lastPlanned]).then(
      ([inventory]) => {
        const plan = planSurvey(inventory, { ...setting, conventions: source.conventions }, this.left(), depth);
        this.expected += plan.results;
        return { plan, collecting: collect(source, plan.signals, setting.grid, room, among) };
      },
    );
    const added = started.then(async ({ plan, collecting }) => {
      const collected = await collecting;
      this.expected -= plan.results;
      this.addPart(names, plan, collected, matchers);
      return collected.metrics;
    });
    this.lastPlanned = started.catch(() => undefined);
    this.lastAdded = added.catch(() => undefined);
    return added;
  }

  /** A series may be found in several ways. */
  add(metrics: MetricSeries[]): void {
    for (const series of metrics) {
      const key = `${series.signal} ${series.query}`;
      if (!this.seen.has(key)) this.whole.metrics.push(series);
      this.seen.add(key);
    }
  }

  private left(): Budget {
    const { source, budget, whole, expected } = this;
    const series = budget.series - whole.metrics.length - expected;
    return { ...budget, series, queries: budget.queries - source.api.requests };
  }

  private addPart(names: Names, plan: Plan, { metrics, cut, failed }: Collected, matchers: string[]): void {
    const { whole } = this;
    this.add(metrics);
    this.samples += plan.samples;
    const overLimit = [
      ...plan.skippedTechnologies.map(({ title }) => title),
      ...cut.map(({ signal }) => signal.name),
      ...plan.skippedFamilies,
      ...names.families.slice(MAX_FAMILIES).map(({ name }) => name),
    ];
    if (overLimit.length) this.source.api.addGap(overBudget(overLimit, this.budget));
    whole.truncated ||= overLimit.length > 0;
    const unread = [...plan.skippedTechnologies, ...[...cut, ...failed].flatMap(({ technology }) => technology ?? [])];
    whole.unread = [...new Set([...whole.unread, ...unread.map(({ id }) => id)])];
    const lead = plan.signals.find(({ signal }) => signal.name.endsWith(':rate')) ?? plan.signals[0];
    whole.query ??= lead?.signal.value(matchers, whole.grid);
  }
}
