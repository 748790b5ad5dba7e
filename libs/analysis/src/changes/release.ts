import type { Change, Entity } from '@inquest/contracts';

/** A change, with what the metrics show of its rollout. */
export interface Release {
  change: Change;
  source: number;
  entity: Entity;
  time: number;
  /** Pods that first reported after it. Null if the metrics cannot tell. */
  newPods: string[] | null;
  /** When the first of them did, or else its own time. */
  liveAt: number;
}
