import type { Entity, Finding } from '@inquest/contracts';
import type { Worded } from './words/phrase';

/**
 * The kind of thing that went wrong. Anomalies of one category on one entity are the same evidence seen twice, so only
 * the strongest counts.
 */
export type Category =
  'latency' | 'errors' | 'cpu' | 'memory' | 'saturation' | 'down' | 'traffic' | 'behaviour' | 'other';

/**
 * Whose fault an anomaly can be:
 * - `own`: the entity's, since nothing that it calls is part of the measurement;
 * - `served`: the entity's, or that of anything that it calls;
 * - `call`: as `served`, but measured by `client`, so also the client's or the network's;
 * - `network`: time lost between `client` and the entity, so either's;
 * - `outbound`: that of something that the entity calls, without a name.
 */
export type Attribution = 'own' | 'served' | 'call' | 'network' | 'outbound';

export interface Course {
  times: number[];
  /** Higher is worse. */
  values: ArrayLike<number>;
  /** The position of the first sample after the anomaly. */
  end: number;
}

/** A change for the worse in one signal. Every detector produces these, and the ranking reads nothing else. */
export interface Anomaly {
  entity: Entity;
  client?: Entity;
  pod?: string;
  /** The pod or the scrape target that showed it. */
  replica?: string;

  signal: string;
  category: Category;
  attribution: Attribution;
  /** From 0 to 1: how sure it is that this is not noise, and that it belongs to the time of the alert. */
  certainty: number;
  /** From 0 to 1: how much it would matter, if certain. */
  severity: number;
  /** The logarithm of the factor by which it changed. */
  effect: number;
  /** Added seconds per request, or the added share of failed requests, where the unit is known. */
  excess?: number;
  /** It began after `lastNormal`, and by `onset`. */
  lastNormal: number;
  onset: number;
  course?: Course;
  /** It may only be a new replica filling its caches. */
  warmingUp?: boolean;
  /** Puts the anomaly into words. It is called only for the few that are reported. */
  describe: () => Description;
}

export interface Description extends Omit<
  Finding,
  'id' | 'entity' | 'pod' | 'signal' | 'since' | 'code' | 'params' | 'text'
> {
  text: Worded;
  /** For a shift in latency or errors, the further details that the statement of impact needs. */
  requests?: {
    /** The statistic of a latency, such as "p95", if the metric shows it. */
    statistic?: Worded;
    /** When it ended, if it has. */
    until?: number;
    /** How many replicas report this signal. */
    replicas: number;
  };
}

export const weightOf = ({ certainty, severity }: Anomaly): number => certainty * severity;

/** Below this weight an anomaly changes no ranking and is not worth a reader's time. */
export const MIN_WEIGHT = 0.03;

export const isPerRequest = ({ category }: Anomaly): boolean => category === 'latency' || category === 'errors';
export const isSymptom = (anomaly: Anomaly): boolean => isPerRequest(anomaly) && anomaly.attribution !== 'outbound';
