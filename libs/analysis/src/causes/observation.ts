import type { CauseSpec, Condition } from '@inquest/catalogue';
import { best } from '../collections';
import type { Measure } from '../metrics/measures';
import { simultaneous, timingOf, type Trouble } from '../symptom/trouble';
import { countUpTo, median } from '../statistics';
import type { Points } from '../series';
import { climbTo, endOf, jumpsOf, meets, type Breach, breachesOf, usualOf } from './breaches';

/** What every check needs to know of the alert. */
export interface CheckContext {
  trouble: Trouble;
  wasTroubled: (time: number) => boolean;
  /** Whether the alert's own expression reads one of these metrics, for this series. */
  isAlertOn: (metrics: string[], measure: Measure) => boolean;
  /** When the entity or this replica of it stopped answering, if it has. */
  silentSince: (measure: Measure) => number | undefined;
  /** The first sample of any signal of the entity. */
  watchedSince: (measure: Measure) => number;
  /** The first sample of any signal of this replica. */
  bornAt: (measure: Measure) => number;
}

/** A condition that held on one series at the time of the symptom. */
export interface Observation {
  measure: Measure;
  breach: Breach;
  /** Null if it held from the first sample on. */
  since: number | null;
  endedAt?: number;
  usual: number;
  now: number;
  timing: number;
  measured: boolean;
}

/** An alert that measures a cause has its own threshold, so this share of the catalogue's threshold is enough. */
const WHEN_ALERTED = 0.5;
/** Each earlier breach that caused no trouble lowers the belief that the present one does, by this much. */
const HARMLESS_BEFORE = 0.7;
/** A single sample may be a beginning, or a blip. */
const ONE_SAMPLE = 0.7;
/** A cause's score is multiplied by `STILL_FITS` for each `FINE_STEP` in which the symptom continued without it. */
const STILL_FITS = 0.8;
const FINE_STEP = 5000;
/** A new replica is busy while it starts. */
const WARMING_UP = 0.4;

const relaxed = ({ above, climbed, rose, ...rest }: Condition): Condition => ({
  ...rest,
  above: above === undefined ? undefined : above * WHEN_ALERTED,
  climbed: climbed === undefined ? undefined : climbed * WHEN_ALERTED,
  rose: above === undefined && rose ? Math.sqrt(rose) : undefined,
});

const levelIn = ({ values }: Points, { first, last }: Breach): number =>
  median(values.slice(Math.max(first, last - 2), last + 1));

/**
 * From 0 to 1: how unusual the present breach is. A level that was also reached while all was well is normal for this
 * system.
 */
export function novelty(
  series: Points,
  breaches: Breach[],
  present: Breach,
  { wasTroubled, trouble }: Pick<CheckContext, 'wasTroubled' | 'trouble'>,
): number {
  const level = levelIn(series, present);
  const harmless = breaches.filter((breach) => {
    const around = series.times.filter((time) => time >= breach.since && time <= breach.until + simultaneous(trouble));
    // One sample of the coarse history stands for many.
    const isLasting = (series.times[breach.last + 1] ?? breach.until) - breach.since >= 2 * trouble.step;
    const isAsBad = level === 0 || levelIn(series, breach) >= level / 2;
    return breach.until < present.since && isLasting && isAsBad && !around.some(wasTroubled);
  });
  return 1 / (1 + HARMLESS_BEFORE * harmless.length);
}

function changeIn(spec: CauseSpec, measure: Measure, checkContext: CheckContext): Observation | undefined {
  const { trouble } = checkContext;
  const jumps = jumpsOf(measure.series, checkContext.watchedSince(measure) + simultaneous(trouble));
  const breach = best(jumps, ({ since }) => timingOf(since, spec.check, trouble));
  if (!breach) return undefined;
  const timing = timingOf(breach.since, spec.check, trouble);
  return { measure, breach, since: breach.since, usual: NaN, now: NaN, timing, measured: false };
}

/** Judges only the breach that reaches the symptom, since the look-back holds earlier faults. */
export function observe(spec: CauseSpec, measure: Measure, checkContext: CheckContext): Observation | undefined {
  const { trouble, wasTroubled } = checkContext;
  if (spec.when[0].changed) return changeIn(spec, measure, checkContext);
  const { series } = measure;
  const measured = checkContext.isAlertOn(spec.alerts ?? [], measure);
  const usual = usualOf(series, Math.max(trouble.earliest, trouble.latest - 4 * simultaneous(trouble)), wasTroubled);
  // When an entity stops answering, its last sample stays in force.
  const silentSince = checkContext.silentSince(measure);
  const isLastBeforeSilence = ({ last, until }: Breach): boolean =>
    silentSince !== undefined &&
    (series.times[last + 1] ?? Infinity) > silentSince + trouble.step &&
    until >= silentSince - simultaneous(trouble);
  const reaches = (breach: Breach): boolean =>
    breach.until >= trouble.at - (spec.check === 'down' ? 2 * trouble.step : simultaneous(trouble)) ||
    isLastBeforeSilence(breach);

  for (const condition of measured ? [spec.when[0], relaxed(spec.when[0])] : [spec.when[0]]) {
    const base = condition.climbed ? Math.min(usual, median(series.values.slice(0, 5))) : usual;
    const breaches = breachesOf(series, (value) => meets(condition, value, base));
    const found = breaches.findLast((one) => one.since <= trouble.at && reaches(one)) ?? breaches.find(reaches);
    const breach = found && condition.climbed ? climbTo(series, found, base, condition.climbed) : found;
    if (!breach || !found) continue;
    // A series that appears with its first event, as a count of errors does, began then and not before the data.
    const isOld = breach.first === 0 && breach.since <= checkContext.watchedSince(measure) + trouble.step;
    const since = isOld ? null : breach.since;
    const isBlip = found.first === found.last && !isLastBeforeSilence(found);
    const belief =
      novelty(series, breaches, found, checkContext) *
      (isBlip ? ((series.times[found.last + 1] ?? Infinity) > trouble.at ? ONE_SAMPLE : ONE_SAMPLE / 2) : 1);
    // A cause fits less well for each sample in which the symptom went on without it.
    const calmSince = countUpTo(series.times, trouble.at) - 1 - found.last;
    const lasting =
      calmSince > 0 && !breaches.some((later) => later.first > found.last)
        ? STILL_FITS ** (calmSince * Math.max(1, trouble.step / FINE_STEP))
        : 1;
    const isWarmingUp =
      spec.check === 'stall' && !isOld && breach.since <= checkContext.bornAt(measure) + simultaneous(trouble);
    const timing = measured
      ? 1
      : timingOf(since, spec.check, trouble) * belief * lasting * (isWarmingUp ? WARMING_UP : 1);
    const now = condition.climbed ? (series.values[breach.last] ?? NaN) : levelIn(series, breach);
    const endedAt = endOf(series, found, breaches);
    return { measure, breach, since, endedAt, usual: Number.isNaN(base) && !isOld ? 0 : base, now, timing, measured };
  }
  return undefined;
}
