import type { AlertInput, Labels } from '@inquest/contracts';
import type { PrometheusApi, Rule } from '../api';
import { expand } from '../promql/expand';
import { Expression } from '../promql/syntax';

/** The rule that raised an alert. */
export interface AlertRule {
  query: string;
  /** Null for a dialect that is not PromQL. */
  expression: Expression | null;
  expanded: Expression | null;
  recordings: Rule[];
  /** Its `for`, in seconds. */
  waits: number;
  /** The labels that it sets, which say nothing about its series. */
  ownLabels: string[];
}

function linkedQuery({ context }: AlertInput): string | undefined {
  const link = context?.generatorURL;
  if (typeof link !== 'string') return undefined;
  return new URLSearchParams(link.slice(link.indexOf('?') + 1)).get('g0.expr')?.trim() || undefined;
}

/** Rules often share a name, one for each severity. A templated label may have become anything. */
const fits = ({ labels = {} }: Rule, actual: Labels): boolean =>
  Object.entries(labels).every(([label, value]) => value.includes('{{') || (actual[label] ?? value) === value);

/** The alert's own link comes first, since it holds the expression as it was when the alert fired. */
export async function findRule(api: PrometheusApi, alert: AlertInput | null): Promise<AlertRule | null> {
  if (!alert) return null;
  const rules = await api.rules();
  const linked = linkedQuery(alert);
  const name = alert.labels.alertname ?? alert.name;
  const named = rules.filter((rule) => rule.type === 'alerting' && rule.name === name);
  const rule = named.find(({ query }) => query === linked) ?? named.find((one) => fits(one, alert.labels));
  const query = linked ?? rule?.query;
  if (!query) return null;
  const recordings = rules.filter(({ type }) => type === 'recording');
  const expression = await Expression.parse(query);
  const expanded = expression && (await expand(expression, recordings));
  const ownLabels = Object.keys(rule?.labels ?? {});
  return { query, expression, expanded, recordings, waits: rule?.duration ?? 0, ownLabels };
}
