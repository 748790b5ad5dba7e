import type { Layer } from '@inquest/catalogue';
import type { Edge, Entity } from '@inquest/contracts';
import type { Dependencies } from '../ranking/dependencies';
import { type Entities, isMachine } from '../topology/entities';
import type { Graph, Origin } from '../topology/graph';

export interface ModelledEntity extends Entity {
  technology: string | null;
  layer: Layer;
  aliases: string[];
}

/** What an analysis learnt of the system itself, whatever was wrong with it. */
export interface SystemModel {
  entities: ModelledEntity[];
  /** `from` and `to` are positions in `entities`. */
  edges: { from: number; to: number; relation: Edge['relation']; origin: Origin }[];
}

interface Topology {
  entities: Entities;
  graph: Graph;
  dependencies: Dependencies;
  /** What the alert is about. */
  own: Entity[];
}

const MAX_ENTITIES = 5000;
const MAX_EDGES = 20_000;
const MAX_ALIASES = 20;
/** Inferring edges compares entities in pairs. In a larger system it is done only for what the alert is about. */
const INFERRED_UP_TO = 100;

function linksOf(from: Entity, infers: boolean, { graph, dependencies }: Topology): { to: Entity; origin: Origin }[] {
  if (!infers) {
    const known = [...graph.calleesOf(from), ...graph.machinesOf(from)];
    return known.map((to) => ({ to, origin: graph.originOf(from, to) ?? 'labels' }));
  }
  // Services that share a daily cycle all follow each other's traffic, so that is as little to keep as an assumption.
  const isGuess = (to: Entity, origin: Origin): boolean =>
    origin === 'layers' || (origin === 'traffic' && from.kind === 'service' && to.kind === 'service');
  return dependencies.of(from).filter(({ to, origin }) => !isGuess(to, origin));
}

export function relationOf(from: Entity, to: Entity): Edge['relation'] {
  if (isMachine(to)) return 'runs_on';
  return from.kind === 'proxy' ? 'routes_to' : 'calls';
}

export function systemModelOf(
  topology: Topology,
  infers = topology.entities.all.length <= INFERRED_UP_TO,
): SystemModel {
  const { entities, own } = topology;
  const all = entities.all.slice(0, MAX_ENTITIES);
  const positions = new Map(all.map((entity, position) => [entity, position]));
  const edges = all.flatMap((entity, from) =>
    linksOf(entity, infers || own.includes(entity), topology).flatMap((link) => {
      const other = link.to;
      const to = positions.get(other);
      // A declaration is kept apart from what was found, so that withdrawing it leaves no edge behind.
      const origin = link.origin === 'declared' ? topology.graph.seenCallsOf(entity).get(other) : link.origin;
      return to === undefined || !origin ? [] : [{ from, to, relation: relationOf(entity, other), origin }];
    }),
  );
  return {
    entities: all.map((entity) => ({
      ...entity,
      technology: entities.componentOf(entity)?.technology.id ?? null,
      layer: entities.layerOf(entity),
      aliases: [...new Set(entities.addressesOf(entity))].sort().slice(0, MAX_ALIASES),
    })),
    edges: edges.slice(0, MAX_EDGES),
  };
}
