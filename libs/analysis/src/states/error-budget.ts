import type { Entity, Labels, PhraseParam } from '@inquest/contracts';
import { best, groupBy, itemAt } from '../collections';
import { mean } from '../statistics';
import type { MetricSeries } from '../series';
import { amount } from '../words/phrase';
import { say } from './words/failures';
import { around, between, matching, total } from '../curves';
import type { Fact } from '../causes/fact';
import { entityOf, type Explanation, type StateInput } from './state-input';

const PLACE = ['cluster', 'namespace', 'service', 'job'];
const STATUS = /(^|_)(status|code)$/;
/** A route with under this share of the failures is not what burns the budget. */
const WORTH_NAMING = 0.2;
/** With this share, one route stands for what users meet. */
const NEARLY_ALL = 0.8;
/** A dependency must fail this much more than it did, in share of its calls and as a factor. */
const LEAST_RISE = 0.005;
const LEAST_FACTOR = 3;

const percent = (ratio: number): PhraseParam => amount(ratio > 0.99 ? Number(ratio.toFixed(3)) : ratio, 'ratio');
const statusLabelOf = (labels: Labels): string => Object.keys(labels).find((label) => STATUS.test(label)) ?? '';
const routeLabelsOf = (labels: Labels): string[] =>
  Object.keys(labels).filter((label) => !PLACE.includes(label) && !STATUS.test(label));

function routeFacts({ page, at, entities }: StateInput, onset: number): Fact[] {
  const { failures = [], requests } = page.situations.errorBudget ?? {};
  const sum = (series: MetricSeries): number => between(series, onset - 1, at).values.reduce((a, b) => a + b, 0);
  const all = failures.reduce((count, series) => count + sum(series), 0);
  const ranked = failures.map((series) => ({ series, share: sum(series) / all })).sort((a, b) => b.share - a.share);
  const named = ranked.filter(({ share }, rank) => share >= WORTH_NAMING || (rank === 0 && share > 0));
  return named.flatMap(({ series, share }): Fact[] => {
    const { labels } = series;
    const routeLabels = routeLabelsOf(labels);
    const route = routeLabels.map((label) => labels[label]).join(' ');
    const status = labels[statusLabelOf(labels)];
    if (!route && !status) return [];
    const served = total(matching(requests, labels, ...PLACE, ...routeLabels));
    const failed = new Map(series.times.map((time, index) => [time, itemAt(series.values, index)]));
    const points = {
      ...served,
      values: served.values.map((count, i) => (failed.get(itemAt(served.times, i)) ?? 0) / count || 0),
    };
    const { before, after } = around(points, onset, at);
    // These sentences may follow the case against a dependency, so they say whose failures they count.
    const service = entities.serviceIn(labels) ?? entities.serviceIn(page.labels);
    const params = {
      service,
      target: route ? say('failures.on_route', { route, service }) : service,
      how: status ? say('failures.with_status', { status }) : '',
    };
    if (!Number.isFinite(before + after))
      return [{ text: say('failures.share', { ...params, share: percent(share) }), series, since: onset }];
    const hasEnded = (points.values.at(-1) ?? after) - before < LEAST_RISE && after - before >= LEAST_RISE;
    const text = say(hasEnded ? 'failures.of_requests_ended' : 'failures.of_requests', {
      ...params,
      now: percent(after),
      usual: percent(before),
    });
    return [
      {
        text,
        part: share >= NEARLY_ALL ? 'impact' : undefined,
        series,
        points,
        since: onset,
        unit: 'ratio',
        normal: before,
        now: after,
      },
    ];
  });
}

/** From the error ratios of the service's own calls, which the survey has read. */
function dependencyFact(
  { input, at, entities, measures }: StateInput,
  service: string,
  place: Labels,
  onset: number,
): Fact | undefined {
  const calls = matching(
    input.telemetry.flatMap(({ metrics = [] }) => metrics),
    place,
    'cluster',
  ).filter(
    ({ name, labels }) =>
      name.endsWith(':error_ratio') && labels.server && (labels.client ?? entities.serviceIn(labels)) === service,
  );
  const callees = new Map(
    measures.map(({ series, callee, owner }) => [series, owner?.kind === 'service' ? callee : undefined]),
  );
  const calleeOf = (series: MetricSeries): Entity | undefined =>
    series.technology ? callees.get(series) : entities.peer(series.labels.server ?? '', place);
  const judged = [...groupBy(calls, calleeOf)].flatMap(([entity, replicas]) => {
    if (!entity) return [];
    const levels = replicas
      .map((series) => ({ series, ...around(series, onset, at) }))
      .filter(({ after }) => after >= 0);
    const before = mean(levels.map((one) => one.before || 0));
    const after = mean(levels.map((one) => one.after));
    return [{ entity, series: best(levels, (one) => one.after)?.series, before, after }];
  });
  const worst = best(judged, ({ before, after }) => after - before);
  if (!worst?.series) return undefined;
  const { entity, series, before, after } = worst;
  if (after - before < LEAST_RISE || after < LEAST_FACTOR * before) {
    const dependencies = judged.map((one) => one.entity.name);
    return { series, unit: 'ratio', text: say('failures.not_in_calls', { service, dependencies }) };
  }
  const params = { service, dependency: entity.name, now: percent(after), usual: percent(before) };
  const text = say('failures.in_calls', params);
  return { text, series, entity, since: onset, unit: 'ratio', normal: before, now: after };
}

export function errorBudget(stateInput: StateInput): Explanation | null {
  const { page, located, entities, input } = stateInput;
  if (!page.situations.errorBudget) return null;
  const onset = stateInput.onset ?? located?.onset ?? input.noticedAt;
  const routes = routeFacts(stateInput, onset);
  const [failing] = page.situations.errorBudget.failures ?? [];
  const own = (routes[0]?.series ?? failing)?.labels;
  const labels = { ...page.labels, ...own };
  const service = own && (entities.serviceIn(own) ?? entities.serviceIn(page.labels));
  if (!service || entities.components.all.some(({ entity, layer }) => layer === 'proxy' && entity.name === service))
    return null;
  const entity = entityOf('service', service, labels, 'namespace');
  const dependency = dependencyFact(stateInput, service, labels, onset);
  const facts = [...routes.map((fact) => ({ ...fact, entity })), ...(dependency ? [dependency] : [])];
  return { entity, facts };
}
