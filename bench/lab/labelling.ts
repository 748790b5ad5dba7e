import type { Case, Page } from './case';
import type { AlertRule, Fault, HealthySpell, Spell } from './stack';

/** A made-up page claims to have fired this long before it is diagnosed. */
const PAGE_AGE_MS = 10_000;

const withBystander = (text: string, { bystander }: Spell<never>): string =>
  bystander ? `${text}; meanwhile, and harmlessly, ${bystander.what}` : text;

export const isAboutBystander = ({ labels }: Pick<Page, 'labels'>, { bystander }: Spell<never>): boolean =>
  Object.values(labels).some((value) => bystander?.names.includes(value));

/** The first page of each rule that fired after a fault began, without the bystander's own. */
export function pagesOf(fault: Fault<never>, start: Date, pages: Page[]): Page[] {
  const caused = pages.filter((page) => new Date(page.startsAt) > start && !isAboutBystander(page, fault));
  return caused.filter((page) => page === caused.find(({ labels }) => labels.alertname === page.labels.alertname));
}

export interface Sighting {
  start: Date;
  now: Date;
  /** The value of the fault's `seenIn` before it began, and now. */
  values: [string, string];
}

export function faultCase(fault: Fault<never>, alert: Page, { start, now, values }: Sighting): Case {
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

export function healthyCases(spell: HealthySpell<never>, rules: AlertRule[], prometheusUrl: string, now: Date): Case[] {
  const rule = rules.find(({ alert }) => alert === spell.page.alertname);
  if (!rule) throw new Error(`${spell.id} makes up a page of ${spell.page.alertname}, which is not a rule.`);
  const summary = rule.summary.replace(/\{\{ \$labels\.(\w+) \}\}/g, (_, label: string) => spell.page[label] ?? '');
  const alert: Page = {
    status: 'firing',
    labels: { ...spell.page, severity: rule.severity ?? 'critical' },
    annotations: { summary },
    startsAt: new Date(now.getTime() - PAGE_AGE_MS).toISOString(),
    endsAt: '0001-01-01T00:00:00Z',
    generatorURL: `${prometheusUrl}/graph?${new URLSearchParams({ 'g0.expr': rule.expr, 'g0.tab': '1' })}`,
  };
  const answer = { faultStart: null, diagnosedAt: now.toISOString(), names: [] };
  return [
    { id: `${spell.id}.question`, query: spell.question, ...answer, mechanism: withBystander('healthy', spell) },
    { id: `${spell.id}.false-page`, alert, ...answer, mechanism: withBystander('healthy: a made-up page', spell) },
  ];
}
