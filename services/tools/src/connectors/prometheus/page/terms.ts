import type { AlertTerm, MetricSeries } from '@inquest/analysis';
import type { Labels } from '@inquest/contracts';
import type { Grid } from '../grid';
import { expand } from '../promql/expand';
import { narrow } from '../promql/narrow';
import { escapeRegex } from '@inquest/quoting';
import { Expression } from '../promql/syntax';
import { type Term, termsOf } from '../promql/terms';
import type { Source } from '../source';
import type { AlertRule } from './rule';

/** A burn-rate alert with four pairs of windows has eight. */
const MAX_TERMS = 8;
const MAX_SERIES = 50;
/** A line filter or a pipeline after a selector. */
const LOGQL = /\}\s*(\||!~|!=\s*["`])|\b(bytes_rate|bytes_over_time)\(/;

/** The series of an expression that could have raised an alert with these labels. */
async function seriesBehind(source: Source, text: string, labels: Labels, grid: Grid): Promise<MetricSeries[]> {
  const expression = await Expression.parse(text);
  const conditions = Object.entries(labels).map(([label, value]) => ({
    label,
    operator: '=~',
    value: `${escapeRegex(value)}|`,
  }));
  const all = await source.range(expression ? narrow(expression, conditions) : text, grid);
  const agreeing = all.filter((series) =>
    Object.entries(labels).every(([label, value]) => (series.labels[label] ?? value) === value),
  );
  return source.describe(text, agreeing.slice(0, MAX_SERIES), grid);
}

async function readTerm(source: Source, rule: AlertRule, term: Term, labels: Labels, grid: Grid): Promise<AlertTerm> {
  const [series, bounds, parsed] = await Promise.all([
    seriesBehind(source, term.expression, labels, grid),
    typeof term.threshold === 'string' ? seriesBehind(source, term.threshold, labels, grid) : undefined,
    Expression.parse(term.expression),
  ]);
  const expanded = parsed && (await expand(parsed, rule.recordings));
  // Once a rule's own series have aged out, or where only its inputs were kept, its definition still gives them.
  const isRecorded = expanded && expanded !== parsed;
  const found = series.length || !isRecorded ? series : await seriesBehind(source, expanded.text, labels, grid);
  return { ...term, ...(isRecorded && { expanded: expanded.text }), series: found, bounds };
}

/** Each condition of the alert's expression, with the values that it compared. */
export function readTerms(source: Source, rule: AlertRule, labels: Labels, grid: Grid): Promise<AlertTerm>[] {
  // An alert from another system, such as Loki, may link to an expression that no Prometheus can evaluate.
  if (!rule.expression && LOGQL.test(rule.query)) return [];
  const terms = rule.expression ? termsOf(rule.expression) : [{ expression: rule.query }];
  if (terms.length > MAX_TERMS) {
    source.api.addGap({
      en: `Only the first ${MAX_TERMS} of the alert's ${terms.length} conditions were evaluated.`,
      zh: `告警共有 ${terms.length} 个条件，只计算了前 ${MAX_TERMS} 个。`,
    });
  }
  return terms.slice(0, MAX_TERMS).map((term) => readTerm(source, rule, term, labels, grid));
}
