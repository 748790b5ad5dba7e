import type { Chart, Unit } from '@inquest/contracts';
import type { Description, Family } from '../anomaly';
import type { Signal } from './signals';
import type { Points } from '../telemetry';
import { tidy } from '../wording';
import { partyOf } from '../words/party';
import { amount, moment, type Worded } from '../words/phrase';
import { say } from './words';

const MAX_CHART_POINTS = 240;
/** Labels that the sentence already covers, or that tell a reader nothing. */
const PLACE_LABELS = /^(service|pod|client|server|cluster|namespace|job|node|id|uid|image|name|endpoint|metrics_path)$/;

const MEASURES: Partial<Record<Family, Worded>> = {
  latency: say('measure.latency'),
  errors: say('measure.errors'),
  cpu: say('measure.cpu'),
  memory: say('measure.memory'),
  traffic: say('measure.traffic'),
};
const INVERTED_MEASURES: Partial<Record<Family, Worded>> = {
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

/** In words where the role is known, followed by the metric's name if `exact`. */
function measureOf(signal: Signal, exact: boolean): Worded {
  const { role, scope } = signal;
  const selector = selectorOf(signal);
  const plain = (role.inverted ? INVERTED_MEASURES : MEASURES)[role.family];
  if (!plain) return say('measure.metric', { selector });
  const measure = scope === 'outbound' || scope === 'network' ? say(`measure.${scope}`, { measure: plain }) : plain;
  return exact ? say('measure.exact', { measure, selector }) : measure;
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
}

export function describeShift(signal: Signal, points: Points, facts: ShiftFacts): Description {
  const { role, series, source } = signal;
  const { unit, factor } = role;
  const { times, values } = points;
  // The scale's floor can put the band, and a rounding error the normal value, where the metric cannot go.
  const [lowest, peak] = [Math.min(0, ...values), Math.max(...values)];
  const ceiling = role.inverted && role.family === 'errors' ? peak : Infinity;
  const inUnit = (value: number): number =>
    Math.abs(value) < peak * 1e-9 ? 0 : tidy(Math.min(ceiling, Math.max(lowest, value)) * factor);
  const [normal, now] = [inUnit(facts.normal), inUnit(facts.now)];
  const [low, high] = facts.band.map(inUnit).sort((a, b) => a - b) as [number, number];

  const end = times[facts.end];
  const rose = now > normal;
  const isNewPod = facts.borrowed > 0 && facts.start === facts.borrowed && series.labels.pod && normal > 0;
  const sentence = (exact: boolean): Worded =>
    say(isNewPod ? 'metric.new_pod' : rose ? 'metric.rose' : 'metric.fell', {
      party: partyOf(signal.entity, signal.client, exact ? series.labels.pod : undefined),
      measure: measureOf(signal, exact),
      usual: amount(normal, unit),
      now: amount(now, unit),
      since: moment(times[facts.start]!),
      end: end ? say('metric.until', { time: moment(end) }) : '',
    });
  const [text, brief] = [sentence(true), sentence(false)];
  const chart = { ...chartOf(points, unit, factor), normalBand: { low, high } };
  const { query, link } = series;
  return {
    kind: 'metric',
    text,
    brief,
    direction: rose ? 'up' : 'down',
    normal,
    now,
    unit,
    chart,
    source,
    query,
    link,
  };
}

export function describeSilence(signal: Signal): Description {
  const { entity, role, series, source, times } = signal;
  const text = say('metric.silent', { party: partyOf(entity), since: moment(times.at(-1)!), metric: series.name });
  const chart = chartOf(signal, role.unit, role.factor);
  return { kind: 'metric', text, direction: 'gone', chart, source, query: series.query, link: series.link };
}
