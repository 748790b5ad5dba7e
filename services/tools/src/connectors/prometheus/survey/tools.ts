import { POD_NAME, workloadOf } from '@inquest/catalogue';
import type { Subject } from '@inquest/contracts';
import { escapeRegex } from '@inquest/quoting';
import { z } from 'zod';
import { tool, type ToolContext } from '../../../tool/connector';
import { findRule } from '../page/rule';
import { recognise } from '../page/situations/recognise';
import { equals, matches, oneOf } from '../promql/selector';
import type { Settings } from '../settings';
import { Source } from '../source';
import { findChangedSettings } from './changed-settings';
import { failureIn } from './failure';
import { leadOf } from './families';
import { findNames, metricNames, type Names } from './inventory';
import { findRollouts } from './rollouts';
import { readRoutes } from './routes';
import { gridFor, resultOf, type Survey, survey } from './survey';

/** With no more families than this, all are read, and their order does not matter. */
const FEW_FAMILIES = 60;

/** The ways in which a series may name one of these services, each as a matcher. */
function waysToName({ conventions }: Source, services: string[]): string[] {
  const names = `(?:${services.map(escapeRegex).join('|')})`;
  const pods = `${names}(?:${POD_NAME})`;
  return [
    ...conventions.namesOf('service').map((label) => oneOf(label, services)),
    // A service that pushes has its namespace before its name.
    ...conventions.present(['job']).map((label) => matches(label, `(?:[^/]+/)?${names}`)),
    ...conventions.namesOf('pod').map((label) => matches(label, pods)),
  ];
}

function alertingService({ conventions }: Source, { alert, service }: Subject): string[] {
  const { service: labelled, pod, job } = conventions.translate(alert?.labels ?? {});
  const name = service ?? labelled ?? (pod ? workloadOf(pod) : job);
  return name ? [name] : [];
}

/** Puts the metrics of the alert's own service before all others. */
async function ownFirst(source: Source, names: Names, subject: Subject): Promise<Names> {
  const services = alertingService(source, subject);
  if (names.families.length <= FEW_FAMILIES || !services.length) return names;
  const found = waysToName(source, services).map((way) =>
    source.api.orGap(metricNames(source, [...source.scope, way])),
  );
  const own = new Set((await Promise.all(found)).flat());
  const families = names.families.map((family) =>
    own.has(leadOf(family)) ? { ...family, rank: family.rank / 10 - 1 } : family,
  );
  return { ...names, families: families.sort((a, b) => a.rank - b.rank) };
}

export const surveyTool = tool({
  description: "Read the requests, stores, queues, proxies and hosts of the alert's cluster",
  arguments: z.strictObject({}),
  stages: ['scan', 'opening'],
  async run(_args, context: ToolContext<Settings>) {
    const { subject, settings } = context;
    const source = await Source.open(context);
    const found = Promise.all([findNames(source, source.scope).then((all) => ownFirst(source, all, subject))]);
    const [[names], grid, rule] = await Promise.all([
      found,
      gridFor(source, found),
      findRule(source.api, subject.alert),
    ]);
    const known = recognise(subject.alert, rule);
    if (known?.read && known.recipe.kind === 'certificate') {
      return { status: 'ok', excerpt: 'No survey was needed: a certificate expires by the calendar.' };
    }
    const labels = subject.alert?.labels ?? {};
    const namespaceLabel = source.conventions.labelFor('namespace', labels);
    const nearby = namespaceLabel ? [equals(namespaceLabel, labels[namespaceLabel] ?? '')] : undefined;
    const setting = { grid, matchers: source.scope, nearby, failure: failureIn(rule) };
    const [changes, changedSettings, read] = await Promise.all([
      source.api.orGap(findRollouts(source, grid)),
      findChangedSettings(source, names, grid),
      survey(source, names, setting, { queries: settings.maxQueries, series: settings.maxSeries }, 'wide'),
    ]);
    return resultOf(source, { ...read, metrics: [...read.metrics, ...changedSettings], changes });
  },
});

export const closerTool = tool({
  description:
    "Read all the metrics of some services, replica by replica, with quantiles. By default, the top suspects and the alert's own service",
  arguments: z.strictObject({ services: z.array(z.string().min(1).max(200)).max(10).optional() }),
  stages: ['closer', 'recovery'],
  async run({ services }, context: ToolContext<Settings>) {
    const { subject, settings } = context;
    const source = await Source.open(context);
    const suspects = subject.suspects.flatMap(({ kind, name }) => (kind === 'service' ? [name] : []));
    const wanted = services ?? [...new Set([...suspects, ...alertingService(source, subject)])];
    if (!wanted.length) return { status: 'ok', excerpt: 'No service is under suspicion, so none was inspected.' };
    const ways = waysToName(source, wanted).map((way) => [...source.scope, way]);
    const found = Promise.all(ways.map((matchers) => findNames(source, matchers, true)));
    const [lists, grid, rule] = await Promise.all([found, gridFor(source, found), findRule(source.api, subject.alert)]);
    const whole: Survey = { metrics: [], grid, truncated: false, unread: [] };
    // A series may fit several of the ways.
    const seen = new Set<string>();
    const isNew = (name: string): boolean => !seen.has(name) && Boolean(seen.add(name));
    for (const [index, { spelling, technologies, families }] of lists.entries()) {
      const names = {
        spelling,
        technologies: technologies.filter(({ id, entity }) => entity.layer === 'service' && isNew(id)),
        families: families.filter(({ name }) => isNew(name)),
      };
      const budget = { queries: settings.maxQueries, series: settings.maxSeries - whole.metrics.length };
      const matchers = ways[index] ?? [];
      const hasNew = names.technologies.length + names.families.length > 0;
      const [part, routes] = await Promise.all([
        survey(source, names, { grid, matchers, failure: failureIn(rule) }, budget, 'close'),
        hasNew ? source.api.orGap(readRoutes(source, spelling, matchers, grid)) : [],
      ]);
      whole.metrics.push(...part.metrics, ...(routes ?? []));
      whole.query ??= part.query;
      whole.truncated ||= part.truncated;
    }
    if (!whole.metrics.length && !services)
      return { status: 'ok', excerpt: 'No service under suspicion has metrics of its own.' };
    return resultOf(source, whole);
  },
});
