import type { Entities } from './topology/entities';
import type { Graph } from './topology/graph';
import type { Window } from './window';

/**
 * The time window and the model of the system, which all detectors share. Each adds the entities and calls that it
 * finds.
 */
export interface SystemView {
  window: Window;
  entities: Entities;
  graph: Graph;
}
