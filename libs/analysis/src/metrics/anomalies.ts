import type { Entity } from '@inquest/contracts';
import { type Anomaly, type Description, type Family, MIN_WEIGHT, weightOf } from '../anomaly';
import { groupBy } from '../collections';
import { describeShift, describeSilence } from './text';
import { mean, saturate } from '../statistics';
import type { AnyTelemetry } from '../telemetry';
import { isAboutAMachine } from '../topology/entities';
import { timeliness, type Window } from '../window';
import { networkGaps } from './gaps';
import { type Lineage, withHistory } from './history';
import { noiseOf, type Range, scaleOf, YARDSTICKS } from './scales';
import { findShift, type Shift } from './shift';
import { type Signal, stepOf } from './signals';
import type { Traffic } from './traffic';

/** A machine's metric that is filed under a service says as much about its neighbours. */
const SHARED_MACHINE_WEIGHT = 0.15;
/** Memory that falls to under a tenth is a process that has gone, and not one that has tidied up. */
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
const FOLLOWS_LOAD: Family[] = ['cpu', 'memory', 'saturation', 'other'];

interface Setting {
  window: Window;
  traffic: Traffic;
  subject: Entity | undefined;
  wasEarlierIncident: (time: number) => boolean;
}

function rangeOf(values: number[]): Range {
  let lowest = Infinity;
  let peak = -Infinity;
  for (let index = 0; index < values.length; index++) {
    const value = values[index]!;
    if (value < lowest) lowest = value;
    if (value > peak) peak = value;
  }
  return { lowest, peak };
}

/** The part of a rise in resources that more requests account for. The added request a second keeps idleness out. */
function loadEffect(entity: Entity, times: number[], { risen, end }: Shift, traffic: Traffic): number {
  const before = traffic.rateOf(entity, times[0], times[risen - 1]) ?? 0;
  const during = traffic.rateOf(entity, times[risen], times[end - 1]) ?? 0;
  return Math.max(0, Math.log((during + 1) / (before + 1)));
}

function shiftIn(
  { signal, times, values, borrowed, replicas }: Lineage,
  range: Range,
  falling: boolean,
  setting: Setting,
): Anomaly | null {
  const { role, series, entity, client, scope } = signal;
  const collapse = falling && role.family === 'memory';
  const family = collapse ? 'down' : (role.family as keyof typeof YARDSTICKS);
  const perRequest = family === 'latency' || family === 'errors';
  const sampling = perRequest ? setting.traffic.behind(signal, replicas) : UNSAMPLED;
  const scale = scaleOf(collapse ? { ...role, family } : role, range, falling, sampling);
  const noise = noiseOf(family, role, sampling.requests, values.length);
  // The alert vouches for trouble in its own service, so a shift there need not stand out among thousands of series.
  if (perRequest && entity === setting.subject)
    Object.assign(noise, { usual: noise.usual / 2, least: noise.least / 2 });
  if (Math.abs(scale.to(range.peak) - scale.to(range.lowest)) < (collapse ? COLLAPSE : 2 * noise.least)) return null;

  const scaled = new Float64Array(values.length);
  for (let index = 0; index < values.length; index++) scaled[index] = scale.to(values[index]!);
  const shift = findShift(times, scaled, stepOf(times), noise, setting.window);
  if (!shift || shift.end <= borrowed || (collapse && shift.effect < COLLAPSE)) return null;

  const { end, effect } = shift;
  const start = Math.max(shift.start, borrowed);
  const normal = scale.from(shift.normal);
  const now = mean(values.slice(Math.max(shift.risen, borrowed), end));
  const shared = entity.kind === 'service' && isAboutAMachine(series.name);
  const load = FOLLOWS_LOAD.includes(family) && !falling ? loadEffect(entity, times, shift, setting.traffic) : 0;
  const warmUp = borrowed > 0 && start <= borrowed + 1 && end < values.length / 2 + borrowed / 2;
  const isYoung = borrowed > 0 && start <= borrowed + 1 && times[end - 1]! - times[borrowed]! <= LONGEST_WARM_UP;
  const isTail = family === 'latency' && series.type === 'gauge' && role.tail < 0.1;
  const { half, weight } = YARDSTICKS[family];
  const band = (): number[] => [-3, 3].map((sign) => scale.from(shift.normal + sign * shift.noise));
  return {
    entity,
    client,
    pod: series.labels.pod,
    replica: series.labels.pod ?? series.labels.instance,
    signal: series.name,
    family: shared ? 'other' : family,
    scope,
    certainty: shift.certainty * (warmUp ? WARM_UP_WEIGHT : 1),
    severity: saturate(Math.max(effect - load, effect / 5), half) * (shared ? SHARED_MACHINE_WEIGHT : weight),
    effect,
    excess:
      scale.absolute === null ? undefined : (Math.abs(now - normal) * scale.absolute) / (isTail ? TAIL_TO_MEAN : 1),
    lastNormal: times[start - 1]!,
    onset: times[start]!,
    course: { times, values: scaled, end },
    warmingUp: isYoung && family !== 'errors' && effect < LARGEST_WARM_UP,
    describe: () =>
      describeShift(
        signal,
        { times, values },
        { normal, now, band: band(), start, end, borrowed, replicas: Math.round(replicas) },
      ),
  };
}

/** They are no part of what is normal, and no beginning of the present trouble. */
function withoutEarlierIncidents(lineage: Lineage, { wasEarlierIncident }: Setting): Lineage {
  if (!lineage.times.some(wasEarlierIncident)) return lineage;
  const kept = lineage.times.map((time) => !wasEarlierIncident(time));
  const isKept = (_sample: number, index: number): boolean => kept[index] ?? false;
  const times = lineage.times.filter(isKept);
  const borrowed = kept.slice(0, lineage.borrowed).filter(Boolean).length;
  return times.length < FEWEST_SAMPLES
    ? lineage
    : { ...lineage, times, values: lineage.values.filter(isKept), borrowed };
}

/** A service of which every own series stopped, while the same metrics of others went on. */
function silences(signals: Signal[], window: Window): Anomaly[] {
  const lastOf = ({ times }: Signal): number => times.at(-1)!;
  const metricOf = ({ source, series }: Signal): string => `${source}\0${series.name}`;
  const ends = new Map<string, number>();
  for (const signal of signals) ends.set(metricOf(signal), Math.max(ends.get(metricOf(signal)) ?? 0, lastOf(signal)));

  // Request metrics pause whenever requests do. Those of a process are there for as long as it is.
  const constant = signals.filter(({ role }) => role.family === 'cpu' || role.family === 'memory');
  return [...groupBy(constant, ({ entity }) => entity)].flatMap(([entity, own]): Anomaly[] => {
    const signal = own.reduce((a, b) => (lastOf(b) > lastOf(a) ? b : a));
    const [last, step] = [lastOf(signal), stepOf(signal.times)];
    if (!step || ends.get(metricOf(signal))! - last < SILENT_STEPS * step) return [];
    // What ended long before the alert was more likely removed on purpose.
    const certainty = timeliness({ ...window, grace: 10 * window.grace }, last, step);
    const timing = { lastNormal: last, onset: last + step };
    const describe = (): Description => describeSilence(signal);
    const severity = SILENCE_SEVERITY;
    return [
      {
        entity,
        signal: signal.series.name,
        family: 'down',
        scope: 'own',
        certainty,
        severity,
        effect: COLLAPSE,
        ...timing,
        describe,
      },
    ];
  });
}

export function metricAnomalies(signals: Signal[], telemetry: AnyTelemetry[], setting: Setting): Anomaly[] {
  const dataStarts = telemetry.map(() => Infinity);
  for (const { source, times } of signals) dataStarts[source] = Math.min(dataStarts[source]!, times[0]!);
  const anomalies = silences(
    signals.filter(({ source }) => !telemetry[source]!.truncated?.includes('metrics')),
    setting.window,
  );
  for (const group of groupBy([...signals, ...networkGaps(signals)], (signal) => signal.group).values()) {
    for (const whole of withHistory(group, dataStarts[group[0]!.source]!)) {
      const lineage = withoutEarlierIncidents(whole, setting);
      const { family, inverted } = lineage.signal.role;
      const bothWays = family === 'traffic' || family === 'other' || (family === 'memory' && !inverted);
      const range = rangeOf(lineage.values);
      if (range.lowest === range.peak) continue;
      const rise = shiftIn(lineage, range, false, setting);
      const fall = bothWays && shiftIn(lineage, range, true, setting);
      if (rise) anomalies.push(rise);
      if (fall) anomalies.push(fall);
    }
  }
  return anomalies.filter((anomaly) => weightOf(anomaly) >= MIN_WEIGHT);
}
