import type { Grade } from '../lab/grade';

/** How one case was answered. */
export interface Outcome {
  set: string;
  /** What was done to the case to make it harder, if anything. */
  condition?: string;
  id: string;
  grade: Grade;
  /** False where the set does not say what the mechanism was. */
  knowsMechanism: boolean;
  /** The culprit's place among the suspects from 1, or 0 if it is not listed, whatever the verdict. */
  rank?: number;
  /** The confidence of the first suspect. */
  confidence: number;
  /** The answer in a line. */
  said: string;
}

export interface ScoringOptions {
  only: string;
  conditions: boolean;
  reports?: string;
}

/** One layout of recorded cases, and the way to have Inquest diagnose them. */
export interface KindOfSet {
  isIn(folder: string): boolean;
  score(folder: string, options: ScoringOptions): Promise<Outcome[]>;
}
