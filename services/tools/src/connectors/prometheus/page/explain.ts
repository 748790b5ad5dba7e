import type { AlertContext, FailedScrape, MetricSeries } from '@inquest/analysis';
import type { AlertInput, Labels } from '@inquest/contracts';
import { NO_VMALERT } from '@inquest/egress';
import { z } from 'zod';
import { tool, type ToolContext } from '../../../tool/connector';
import { PrometheusApi } from '../api';
import { type Grid, stretched } from '../grid';
import type { Selector } from '../promql/syntax';
import { leadingReads } from '../promql/terms';
import type { Settings } from '../settings';
import { Source } from '../source';
import { type AlertRule, findRule } from './rule';
import type { Clues } from './situations/clues';
import { nodeQueries } from './situations/node';
import { recognise } from './situations/recognise';
import { readTerms } from './terms';

/** A node runs at most some 250 pods, and few topics have more partitions. */
const MAX_SERIES = 500;
/** In seconds: how much of the time before its condition began to hold an alert's chart shows. */
const LEAD_IN = 1800;
const NEVER_ON_SERIES = ['alertname', 'alertstate', 'severity', 'prometheus', 'prometheus_replica'];

function labelsOfSeries({ conventions }: Source, alert: AlertInput | null, rule: AlertRule | null): Labels {
  const added = [...NEVER_ON_SERIES, ...(rule?.ownLabels ?? [])];
  const labels = alert?.labels ?? {};
  const kept = conventions.present(Object.keys(labels)).filter((label) => !added.includes(label));
  return Object.fromEntries(Object.entries(labels).filter(([label]) => kept.includes(label)));
}

/** An alert that sums over a service has no label for it, and only its selector says which it is. */
function readOf({ metric, matchers }: Selector, { conventions }: Source): NonNullable<AlertContext['reads']>[number] {
  const exact = matchers.filter(({ operator }) => operator === '=').map(({ label, value }) => [label, value]);
  return { metric, labels: conventions.translate(Object.fromEntries(exact) as Labels) };
}

async function readAll(
  { source, grid }: Clues,
  queries: Promise<Partial<Record<string, string>>> | Partial<Record<string, string>>,
): Promise<Record<string, MetricSeries[]>> {
  const { api } = source;
  const read = async ([role, query]: [string, string | undefined]): Promise<[string, MetricSeries[]]> => {
    if (query === undefined) return [role, []];
    const found = (await api.orGap(source.range(query, grid))) ?? [];
    if (found.length > MAX_SERIES) {
      api.addGap({
        en: `Only ${MAX_SERIES} of the ${found.length} series of this query were examined: ${query}`,
        zh: `该查询共有 ${found.length} 条序列，只检查了其中 ${MAX_SERIES} 条：${query}`,
      });
    }
    return [role, await source.describe(query, found.slice(0, MAX_SERIES), grid)];
  };
  const planned = (await api.orGap(Promise.resolve(queries))) ?? {};
  return Object.fromEntries(await Promise.all(Object.entries(planned).map(read)));
}

async function failedScrapes({ api, conventions }: Source, job: string | undefined): Promise<FailedScrape[]> {
  const targets = (await api.orGap(api.targets())) ?? [];
  return targets
    .filter(({ health, lastError, labels }) => health === 'down' && lastError && (!job || labels.job === job))
    .slice(0, MAX_SERIES)
    .map(({ labels, lastError }) => ({ labels: conventions.translate(labels), error: lastError }));
}

async function readPage(
  source: Source,
  alert: AlertInput | null,
  rule: AlertRule | null,
): Promise<[AlertContext, Grid]> {
  const { api, period, conventions } = source;
  const { recipe, read } = recognise(alert, rule) ?? {};
  const usual = await source.grid(() => rule?.expanded?.selectors().flatMap(({ metric }) => metric || []) ?? []);
  const lookBack = Math.max(recipe?.lookBack ?? 0, rule?.waits ? rule.waits + LEAD_IN : 0);
  // A server with less history than the period has nothing further back, and would only get a coarser step.
  const isWhole = usual.start <= period.from + 2 * usual.step;
  const grid = isWhole && lookBack ? stretched(usual, usual.end - period.noticedAt + lookBack) : usual;
  const clues = { source, grid, labels: labelsOfSeries(source, alert, rule), read };
  const [terms, situation, node, failed] = await Promise.all([
    Promise.all((rule ? readTerms(source, rule, clues.labels, grid) : []).map((term) => api.orGap(term))),
    recipe && readAll(clues, recipe.queries(clues)),
    readAll({ ...clues, grid: usual }, nodeQueries({ ...clues, grid: usual })),
    // A target's last error is of the present.
    recipe?.kind === 'targetDown' && !period.until ? failedScrapes(source, clues.labels.job) : undefined,
  ]);
  const page = {
    labels: conventions.translate(alert?.labels ?? {}),
    coveredFrom: (usual.start + usual.window) * 1000,
    reads: rule?.expanded ? leadingReads(rule.expanded).map((one) => readOf(one, source)) : [],
    terms: terms.filter((term) => term !== undefined),
    situations: { ...(recipe && { [recipe.kind]: situation }), ...(node.ready && { node }) },
    failedScrapes: failed,
  };
  return [page, grid];
}

export const explainTool = tool({
  description: "Evaluate each condition of the alert's rule, and read the state of what it is about",
  arguments: z.strictObject({}),
  stages: ['opening'],
  async run(_args, context: ToolContext<Settings>) {
    const { alert } = context.subject;
    const api = new PrometheusApi(context.http, context.uiUrl, context.reads);
    const [source, rule] = await Promise.all([Source.open(context, api), findRule(api, alert)]);
    const [page, grid] = await readPage(source, alert, rule);
    const provenance = { from: grid.start * 1000, to: grid.end * 1000 };
    const found = Object.values(page.situations).flatMap((byRole) => Object.values(byRole).flat());
    if (!rule && !found.length && !api.gaps.length) {
      if (!alert) return { ...provenance, status: 'ok', excerpt: 'There is no alert to explain.' };
      const note = 'Neither the rules of this server nor the alert give its expression.';
      return { ...provenance, status: 'empty', note: (await api.lacksVmalert()) ? `${note} ${NO_VMALERT}` : note };
    }
    const lines = [
      rule ? `The alert's expression: ${rule.query}` : "The alert's expression was not obtained.",
      rule?.expanded !== rule?.expression && `With recording rules expanded: ${rule?.expanded?.text}`,
      ...page.terms.map(({ expression, series }) => `${series.length} series for ${expression}`),
      ...Object.entries(page.situations).flatMap(([kind, byRole]) =>
        Object.entries(byRole).map(([role, series]) => `${kind}, ${role}: ${series.length} series`),
      ),
      ...api.gaps.map(({ en }) => en),
    ];
    const excerpt = lines.filter(Boolean).join('\n');
    const asked = rule && { query: rule.query, link: api.link(rule.query, grid) };
    // A certificate gets no survey, so its dates are all the metrics that the diagnosis has.
    const metrics = Object.values(page.situations.certificate ?? {}).flat();
    return { ...provenance, ...asked, status: 'ok', excerpt, telemetry: { page, metrics, gaps: api.gaps } };
  },
});
