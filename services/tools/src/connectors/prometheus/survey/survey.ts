import type { MetricSeries } from '@inquest/analysis';
import type { CustomCheck } from '@inquest/catalogue';
import type { Change } from '@inquest/contracts';
import type { ToolResult } from '../../../tool/connector';
import type { Grid } from '../grid';
import { duration } from '../promql/selector';
import type { Source } from '../source';
import { leadOf } from './families';
import type { Names } from './inventory';

export interface Survey {
  metrics: MetricSeries[];
  changes?: Change[];
  checks?: CustomCheck[];
  grid: Grid;
  /** The most telling query, to stand for the rest. */
  query?: string;
  truncated: boolean;
  /** The ids of the technologies that are there and were not read whole. */
  unread: string[];
}

export function gridFor(source: Source, find: () => Promise<Names[]>): Promise<Grid> {
  return source.grid(async () =>
    (await find()).flatMap(({ spelling, technologies, families }) => [
      ...technologies.flatMap(({ recognisedBy }) => recognisedBy.flatMap((name) => spelling.storedNamesOf(name))),
      ...families.map(leadOf),
    ]),
  );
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
