import type { Unit } from '@inquest/contracts';
import type { Category } from '../anomaly';
import type { Role } from './roles';
import type { Noise } from './shift';

/** How shifts of one category are judged. Shifts are measured as the logarithm of a factor, so 0.7 is a doubling. */
interface Calibration {
  /** The standard deviation of a typical healthy series. */
  noise: number;
  /** The size of shift that gets half of the highest severity. */
  half: number;
  /** How strongly it points to a cause. Symptoms and resources do; traffic and unknown metrics mostly follow. */
  weight: number;
  /** Amounts that nobody is paged for. They are added before the logarithm, so that 1 ms to 3 ms is no tripling. */
  floors?: Partial<Record<Unit, number>>;
}

export const LATENCY_FLOOR_SECONDS = 0.005;
export const ERROR_FLOOR_RATIO = 0.005;

export const CALIBRATIONS: Record<Exclude<Category, 'behaviour'>, Calibration> = {
  latency: { noise: 0.3, half: 1, weight: 1, floors: { seconds: LATENCY_FLOOR_SECONDS } },
  errors: { noise: 0.3, half: 1, weight: 1, floors: { ratio: ERROR_FLOOR_RATIO, per_second: 0.02 } },
  cpu: { noise: 0.2, half: 1, weight: 1.2, floors: { ratio: 0.1, cores: 0.02 } },
  memory: { noise: 0.1, half: 0.7, weight: 1.2, floors: { ratio: 0.05, bytes: 16 * 2 ** 20 } },
  saturation: {
    noise: 0.3,
    half: 2,
    weight: 0.9,
    floors: { ratio: 0.05, seconds: 0.02, count: 2, bytes_per_second: 2 ** 20 },
  },
  down: { noise: 0.1, half: 1, weight: 1.2 },
  traffic: { noise: 0.3, half: 2, weight: 0.3, floors: { per_second: 0.5 } },
  other: { noise: 0.3, half: 2, weight: 0.3 },
};

/** A flat history does not make every wobble significant: noise is at least this share of the usual. */
const LEAST_NOISE = 1 / 3;
/** The spread of single requests' latencies. A quantile that few requests decide is nearly as noisy as one request. */
const REQUEST_SPREAD = 1;
/** A baseline of this many requests includes slow ones too, so its own spread can be trusted. */
const TELLING_HISTORY = 500;

export function noiseOf(category: keyof typeof CALIBRATIONS, { tail }: Role, requests: number, samples: number): Noise {
  const usual = CALIBRATIONS[category].noise;
  const sampling =
    category === 'latency' && requests < Infinity
      ? REQUEST_SPREAD / Math.sqrt((1 + tail * requests) * (1 + (requests * samples) / TELLING_HISTORY))
      : 0;
  return { usual, least: Math.max(usual * LEAST_NOISE, sampling) };
}

/** Without a known unit, the floor is this share of the series' own peak. */
const RELATIVE_FLOOR = 0.03;
/** This is a small level of errors, whether it is a ratio or a rate. */
const FEW_ERRORS = 0.01;

/** Maps a series' values to a scale on which equal steps matter equally, and back. */
export interface Scale {
  to: (value: number) => number;
  from: (scaled: number) => number;
  /** Seconds or a ratio for each unit of the values, where that is known. */
  absolute: number | null;
}

export type Range = Record<'lowest' | 'peak', number>;

/** What is known of the requests behind a series of errors. */
export interface Sampling {
  /** In one sample, and in one second. Infinite if unknown. */
  requests: number;
  rate: number;
  /** What one failure adds to a sample of a rate. */
  oneFailure: number;
}

function floorOf({ category }: Role, unit: Unit, { requests, rate, oneFailure }: Sampling): number | undefined {
  const floor = CALIBRATIONS[category as keyof typeof CALIBRATIONS].floors?.[unit];
  if (category !== 'errors' || floor === undefined) return floor;
  // A single failed request is not significant, however few requests there were.
  if (unit === 'ratio') return Math.max(floor, 1 / requests);
  return Math.max(floor, oneFailure, rate < Infinity ? ERROR_FLOOR_RATIO * rate : 0);
}

/** Up is worse on the scale; `falling` turns it over, to look for a collapse. */
export function scaleOf(role: Role, { lowest, peak }: Range, falling: boolean, sampling: Sampling): Scale {
  const isShare = role.unit === 'ratio' || role.unit === 'percent' || (role.category === 'errors' && role.inverted);
  const isPercent = role.unit === 'percent' || (isShare && role.unit !== 'ratio' && peak > 1);
  const unit = isShare ? 'ratio' : role.unit;
  const factor = isPercent ? 0.01 : role.factor;
  const floor = floorOf(role, unit, sampling);
  const relative = Math.max(RELATIVE_FLOOR * Math.max(peak, -lowest), role.category === 'errors' ? FEW_ERRORS : 0);
  const offset = (floor ? floor / factor : relative) - Math.min(0, lowest);
  const isFailureRate = role.category === 'errors' && unit === 'per_second' && sampling.rate < Infinity;
  const absolute = unit === 'seconds' || unit === 'ratio' ? factor : isFailureRate ? factor / sampling.rate : null;
  if (role.inverted && role.category === 'errors') {
    const whole = Math.max(peak, 1 / factor) + offset;
    return { to: (value) => Math.log(whole - value), from: (scaled) => whole - Math.exp(scaled), absolute };
  }
  const sign = role.inverted !== falling ? -1 : 1;
  return {
    to: (value) => sign * Math.log(value + offset),
    from: (scaled) => Math.exp(sign * scaled) - offset,
    absolute,
  };
}
