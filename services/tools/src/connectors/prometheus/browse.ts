import { firstSample, formatValue, type MetricSeries } from '@inquest/analysis';
import { z } from 'zod';
import { tool, type ToolContext, type ToolResult } from '../../tool/connector';
import { proxiedUid } from '../grafana/proxy';
import { PrometheusApi } from './api';
import { forAllReplicas } from './promql/replicas';
import { aggregate, matchersOf, matches } from './promql/selector';
import { Expression, MAX_EXPRESSION_LENGTH } from './promql/syntax';
import { digestOf } from '../../tool/series-digest';
import type { Settings } from './settings';
import { periodOf, Source } from './source';

/** More is a query that wants a `sum by`, and no reader gets through it. */
const MAX_SERIES = 500;
const MAX_LINES = 2000;
const POINTS_SHOWN = 12;

const promql = z.string().trim().min(1).max(MAX_EXPRESSION_LENGTH).describe('PromQL');
const contains = z.string().max(200).optional().describe('Keep only what contains this text');

function lineOf({ name, labels, times, values }: MetricSeries): string {
  const series = `${name}{${matchersOf(labels).join(',')}}`;
  if (values.length === 1) return `${series} ${formatValue(firstSample(values))}`;
  // The last minutes have more points, so those that are shown are chosen by their time.
  const last = times.at(-1) ?? 0;
  const spacing = (last - (times[0] ?? 0)) / (POINTS_SHOWN - 1);
  const slots = times.map((time) => Math.floor((last - time) / spacing));
  const some = values.filter((_, index) => slots[index] !== slots[index + 1]).map((value) => formatValue(value));
  const [low, high] = [Math.min(...values), Math.max(...values)].map((value) => formatValue(value));
  return `${series} min ${low}, max ${high}, oldest to newest: ${some.join(' ')}`;
}

/** The engine tells a series' role from its name, which a function drops. */
function nameOf(query: string, expression: Expression | null): string | undefined {
  const [first, second] = expression?.selectors() ?? [];
  if (!first || !query.includes('(')) return undefined;
  if (/histogram_quantile/.test(query)) return `${first.metric.replace(/_bucket$/, '')}:quantile`;
  if (second && first.metric.endsWith('_sum')) return `${first.metric.replace(/_sum$/, '')}:mean`;
  const failing = first.matchers.some(({ operator, value }) => operator[0] === '=' && /^5/.test(value));
  if (second && query.includes('/')) return `${first.metric}:${failing ? 'error_ratio' : 'ratio'}`;
  return /rate\(|increase\(/.test(query) ? `${first.metric}:${failing ? 'error_rate' : 'rate'}` : first.metric;
}

async function runQuery(
  asked: { query: string; allReplicas?: boolean },
  context: ToolContext<Settings>,
  over: 'range' | 'now',
): Promise<ToolResult> {
  const [source, expression] = await Promise.all([Source.open(context), Expression.parse(asked.query)]);
  const query = asked.allReplicas && expression ? forAllReplicas(expression, source.conventions) : asked.query;
  const { api, period } = source;
  const metrics = (expression?.selectors() ?? []).map(({ metric }) => metric).filter(Boolean);
  const grid = over === 'range' ? await source.grid(() => metrics) : null;
  const range = grid ?? { start: period.from, end: period.to, step: 0 };
  const found = await (grid ? source.range(query, grid) : api.instant(query, period.to));
  const from = over === 'range' ? range.start : range.end;
  const provenance = { query, from: from * 1000, to: range.end * 1000, link: api.link(query, range) };
  if (!found.length) return { ...provenance, ...api.nothingFound('The query matched no series with a finite value.') };
  const truncated = found.length > MAX_SERIES;
  if (truncated) {
    api.addGap({
      en: `A query gave ${found.length} series, of which the first ${MAX_SERIES} were kept.`,
      zh: `某个查询返回了 ${found.length} 条序列，只保留了前 ${MAX_SERIES} 条。`,
    });
  }
  if (found.some(({ isHistogram }) => isHistogram)) {
    api.addGap({
      en: 'A query gave native histograms, of which only the counts were kept. Use histogram_quantile for their values.',
      zh: '某个查询返回了原生直方图，只保留了其计数。如需数值，请使用 histogram_quantile。',
    });
  }
  const name = found[0]?.isHistogram
    ? `${metrics[0]}_count${query.includes('(') ? ':rate' : ''}`
    : nameOf(query, expression);
  const described = await source.describe(query, found.slice(0, MAX_SERIES), range, name);
  // Without a rate in the query these may be raw counters, which the engine tells by their values.
  const series = /rate\(|increase\(/.test(query) ? described : described.map(({ type: _type, ...rest }) => rest);
  const text = [...api.gaps.map(({ en }) => en), ...series.map(lineOf)].join('\n');
  const telemetry = { metrics: series, gaps: api.gaps, ...(truncated && { truncated: ['metrics' as const] }) };
  return { ...provenance, status: 'ok', excerpt: text, telemetry, series: digestOf(series), truncated };
}

function listOf(api: PrometheusApi, all: string[], wanted: string | undefined, what: string): ToolResult {
  const lines = all.filter((line) => line.toLowerCase().includes(wanted?.toLowerCase() ?? ''));
  if (!lines.length) return api.nothingFound(`No ${what} found.`);
  const text = [...api.gaps.map(({ en }) => en), `${lines.length} ${what}:`, ...lines.slice(0, MAX_LINES)].join('\n');
  return { status: 'ok', excerpt: text, truncated: lines.length > MAX_LINES };
}

const seriesSelector = z.string().max(2000).optional().describe('A selector, such as {service="checkout"}');

async function listValues(
  label: string,
  what: string,
  { match, contains }: { match?: string; contains?: string },
  context: ToolContext<Settings>,
): Promise<ToolResult> {
  const { from, to } = periodOf(context.subject);
  const api = new PrometheusApi(context.http, context.uiUrl);
  const values = await api.labelValues(label, from, to, match ? [match] : []);
  // The UI has no page of values, and this query shows the same.
  const query = aggregate('group', [label], match ?? `{${matches(label, '.+')}}`);
  return {
    ...listOf(api, values, contains, what),
    query,
    from: from * 1000,
    to: to * 1000,
    link: api.link(query, { start: from, end: to }),
  };
}

/** For runbooks and models, which bring their own questions. The time comes from the diagnosis. */
export const browsingTools = {
  query_range: tool({
    description: "Evaluate PromQL over the diagnosis's period. Aggregate, so that it gives few series",
    arguments: z.strictObject({
      query: promql,
      allReplicas: z.boolean().optional().describe('Widen a query for one pod or instance to its whole service'),
    }),
    run: (args, context: ToolContext<Settings>) => runQuery(args, context, 'range'),
  }),
  query: tool({
    description: "Evaluate PromQL at the end of the diagnosis's period",
    arguments: z.strictObject({ query: promql }),
    run: (args, context: ToolContext<Settings>) => runQuery(args, context, 'now'),
  }),
  list_metrics: tool({
    description: 'List the names of metrics',
    arguments: z.strictObject({ contains, match: seriesSelector }),
    run: (args, context: ToolContext<Settings>) => listValues('__name__', 'metrics', args, context),
  }),
  list_label_values: tool({
    description: "List a label's values",
    arguments: z.strictObject({
      label: z.string().regex(/^[a-zA-Z_][\w.]{0,199}$/, 'must be the name of a label'),
      contains,
      match: seriesSelector,
    }),
    run: (args, context: ToolContext<Settings>) => listValues(args.label, 'values', args, context),
  }),
  list_targets: tool({
    description: 'List the scrape targets as they are now, those that are down first, with their last error',
    arguments: z.strictObject({ contains }),
    async run(args, { http, uiUrl }: ToolContext<Settings>) {
      const api = new PrometheusApi(http, uiUrl);
      const targets = await api.targets();
      if (!targets) return { status: 'failed', error: 'This server does not list its targets.', retryable: false };
      const lines = targets.map(({ health, labels, lastError }) =>
        `${health} {${matchersOf(labels).join(',')}} ${lastError}`.trim(),
      );
      const link = proxiedUid(http.baseUrl) ? undefined : `${uiUrl}/targets`;
      return { ...listOf(api, lines.sort(), args.contains, 'targets'), link };
    },
  }),
};
