import type { Edge, Entity } from '@inquest/contracts';
import { entryOf } from '../collections';
import { compareEntities } from './entities';

const NONE: ReadonlySet<Entity> = new Set();

/** Who depends on whom. */
export class Graph {
  private readonly callees = new Map<Entity, Set<Entity>>();
  private readonly callers = new Map<Entity, Set<Entity>>();
  private readonly machines = new Map<Entity, Set<Entity>>();
  private readonly routes = new Map<Entity, Map<Entity, Entity>>();

  addCall(client: Entity, server: Entity): void {
    if (client === server) return;
    entryOf(this.callees, client, () => new Set()).add(server);
    entryOf(this.callers, server, () => new Set()).add(client);
  }

  addPlacement(service: Entity, machine: Entity): void {
    entryOf(this.machines, service, () => new Set()).add(machine);
  }

  calleesOf(entity: Entity): ReadonlySet<Entity> {
    return this.callees.get(entity) ?? NONE;
  }

  callersOf(entity: Entity): ReadonlySet<Entity> {
    return this.callers.get(entity) ?? NONE;
  }

  machinesOf(entity: Entity): ReadonlySet<Entity> {
    return this.machines.get(entity) ?? NONE;
  }

  /** Whether any call to or from it is known. */
  knows(entity: Entity): boolean {
    return this.callees.has(entity) || this.callers.has(entity);
  }

  /** All that it calls, directly or not, each with its caller on a shortest route. Ask once the graph is whole. */
  below(entity: Entity): ReadonlyMap<Entity, Entity> {
    return entryOf(this.routes, entity, () => {
      const reached = new Map([[entity, entity]]);
      for (const caller of reached.keys()) {
        const callees = [...this.calleesOf(caller)].filter((callee) => !reached.has(callee));
        for (const callee of callees.sort(compareEntities)) reached.set(callee, caller);
      }
      reached.delete(entity);
      return reached;
    });
  }

  /** From `cause` up to `victim`, or only `cause` if no route is known. */
  path(cause: Entity, victim: Entity): Entity[] {
    const path = [cause];
    const below = this.below(victim);
    for (let caller = below.get(cause); caller; caller = below.get(caller)) path.push(caller);
    return path;
  }

  edges(): Edge[] {
    const list = (targets: Map<Entity, Set<Entity>>, relation: Edge['relation']): Edge[] =>
      [...targets].flatMap(([from, all]) => [...all].map((to) => ({ from: from.name, to: to.name, relation })));
    const edges = [...list(this.callees, 'calls'), ...list(this.machines, 'runs_on')];
    const distinct = new Map(edges.map((edge) => [`${edge.from}\0${edge.to}`, edge]));
    return [...distinct.keys()].sort().map((key) => distinct.get(key)!);
  }
}
