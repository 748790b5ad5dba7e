import type { AlertInput, Labels } from '@inquest/contracts';
import { EgressError } from '@inquest/egress';
import { shaped } from '../../../tool/reply-shape';
import { proxiedUid, withoutProxyPath } from '../../grafana/proxy';
import type { PrometheusApi, Rule } from '../api';
import { expand } from '../promql/expand';
import { Expression } from '../promql/syntax';
import { numberOf } from '../promql/terms';
import { grafanaRule, promqlOf } from './grafana-rule';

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

/** The rule of an alert that Grafana raised, where this server is read through that Grafana and the rule queries it. */
async function ruleInGrafana(api: PrometheusApi, { labels, context }: AlertInput): Promise<Rule | undefined> {
  const { http } = api;
  const source = proxiedUid(http.baseUrl);
  const uid =
    /\/alerting\/grafana\/([\w-]+)\/view/.exec(String(context?.generatorURL))?.[1] ?? labels.__alert_rule_uid__;
  if (!source || !uid) return undefined;
  try {
    const path = `/api/v1/provisioning/alert-rules/${encodeURIComponent(uid)}`;
    const rule = shaped(grafanaRule, await http.at(withoutProxyPath(http.baseUrl)).json(path), 'Grafana');
    if (!rule.data.some(({ datasourceUid }) => datasourceUid === source)) return undefined;
    const query = await promqlOf(rule, source);
    if (query)
      return { type: 'alerting', name: uid, query, labels: rule.labels ?? {}, duration: numberOf(rule.for) || 0 };
    api.addGap({
      en: "The alert's condition was not evaluated, because its rule in Grafana has a step that PromQL cannot express.",
      zh: '未计算告警条件：它在 Grafana 中的规则含有 PromQL 无法表达的步骤。',
    });
  } catch (error) {
    // The rule has been deleted, or is another Grafana's.
    if (error instanceof EgressError && error.reply?.status === 404) return undefined;
    const { message } = error as Error;
    api.addGap({
      en: `The alert's rule was not read from Grafana: ${message}`,
      zh: `未能从 Grafana 读取告警规则：${message}`,
    });
  }
  return undefined;
}

/** Rules often share a name, one for each severity. A templated label may have become anything. */
const fits = ({ labels = {} }: Rule, actual: Labels): boolean =>
  Object.entries(labels).every(([label, value]) => value.includes('{{') || (actual[label] ?? value) === value);

/** The alert's own link comes first, since it holds the expression as it was when the alert fired. */
export async function findRule(api: PrometheusApi, alert: AlertInput | null): Promise<AlertRule | null> {
  if (!alert) return null;
  const [rules, managed] = await Promise.all([api.rules(), ruleInGrafana(api, alert)]);
  const linked = linkedQuery(alert);
  const name = alert.labels.alertname ?? alert.name;
  const named = rules.filter((rule) => rule.type === 'alerting' && rule.name === name);
  const rule = managed ?? named.find(({ query }) => query === linked) ?? named.find((one) => fits(one, alert.labels));
  const query = linked ?? rule?.query;
  if (!query) return null;
  const recordings = rules.filter(({ type }) => type === 'recording');
  const expression = await Expression.parse(query);
  const expanded = expression && (await expand(expression, recordings));
  const ownLabels = Object.keys(rule?.labels ?? {});
  return { query, expression, expanded, recordings, waits: rule?.duration ?? 0, ownLabels };
}
