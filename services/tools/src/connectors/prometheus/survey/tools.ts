import { POD_NAME } from '@inquest/catalogue';
import type { Entity } from '@inquest/contracts';
import { z } from 'zod';
import { tool, type ToolContext } from '../../../tool/connector';
import { findRule } from '../page/rule';
import { recognise } from '../page/situations/recognise';
import { escapeRegex } from '@inquest/quoting';
import { matches, oneOf } from '../promql/selector';
import type { Settings } from '../settings';
import { Source } from '../source';
import { findRollouts } from './rollouts';
import { findFamilies, gridFor, resultOf, survey } from './survey';

/** The engine's top three hold the cause nineteen times in twenty. */
const CLOSER_SUSPECTS = 3;

export const surveyTool = tool({
  description: "Read the latency, errors, traffic and resources of every service in the alert's cluster",
  arguments: z.strictObject({}),
  stages: ['opening'],
  async run(_args, context: ToolContext<Settings>) {
    const source = await Source.open(context);
    const found = findFamilies(source, source.scope);
    const { alert } = context.subject;
    const [families, grid, rule] = await Promise.all([found, gridFor(source, found), findRule(source.api, alert)]);
    const known = recognise(alert, rule);
    if (known?.read && known.recipe.kind === 'certificate') {
      return { status: 'ok', excerpt: 'No survey was needed: a certificate expires by the calendar.' };
    }
    const budget = { queries: context.settings.maxQueries, series: context.settings.maxSeries };
    const [changes, read] = await Promise.all([
      source.api.orGap(findRollouts(source, grid)),
      survey(source, { families, grid, matchers: source.scope }, budget, 'wide'),
    ]);
    return resultOf(source, { ...read, changes });
  },
});

/** The ways in which a series may name one of these services, each as a matcher. */
function waysToName({ conventions }: Source, services: string[]): string[] {
  const pods = `(?:${services.map(escapeRegex).join('|')})(?:${POD_NAME})`;
  return [
    ...[...conventions.namesOf('service'), ...conventions.present(['job'])].map((label) => oneOf(label, services)),
    ...conventions.namesOf('pod').map((label) => matches(label, pods)),
  ];
}

const servicesAmong = (suspects: Entity[]): string[] =>
  suspects.slice(0, CLOSER_SUSPECTS).flatMap(({ kind, name }) => (kind === 'service' ? [name] : []));

export const closerTool = tool({
  description:
    'Read all the metrics of some services, replica by replica, with quantiles. By default, the top suspects',
  arguments: z.strictObject({ services: z.array(z.string().min(1).max(200)).max(10).optional() }),
  stages: ['closer'],
  async run({ services }, context: ToolContext<Settings>) {
    const names = services ?? servicesAmong(context.subject.suspects);
    if (!names.length) return { status: 'ok', excerpt: 'No service is under suspicion, so none was inspected.' };
    const source = await Source.open(context);
    const ways = waysToName(source, names).map((way) => [...source.scope, way]);
    const found = Promise.all(ways.map((matchers) => findFamilies(source, matchers, true)));
    const [lists, grid] = await Promise.all([
      found,
      gridFor(
        source,
        found.then((all) => all.flat()),
      ),
    ]);
    const budget = { queries: context.settings.maxQueries, series: context.settings.maxSeries };
    const seen = new Set<string>();
    const whole = await survey(source, { families: [], grid, matchers: [] }, budget, 'close');
    for (const [index, list] of lists.entries()) {
      const families = list.filter(({ name }) => !seen.has(name) && seen.add(name));
      const left = { ...budget, series: budget.series - whole.metrics.length };
      const part = await survey(source, { families, grid, matchers: ways[index]! }, left, 'close');
      whole.metrics.push(...part.metrics);
      whole.query ??= part.query;
      whole.truncated ||= part.truncated;
    }
    return resultOf(source, whole);
  },
});
