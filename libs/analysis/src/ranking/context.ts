import type { Entity } from '@inquest/contracts';
import type { RouteLatency } from '../causes/slow-route';
import type { Release } from '../changes/release';
import type { Traffic } from '../metrics/traffic';
import type { SystemView } from '../system-view';
import type { Concern } from '../topology/concern';

export interface Context extends SystemView, Concern {
  traffic: Traffic;
  releases: Release[];
  routes: ReadonlyMap<Entity | undefined, RouteLatency[]>;
}
