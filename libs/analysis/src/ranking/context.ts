import type { Entity } from '@inquest/contracts';
import type { RouteLatency } from '../causes/slow-route';
import type { Release } from '../changes/release';
import type { Traffic } from '../metrics/traffic';
import type { Scene } from '../scene';
import type { Concern } from '../topology/concern';

export interface Context extends Scene, Concern {
  traffic: Traffic;
  releases: Release[];
  routes: ReadonlyMap<Entity | undefined, RouteLatency[]>;
}
