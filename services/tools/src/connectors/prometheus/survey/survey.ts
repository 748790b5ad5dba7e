import type { MetricSeries } from '@inquest/analysis';
import type { CustomCheck } from '@inquest/catalogue';
import type { Change, LocalText } from '@inquest/contracts';
import type { ToolResult } from '../../../tool/connector';
import type { Grid } from '../grid';
import { duration } from '../promql/selector';
import type { Source } from '../source';
import { collect, someOf } from './collect';
import { leadOf, MAX_FAMILIES } from './families';
import { type Names, takeInventory } from './inventory';
import { type Budget, type Depth, MAX_SAMPLES, planSurvey, type Setting } from './plan';

export interface Survey {
  metrics: MetricSeries[];
  changes?: Change[];
  checks?: CustomCheck[];
  /** About how many samples were read. */
  samples?: number;
  grid: Grid;
  /** The most telling query, to stand for the rest. */
  query?: string;
  truncated: boolean;
  /** The ids of the technologies that are there and were not read whole. */
  unread: string[];
}

function overBudget(names: string[], { queries, series, samples = MAX_SAMPLES }: Budget): LocalText {
  const some = someOf(names);
  const millions = Math.round(samples / 1e6);
  return {
    en: `The budget of ${queries} queries, ${series} series and ${millions} million samples left ${names.length} of the metrics unread: ${some}`,
    zh: `受预算所限（${queries} 次查询、${series} 条序列、${millions * 100} 万个样本），有 ${names.length} 个指标未读取：${some}`,
  };
}

export function gridFor(source: Source, find: () => Promise<Names[]>): Promise<Grid> {
  return source.grid(async () =>
    (await find()).flatMap(({ spelling, technologies, families }) => [
      ...technologies.flatMap(({ recognisedBy }) => recognisedBy.flatMap((name) => spelling.storedNamesOf(name))),
      ...families.map(leadOf),
    ]),
  );
}

/** Sizes the metrics up, plans within what is left of the budget, and reads. */
export async function survey(
  source: Source,
  names: Names,
  setting: Omit<Setting, 'conventions'>,
  budget: Budget,
  depth: Depth,
): Promise<Survey> {
  const { grid, among } = setting;
  const matchers = [...setting.matchers, ...(among ? [among.matcher(among.names)] : [])];
  if (!names.families.length && !names.technologies.length) return { metrics: [], grid, truncated: false, unread: [] };
  const { api, conventions } = source;
  const inventory = await takeInventory(source, names, grid, matchers);
  const left = { ...budget, queries: budget.queries - api.requests };
  const plan = planSurvey(inventory, { ...setting, conventions }, left, depth);
  const { metrics, cut, failed } = await collect(source, plan.signals, grid, budget.series, among);
  const overLimit = [
    ...plan.skippedTechnologies.map(({ title }) => title),
    ...cut.map(({ signal }) => signal.name),
    ...plan.skippedFamilies,
    ...names.families.slice(MAX_FAMILIES).map(({ name }) => name),
  ];
  if (overLimit.length) api.addGap(overBudget(overLimit, budget));
  const unread = [...plan.skippedTechnologies, ...[...cut, ...failed].flatMap(({ technology }) => technology ?? [])];
  const lead = plan.signals.find(({ signal }) => signal.name.endsWith(':rate')) ?? plan.signals[0];
  return {
    metrics,
    samples: plan.samples,
    grid,
    query: lead?.signal.value(matchers, grid),
    truncated: overLimit.length > 0,
    unread: [...new Set(unread.map(({ id }) => id))],
  };
}

export function resultOf(
  { api }: Source,
  { metrics, changes, checks, grid, query, truncated, unread }: Survey,
): ToolResult {
  const provenance = { query, from: grid.start * 1000, to: grid.end * 1000, link: query && api.link(query, grid) };
  const { gaps } = api;
  if (!metrics.length) return { ...provenance, ...api.nothingFound('No metric has samples in this period.') };
  const counts = new Map<string, number>();
  for (const { name } of metrics) counts.set(name, (counts.get(name) ?? 0) + 1);
  const lines = [
    `${metrics.length} series from ${api.requests} requests, a point every ${duration(grid.step)}${grid.recent ? `, and every ${duration(grid.recent.step)} in the last minutes` : ''}.`,
    ...gaps.map(({ en }) => en),
    ...[...counts].map(([name, count]) => `${name}: ${count} series`),
  ];
  const telemetry = {
    metrics,
    gaps,
    ...(unread.length && { unread }),
    ...(checks?.length && { checks }),
    ...(changes?.length && { changes }),
    ...(truncated && { truncated: ['metrics' as const] }),
  };
  return { ...provenance, status: 'ok', excerpt: lines.join('\n'), telemetry, truncated };
}
