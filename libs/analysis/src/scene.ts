import type { Entities } from './topology/entities';
import type { Graph } from './topology/graph';
import type { Window } from './window';

/** What the detectors share. Each adds the entities and the calls that it meets. */
export interface Scene {
  window: Window;
  entities: Entities;
  graph: Graph;
}
