import type { Entity } from '@inquest/contracts';
import { type Anomaly, type Description, type Category, MIN_WEIGHT, weightOf } from '../anomaly';
import { getOrThrow, groupBy, itemAt } from '../collections';
import { firstSample, lastSample } from '../curves';
import { describeShift, describeSilence } from './text';
import { mean, saturate } from '../statistics';
import type { AnyTelemetry } from '../telemetry';
import { isAboutAMachine } from '../topology/entities';
import { timeliness, type Window } from '../window';
import { networkGaps } from './gaps';
import { type SignalHistory, withHistory } from './history';
import { noiseOf, type Range, scaleOf, CALIBRATIONS } from './scales';
import { findShift, type Shift } from './shift';
import { type Signal, stepOf } from './signals';
import type { Traffic } from './traffic';

/** A machine's metric that is labelled with one service says just as much about the other services on that machine. */
const SHARED_MACHINE_WEIGHT = 0.15;
/** Memory that falls below 10% means that the process is gone, and not that it freed memory. */
const COLLAPSE = Math.log(10);
/** A scrape or two may be missing at the end of any series. */
const SILENT_STEPS = 3;
const SILENCE_SEVERITY = 0.6;
/** A new pod is slow and busy while it fills its caches. If it then settles, that was all. */
const WARM_UP_WEIGHT = 0.3;
const LONGEST_WARM_UP = 150_000;
const LARGEST_WARM_UP = Math.log(5);
const FEWEST_SAMPLES = 10;
/** A connector reads quantiles for some services only. A caller's must not look like more than its callee's mean can explain. */
const TAIL_TO_MEAN = 4;
const UNSAMPLED = { requests: Infinity, rate: Infinity, oneFailure: 0 };
const FOLLOWS_LOAD: Category[] = ['cpu', 'memory', 'saturation', 'other'];

interface ShiftContext {
  window: Window;
  traffic: Traffic;
  subject: Entity | undefined;
  wasEarlierIncident: (time: number) => boolean;
}

function rangeOf(values: number[]): Range {
  let lowest = Infinity;
  let peak = -Infinity;
  for (const value of values) {
    if (value < lowest) lowest = value;
    if (value > peak) peak = value;
  }
  return { lowest, peak };
}

/**
 * The part of a rise in resource use that more requests explain. Adding one request per second keeps an idle service
 * from giving a huge ratio.
 */
function loadEffect(entity: Entity, times: number[], { risen, end }: Shift, traffic: Traffic): number {
  const before = traffic.rateOf(entity, times[0], times[risen - 1]) ?? 0;
  const during = traffic.rateOf(entity, times[risen], times[end - 1]) ?? 0;
  return Math.max(0, Math.log((during + 1) / (before + 1)));
}

function shiftIn(
  { signal, times, values, borrowed, replicas }: SignalHistory,
  range: Range,
  falling: boolean,
  context: ShiftContext,
): Anomaly | null {
  const { role, series, entity, client, attribution } = signal;
  const collapse = falling && role.category === 'memory';
  const category = collapse ? 'down' : (role.category as keyof typeof CALIBRATIONS);
  const perRequest = category === 'latency' || category === 'errors';
  const sampling = perRequest ? context.traffic.behind(signal, replicas) : UNSAMPLED;
  const scale = scaleOf(collapse ? { ...role, category } : role, range, falling, sampling);
  const noise = noiseOf(category, role, sampling.requests, values.length);
  // The alert confirms trouble in its own service, so a smaller shift is believed there.
  if (perRequest && entity === context.subject)
    Object.assign(noise, { usual: noise.usual / 2, least: noise.least / 2 });
  if (Math.abs(scale.to(range.peak) - scale.to(range.lowest)) < (collapse ? COLLAPSE : 2 * noise.least)) return null;

  const scaled = new Float64Array(values.length);
  for (let index = 0; index < values.length; index++) scaled[index] = scale.to(values[index] ?? NaN);
  const shift = findShift(times, scaled, stepOf(times), noise, context.window);
  if (!shift || shift.end <= borrowed || (collapse && shift.effect < COLLAPSE)) return null;

  const { end, effect } = shift;
  const start = Math.max(shift.start, borrowed);
  const normal = scale.from(shift.normal);
  const now = mean(values.slice(Math.max(shift.risen, borrowed), end));
  const shared = entity.kind === 'service' && isAboutAMachine(series.name);
  const load = FOLLOWS_LOAD.includes(category) && !falling ? loadEffect(entity, times, shift, context.traffic) : 0;
  const beganWithPod = borrowed > 0 && start <= borrowed + 1;
  const hasSettled = beganWithPod && end < values.length / 2 + borrowed / 2;
  const isYoung = beganWithPod && itemAt(times, end - 1) - itemAt(times, borrowed) <= LONGEST_WARM_UP;
  // A program that starts can use many times the CPU of an idle one, so the size of that rise says nothing yet.
  const warmUp = hasSettled || (isYoung && category === 'cpu');
  const isTail = category === 'latency' && series.type === 'gauge' && role.tail < 0.1;
  const { half, weight } = CALIBRATIONS[category];
  const band = (): number[] => [-3, 3].map((sign) => scale.from(shift.normal + sign * shift.noise));
  return {
    entity,
    client,
    pod: series.labels.pod,
    replica: series.labels.pod ?? series.labels.instance,
    signal: series.name,
    category: shared ? 'other' : category,
    attribution,
    certainty: shift.certainty * (warmUp ? WARM_UP_WEIGHT : 1),
    severity: saturate(Math.max(effect - load, effect / 5), half) * (shared ? SHARED_MACHINE_WEIGHT : weight),
    effect,
    excess:
      scale.absolute === null ? undefined : (Math.abs(now - normal) * scale.absolute) / (isTail ? TAIL_TO_MEAN : 1),
    lastNormal: itemAt(times, start - 1),
    onset: itemAt(times, start),
    course: { times, values: scaled, end },
    warmingUp: isYoung && category !== 'errors' && effect < LARGEST_WARM_UP,
    describe: () =>
      describeShift(
        signal,
        { times, values },
        { normal, now, band: band(), start, end, borrowed, replicas: Math.round(replicas) },
      ),
  };
}

/** Removes the samples of earlier incidents, which are neither the baseline nor the start of the present trouble. */
function withoutEarlierIncidents(history: SignalHistory, { wasEarlierIncident }: ShiftContext): SignalHistory {
  if (!history.times.some(wasEarlierIncident)) return history;
  const kept = history.times.map((time) => !wasEarlierIncident(time));
  const isKept = (_sample: number, index: number): boolean => kept[index] ?? false;
  const times = history.times.filter(isKept);
  const borrowed = kept.slice(0, history.borrowed).filter(Boolean).length;
  return times.length < FEWEST_SAMPLES
    ? history
    : { ...history, times, values: history.values.filter(isKept), borrowed };
}

/** Finds services whose series all stopped, while other services kept reporting the same metrics. */
function silences(signals: Signal[], window: Window): Anomaly[] {
  const lastOf = ({ times }: Signal): number => lastSample(times);
  const metricOf = ({ source, series }: Signal): string => `${source}\0${series.name}`;
  const ends = new Map<string, number>();
  for (const signal of signals) ends.set(metricOf(signal), Math.max(ends.get(metricOf(signal)) ?? 0, lastOf(signal)));

  // Request metrics pause whenever requests do. Those of a process are there for as long as it is.
  const constant = signals.filter(({ role }) => role.category === 'cpu' || role.category === 'memory');
  return [...groupBy(constant, ({ entity }) => entity)].flatMap(([entity, own]): Anomaly[] => {
    const signal = own.reduce((a, b) => (lastOf(b) > lastOf(a) ? b : a));
    const last = lastOf(signal);
    const step = stepOf(signal.times);
    if (!step || getOrThrow(ends, metricOf(signal)) - last < SILENT_STEPS * step) return [];
    // What ended long before the alert was more likely removed on purpose.
    const certainty = timeliness({ ...window, grace: 10 * window.grace }, last, step);
    const timing = { lastNormal: last, onset: last + step };
    const describe = (): Description => describeSilence(signal);
    const severity = SILENCE_SEVERITY;
    return [
      {
        entity,
        signal: signal.series.name,
        category: 'down',
        attribution: 'own',
        certainty,
        severity,
        effect: COLLAPSE,
        ...timing,
        describe,
      },
    ];
  });
}

export function metricAnomalies(signals: Signal[], telemetry: AnyTelemetry[], context: ShiftContext): Anomaly[] {
  const dataStarts = telemetry.map(() => Infinity);
  for (const { source, times } of signals)
    dataStarts[source] = Math.min(itemAt(dataStarts, source), firstSample(times));
  const anomalies = silences(
    signals.filter(({ source }) => !itemAt(telemetry, source).truncated?.includes('metrics')),
    context.window,
  );
  for (const group of groupBy([...signals, ...networkGaps(signals)], (signal) => signal.group).values()) {
    for (const whole of withHistory(group, itemAt(dataStarts, group[0].source))) {
      const history = withoutEarlierIncidents(whole, context);
      const { category, inverted } = history.signal.role;
      const bothWays = category === 'traffic' || category === 'other' || (category === 'memory' && !inverted);
      const range = rangeOf(history.values);
      if (range.lowest === range.peak) continue;
      const rise = shiftIn(history, range, false, context);
      const fall = bothWays && shiftIn(history, range, true, context);
      if (rise) anomalies.push(rise);
      if (fall) anomalies.push(fall);
    }
  }
  return anomalies.filter((anomaly) => weightOf(anomaly) >= MIN_WEIGHT);
}
