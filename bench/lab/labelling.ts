import type { Case, WebhookAlert } from './case';
import type { AlertRule, Fault, HealthyScenario, Scenario } from './stack';

/** A made-up page claims to have fired this long before it is diagnosed. */
const PAGE_AGE_MS = 10_000;

const withBystander = (text: string, { bystander }: Scenario<never>): string =>
  bystander ? `${text}; meanwhile, and harmlessly, ${bystander.what}` : text;

export const isAboutBystander = ({ labels }: Pick<WebhookAlert, 'labels'>, { bystander }: Scenario<never>): boolean =>
  Object.values(labels).some((value) => bystander?.names.includes(value));

/** The first page of each rule that fired after a fault began, without the bystander's own. */
export function pagesOf(fault: Fault<never>, start: Date, pages: WebhookAlert[]): WebhookAlert[] {
  const caused = pages.filter((page) => new Date(page.startsAt) > start && !isAboutBystander(page, fault));
  return caused.filter((page) => page === caused.find(({ labels }) => labels.alertname === page.labels.alertname));
}

export interface Sighting {
  start: Date;
  now: Date;
  /** The value of the fault's `seenIn` before it began, and now. */
  values: [string, string];
}

export function faultCase(fault: Fault<never>, alert: WebhookAlert, { start, now, values }: Sighting): Case {
  return {
    id: `${fault.id}.${alert.labels.alertname}`,
    alert,
    faultStart: start.toISOString(),
    diagnosedAt: now.toISOString(),
    names: fault.names,
    mechanism: withBystander(fault.mechanism, fault),
    words: fault.words,
    seenIn: `${fault.seenIn} ${values.join('->')}`,
  };
}

export function healthyCases(
  scenario: HealthyScenario<never>,
  rules: AlertRule[],
  prometheusUrl: string,
  now: Date,
): Case[] {
  const rule = rules.find(({ alert }) => alert === scenario.page.alertname);
  if (!rule) throw new Error(`${scenario.id} makes up a page of ${scenario.page.alertname}, which is not a rule.`);
  const summary = rule.summary.replace(/\{\{ \$labels\.(\w+) \}\}/g, (_, label: string) => scenario.page[label] ?? '');
  const alert: WebhookAlert = {
    status: 'firing',
    labels: { ...scenario.page, severity: rule.severity ?? 'critical' },
    annotations: { summary },
    startsAt: new Date(now.getTime() - PAGE_AGE_MS).toISOString(),
    endsAt: '0001-01-01T00:00:00Z',
    generatorURL: `${prometheusUrl}/graph?${new URLSearchParams({ 'g0.expr': rule.expr, 'g0.tab': '1' })}`,
  };
  const answer = { faultStart: null, diagnosedAt: now.toISOString(), names: [] };
  return [
    {
      id: `${scenario.id}.question`,
      query: scenario.question,
      ...answer,
      mechanism: withBystander('healthy', scenario),
    },
    {
      id: `${scenario.id}.false-page`,
      alert,
      ...answer,
      mechanism: withBystander('healthy: a made-up page', scenario),
    },
  ];
}
