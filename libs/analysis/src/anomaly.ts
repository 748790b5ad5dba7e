import type { Entity, Finding } from '@inquest/contracts';
import type { Worded } from './words/phrase';

/** What went wrong. Anomalies of one family on one entity are the same evidence seen twice, so only the best counts. */
export type Family =
  'latency' | 'errors' | 'cpu' | 'memory' | 'saturation' | 'down' | 'traffic' | 'behaviour' | 'other';

/**
 * Whose fault an anomaly can be:
 * - `own`: the entity's, since nothing that it calls is part of the measurement;
 * - `served`: the entity's, or that of anything that it calls;
 * - `call`: as `served`, but measured by `client`, so also the client's or the network's;
 * - `network`: time lost between `client` and the entity, so either's;
 * - `outbound`: that of something that the entity calls, without a name.
 */
export type Scope = 'own' | 'served' | 'call' | 'network' | 'outbound';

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
  family: Family;
  scope: Scope;
  /** From 0 to 1: that this is no noise, and that it belongs to the time of the alert. */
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
  /** It may be no more than a new replica filling its caches. */
  warmingUp?: boolean;
  /** Called for the few that are reported. */
  describe: () => Description;
}

export interface Description extends Omit<
  Finding,
  'id' | 'entity' | 'pod' | 'signal' | 'since' | 'code' | 'params' | 'text'
> {
  text: Worded;
  /** For a shift in how requests fare, what more it takes to say who suffers. */
  requests?: {
    /** Of a latency, such as "p95", where the metric tells. */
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

export const isPerRequest = ({ family }: Anomaly): boolean => family === 'latency' || family === 'errors';
export const isSymptom = (anomaly: Anomaly): boolean => isPerRequest(anomaly) && anomaly.scope !== 'outbound';
