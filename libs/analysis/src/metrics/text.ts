import type { Chart, Unit } from '@inquest/contracts';
import type { Description, Category } from '../anomaly';
import { compareText, itemAt } from '../collections';
import { lastSample } from '../curves';
import type { Signal } from './signals';
import { linkOf, type Points } from '../series';
import { tidy } from '../wording';
import { partyOf } from '../words/party';
import { amount, moment, type Worded } from '../words/phrase';
import { say } from './words';

const MAX_CHART_POINTS = 240;
/** Labels that the sentence already covers, or that tell a reader nothing. */
const PLACE_LABELS = /^(service|pod|client|server|cluster|namespace|job|node|id|uid|image|name|endpoint|metrics_path)$/;
/** These say who measured, or how. */
const SOURCE_LABELS = /^(instance|entity|system|address|quantile)$/;
const MEDIAN = /(^|[^a-z\d])([pq]?50|median)($|[^a-z\d])/i;
const MEAN = /mean|avg|average| \/ /i;

const MEASURES: Partial<Record<Category, Worded>> = {
  latency: say('measure.latency'),
  errors: say('measure.errors'),
  cpu: say('measure.cpu'),
  memory: say('measure.memory'),
  traffic: say('measure.traffic'),
};
const INVERTED_MEASURES: Partial<Record<Category, Worded>> = {
  errors: say('measure.success'),
  memory: say('measure.free_memory'),
};

function selectorOf({ series: { name, labels } }: Signal): string {
  const matchers = Object.keys(labels)
    .filter((key) => !PLACE_LABELS.test(key))
    .sort()
    .map((key) => `${key}=${JSON.stringify(labels[key])}`);
  return matchers.length ? `${name}{${matchers.join(', ')}}` : name;
}

/** Whether a latency is a mean or a percentile, if its metric tells. */
export function statisticOf({ role, series }: Signal): Worded | undefined {
  if (role.category !== 'latency') return undefined;
  if (role.tail === 0) return say('measure.max');
  if (role.tail < 0.5 || series.labels.quantile || MEDIAN.test(series.name))
    return say('measure.percentile', { percentile: tidy(100 * (1 - role.tail)) });
  return series.technology || MEAN.test(series.name) ? say('measure.mean') : undefined;
}

/** In words where the role is known, with what tells it from the entity's other series, such as a route. */
function measureOf(signal: Signal): Worded {
  const { role, attribution, series } = signal;
  const plain = (role.inverted ? INVERTED_MEASURES : MEASURES)[role.category];
  const isOfCalls = plain && (attribution === 'outbound' || attribution === 'network');
  const named = plain ?? say('measure.metric', { metric: series.name });
  const measure = isOfCalls ? say(`measure.${attribution}`, { measure: plain }) : named;
  const parts = Object.entries(series.labels)
    .filter(([label]) => !PLACE_LABELS.test(label) && !SOURCE_LABELS.test(label))
    .sort(([a], [b]) => compareText(a, b))
    .map((pair) => pair.join(' '));
  const statistic = attribution === 'network' ? undefined : statisticOf(signal);
  const details = [...(statistic ? [statistic] : []), ...parts];
  return details.length ? say('measure.qualified', { measure, details }) : measure;
}

function chartOf({ times, values }: Points, unit: Unit, factor: number): Chart {
  const from = Math.max(0, times.length - MAX_CHART_POINTS);
  return { unit, times: times.slice(from), values: values.slice(from).map((value) => tidy(value * factor)) };
}

export interface ShiftFacts {
  normal: number;
  now: number;
  band: number[];
  start: number;
  end: number;
  borrowed: number;
  /** How many replicas report this signal. */
  replicas: number;
}

export function describeShift(signal: Signal, points: Points, facts: ShiftFacts): Description {
  const { role, series, source } = signal;
  const { unit, factor } = role;
  const { times, values } = points;
  // The scale's floor can put the band, and a rounding error the normal value, where the metric cannot go.
  const lowest = Math.min(0, ...values);
  const peak = Math.max(...values);
  const ceiling = role.inverted && role.category === 'errors' ? peak : Infinity;
  const inUnit = (value: number): number =>
    Math.abs(value) < peak * 1e-9 ? 0 : tidy(Math.min(ceiling, Math.max(lowest, value)) * factor);
  const normal = inUnit(facts.normal);
  const now = inUnit(facts.now);
  const [low, high] = facts.band.map(inUnit).sort((a, b) => a - b) as [number, number];

  const end = times[facts.end];
  const rose = now > normal;
  const isNewPod = facts.borrowed > 0 && facts.start === facts.borrowed && series.labels.pod && normal > 0;
  const { pod, instance } = series.labels;
  const text = say(isNewPod ? 'metric.new_pod' : rose ? 'metric.rose' : 'metric.fell', {
    party: partyOf(signal.entity, signal.client, pod, facts.replicas > 1 ? instance : undefined),
    measure: measureOf(signal),
    usual: amount(normal, unit),
    now: amount(now, unit),
    since: moment(itemAt(times, facts.start)),
    end: end ? say('metric.until', { time: moment(end) }) : '',
  });
  const isOfRequests = (signal.attribution === 'served' || signal.attribution === 'call') && !role.inverted && rose;
  const chart = { ...chartOf(points, unit, factor), normalBand: { low, high } };
  const { query } = series;
  return {
    kind: 'metric',
    text,
    selector: selectorOf(signal),
    ...(isOfRequests && { requests: { statistic: statisticOf(signal), until: end, replicas: facts.replicas } }),
    direction: rose ? 'up' : 'down',
    normal,
    now,
    unit,
    chart,
    source,
    query,
    link: linkOf(series),
  };
}

export function describeSilence(signal: Signal): Description {
  const { entity, role, series, source, times } = signal;
  const text = say('metric.silent', { party: partyOf(entity), since: moment(lastSample(times)), metric: series.name });
  const chart = chartOf(signal, role.unit, role.factor);
  return { kind: 'metric', text, direction: 'gone', chart, source, query: series.query, link: linkOf(series) };
}
