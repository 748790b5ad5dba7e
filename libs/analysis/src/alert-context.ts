import type { Labels } from '@inquest/contracts';
import type { MetricSeries } from './series';

export const OPERATORS = ['>', '>=', '<', '<=', '==', '!='] as const;
export type Comparison = (typeof OPERATORS)[number];

/** One condition of the alert's expression, evaluated without its comparison. */
export interface AlertTerm {
  expression: string;
  /** With the definitions of its recording rules, if it reads any. */
  expanded?: string;
  operator?: Comparison;
  /** A number, or the expression that gave `bounds`. */
  threshold?: number | string;
  series: MetricSeries[];
  bounds?: MetricSeries[];
}

/** What is read for each kind of trouble. Rates are per second, and moments are seconds since the epoch. */
export interface SituationRoles {
  crashLoop:
    'restarts' | 'reasons' | 'exitCodes' | 'memory' | 'limits' | 'owners' | 'setOwners' | 'rollouts' | 'images';
  disk: 'free' | 'size' | 'freeInodes' | 'inodes' | 'users';
  targetDown: 'up' | 'neighbours' | 'nodes';
  certificate: 'expiry' | 'secondsLeft';
  errorBudget: 'failures' | 'requests';
  consumerLag: 'lag' | 'written' | 'consumed' | 'members';
  replicaLag: 'lag' | 'written' | 'rowsWritten' | 'applied' | 'running';
  /** `ready` holds only nodes that were not ready at some time, and `pods` only theirs. */
  node: 'ready' | 'pods' | 'pressure';
}

export type Situation = keyof SituationRoles;
export type SituationSeries<Kind extends Situation> = Partial<Record<SituationRoles[Kind], MetricSeries[]>>;

/** A scrape target that was down when the source was asked. */
export interface FailedScrape {
  labels: Labels;
  error: string;
}

/** What a source knows about the alert itself. These series show states, so they stay out of the search for shifts. */
export interface AlertContext {
  /** The alert's labels, under the engine's names. */
  labels: Labels;
  /** The source has data from here on, so a series that begins later was absent before. */
  coveredFrom?: number;
  /** The metrics that give the expression's result, with the labels that it selects them by. */
  reads?: { metric: string; labels: Labels }[];
  terms: AlertTerm[];
  situations: { [Kind in Situation]?: SituationSeries<Kind> };
  failedScrapes?: FailedScrape[];
}
