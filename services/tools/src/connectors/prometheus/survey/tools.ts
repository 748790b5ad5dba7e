import type { Subject } from '@inquest/contracts';
import { z } from 'zod';
import { tool, type ToolContext } from '../../../tool/connector';
import { findRule } from '../page/rule';
import { recognise } from '../page/situations/recognise';
import { equals } from '../promql/selector';
import type { Settings } from '../settings';
import { Source } from '../source';
import { findChangedSettings } from './changed-settings';
import { readChecks } from './checks';
import { failureIn } from './failure';
import { leadOf } from './families';
import { findNames, metricNames, type Names } from './inventory';
import { findCommonNames, findNeighbourhood, readBeyond, readNeighbourhood, wayToNameStores } from './neighbourhood';
import { PartialSurveys } from './partial-surveys';
import { findRollouts } from './rollouts';
import { readRoutes } from './routes';
import { gridFor, resultOf } from './survey';
import { alertingService, waysToName } from './ways';

/** With no more families than this, all are read, and their order does not matter. */
const FEW_FAMILIES = 60;

/** Puts the metrics of the alert's own service before all others. */
async function ownFirst(source: Source, names: Names, subject: Subject): Promise<Names> {
  const services = alertingService(source, subject);
  if (names.families.length <= FEW_FAMILIES || !services.length) return names;
  const found = waysToName(source, services).map(({ only }) =>
    source.api.orGap(metricNames(source, [...source.scope, ...only])),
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
    const { subject } = context;
    const source = await Source.open(context);
    let allNames: Promise<Names> | undefined;
    const findAll = (): Promise<Names> =>
      (allNames ??= findNames(source, source.scope).then((all) => ownFirst(source, all, subject)));
    const [scope, grid, rule] = await Promise.all([
      findNeighbourhood(source, subject).then(async (found) => found ?? findAll()),
      gridFor(source, async () => [await findAll()]),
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
    const { metrics: ofChecks, checks, left } = await readChecks(context, source, findAll, setting);
    const surveys = new PartialSurveys(source, setting, left);
    const isWhole = 'spelling' in scope;
    const names = isWhole ? scope : await findCommonNames(source);
    const [changes, changedSettings] = await Promise.all([
      source.api.orGap(findRollouts(source, grid)),
      findChangedSettings(source, names, grid, isWhole ? [] : wayToNameStores(source, scope)?.only),
      isWhole ? surveys.read(scope, 'wide') : readNeighbourhood(surveys, scope, names),
    ]);
    const { whole } = surveys;
    return resultOf(source, {
      ...whole,
      metrics: [...whole.metrics, ...ofChecks, ...changedSettings],
      changes,
      checks,
    });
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
    const found = Promise.all(
      waysToName(source, wanted).map(async (way) => {
        return { way, ...(await findNames(source, [...source.scope, ...way.only], true)) };
      }),
    );
    const [lists, grid, rule, neighbourhood] = await Promise.all([
      found,
      gridFor(source, () => found),
      findRule(source.api, subject.alert),
      findNeighbourhood(source, subject),
    ]);
    const setting = { grid, matchers: source.scope, failure: failureIn(rule) };
    const surveys = new PartialSurveys(source, setting, { queries: settings.maxQueries, series: settings.maxSeries });
    const routes = lists.map(async ({ way, spelling, technologies, families }) => {
      const ofServices = technologies.filter(({ entity }) => entity.layer === 'service');
      const [, found = []] = await Promise.all([
        surveys.read({ spelling, families, technologies: ofServices }, 'close', way),
        source.api.orGap(readRoutes(source, spelling, way, grid)),
      ]);
      return found;
    });
    surveys.add((await Promise.all(routes)).flat());
    if (neighbourhood) await readBeyond(surveys, neighbourhood, services ? [] : suspects);
    const whole = { ...surveys.whole, unread: [] };
    if (!whole.metrics.length && !services)
      return { status: 'ok', excerpt: 'No service under suspicion has metrics of its own.' };
    return resultOf(source, whole);
  },
});
