import type { MetricSeries } from '@inquest/analysis';
import type { Source } from '../source';
import type { Among } from './batches';
import type { Names } from './inventory';
import type { Budget, Depth, Setting } from './plan';
import { type Survey, survey } from './survey';

/** Several surveys, one after another, within one budget and with one result. */
export class PartialSurveys {
  readonly whole: Survey;
  private readonly seen = new Set<string>();

  constructor(
    readonly source: Source,
    private readonly setting: Omit<Setting, 'conventions'>,
    private readonly budget: Budget,
  ) {
    this.whole = { metrics: [], grid: setting.grid, truncated: false, unread: [] };
  }

  async read(names: Names, depth: Depth, among?: Among): Promise<MetricSeries[]> {
    const { whole, budget } = this;
    const left = { ...budget, series: budget.series - whole.metrics.length };
    const part = await survey(this.source, names, { ...this.setting, among }, left, depth);
    this.add(part.metrics);
    whole.query ??= part.query;
    whole.truncated ||= part.truncated;
    whole.unread = [...new Set([...whole.unread, ...part.unread])];
    return part.metrics;
  }

  /** A series may be found in several ways. */
  add(metrics: MetricSeries[]): void {
    for (const series of metrics) {
      const key = `${series.signal} ${series.query}`;
      if (!this.seen.has(key)) this.whole.metrics.push(series);
      this.seen.add(key);
    }
  }
}
