import { type Anomaly, weightOf } from './anomaly';
import { best } from './collections';
import { streakNear } from './curves';
import { investigate, type Investigation } from './investigate';
import type { Points } from './series';
import { median } from './statistics';
import { availabilityOf } from './symptom/downtime';
import type { AnyInput } from './telemetry';
import { windowOf } from './window';
import { BEGINNING, feltIn, type TroubleStart } from './worst-trouble';

/** The values of a course are logarithms. */
const DOUBLED = Math.log(2);
/** This share of requests failing, on top of the usual, is trouble. */
const FAILING = 0.05;
/** Requests that take this many times the usual are trouble. A healthy service's tail can double by chance. */
const SLOWER = 3;

/** The stretch of bad values in a series that is nearest to a time. It need not be the first. */
function troubleNear(points: Points, time: number, isBad: (value: number) => boolean): TroubleStart[] {
  const { times } = points;
  const streak = streakNear(points, time, isBad);
  if (!streak || streak.first === 0 || streak.first === streak.last) return [];
  const from = times[streak.first - 1] ?? streak.since;
  const to = Math.min(streak.until, streak.since + BEGINNING);
  return [{ from, onset: streak.since, to, ongoing: streak.until === times.at(-1) }];
}

function shiftNear({ course, onset, effect }: Anomaly, time: number): TroubleStart[] {
  if (!course) return [];
  const { times } = course;
  const values = Array.from(course.values);
  const normal = median(values.slice(0, times.indexOf(onset)));
  return troubleNear({ times, values }, time, (value) => value >= normal + Math.min(effect / 2, DOUBLED));
}

/** Trouble that comes again and again is no anomaly, but it is what somebody asks about. */
function repeatsNear({ signals, own, complaint, topic }: Investigation['observations'], time: number): TroubleStart[] {
  if (topic instanceof RegExp) return [];
  return signals
    .filter(({ entity, client, attribution }) => own.includes(entity) && !client && attribution === 'served')
    .flatMap((signal) => {
      const { category, unit, inverted } = signal.role;
      const usual = median(signal.values);
      if (complaint === 'latency')
        return category === 'latency' && usual > 0 ? troubleNear(signal, time, (value) => value >= usual * SLOWER) : [];
      const isErrorRatio = category === 'errors' && unit === 'ratio' && !inverted;
      return isErrorRatio ? troubleNear(signal, time, (value) => value >= usual + FAILING) : [];
    });
}

/** The trouble at a time that a question names, or nearest to it. Null if the range shows none. */
export function findTroubleAt(input: AnyInput, time: number): TroubleStart | null {
  const { observations } = investigate(input);
  const window = windowOf(input);
  const felt = feltIn(observations, window).toSorted((a, b) => weightOf(b) - weightOf(a));
  const candidates = [
    ...availabilityOf(observations.own, observations.measures).flatMap((up) =>
      troubleNear(up, time, (value) => value === 0),
    ),
    ...felt.flatMap((anomaly) => shiftNear(anomaly, time)),
    ...repeatsNear(observations, time),
  ].filter(({ onset, to }) => to >= window.from && onset <= window.to);
  return best(candidates, ({ onset, to }) => -Math.max(0, onset - time, time - to)) ?? null;
}
