import type { Edge, Entity } from '@inquest/contracts';
import { compareText, entryOf, getOrThrow } from '../collections';
import type { Declared } from './declared';
import { isMachine } from './entities';
import { compareEntities } from './places';

const NONE: ReadonlySet<Entity> = new Set();

export type Origin = NonNullable<Edge['origin']>;

/** Who is known to depend on whom. */
export class Graph {
  private readonly callees = new Map<Entity, Set<Entity>>();
  private readonly callers = new Map<Entity, Set<Entity>>();
  private readonly machines = new Map<Entity, Set<Entity>>();
  private readonly descendants = new Map<Entity, Set<Entity>>();

  private readonly origins = new Map<Entity, Map<Entity, Origin>>();
  private readonly amongServices = new Set<Entity>();
  private readonly declaredEdges = new Map<Entity, Set<Entity>>();

  constructor(private readonly declared: Declared) {}

  addCall(client: Entity, server: Entity, origin: Origin = 'labels'): void {
    if (client === server || this.origins.get(client)?.has(server) || this.isRemoved(client, server)) return;
    entryOf(this.origins, client, () => new Map()).set(server, origin);
    if (client.kind === 'service' && server.kind === 'service') this.amongServices.add(client).add(server);
    this.link(client, server);
  }

  addPlacement(service: Entity, machine: Entity): void {
    if (!this.isRemoved(service, machine)) entryOf(this.machines, service, () => new Set()).add(machine);
  }

  /** Adds a declared edge. Unlike an observed call, it does not suggest that the caller has no other edges. */
  declare(from: Entity, to: Entity): void {
    if (this.isRemoved(from, to)) return;
    entryOf(this.declaredEdges, from, () => new Set()).add(to);
    if (isMachine(to)) this.addPlacement(from, to);
    else this.link(from, to);
  }

  /** Whether a person has said that there is no such edge. */
  isRemoved(from: Entity, to: Entity): boolean {
    return this.declared.isRemoved(from, to);
  }

  private link(client: Entity, server: Entity): void {
    this.descendants.clear();
    entryOf(this.callees, client, () => new Set()).add(server);
    entryOf(this.callers, server, () => new Set()).add(client);
  }

  /** What the telemetry itself shows it to call, and how. */
  seenCallsOf(entity: Entity): ReadonlyMap<Entity, Origin> {
    return this.origins.get(entity) ?? new Map<Entity, Origin>();
  }

  calleesOf(entity: Entity): ReadonlySet<Entity> {
    return this.callees.get(entity) ?? NONE;
  }

  callersOf(entity: Entity): ReadonlySet<Entity> {
    return this.callers.get(entity) ?? NONE;
  }

  originOf(client: Entity, server: Entity): Origin | undefined {
    return this.declaredEdges.get(client)?.has(server) ? 'declared' : this.origins.get(client)?.get(server);
  }

  machinesOf(entity: Entity): ReadonlySet<Entity> {
    return this.machines.get(entity) ?? NONE;
  }

  /** Whether any call between it and another service is known. A proxy's routes say nothing of those. */
  knows(entity: Entity): boolean {
    return entity.kind === 'service'
      ? this.amongServices.has(entity)
      : this.callees.has(entity) || this.callers.has(entity);
  }

  /** All that it calls, directly or not. */
  below(entity: Entity): ReadonlySet<Entity> {
    return entryOf(this.descendants, entity, () => {
      const reached = new Set(this.calleesOf(entity));
      for (const caller of reached) for (const callee of this.calleesOf(caller)) reached.add(callee);
      reached.delete(entity);
      return reached;
    });
  }

  /** From `cause` up to `victim` by way of those that suffer, if there is a choice. Only `cause` if no route is known. */
  path(cause: Entity, victim: Entity, suffering: ReadonlySet<Entity>): Entity[] {
    const paths = new Map([[cause, [cause]]]);
    const queue = [cause];
    for (let callee = queue.shift(); callee && !paths.has(victim); callee = queue.shift()) {
      for (const caller of [...this.callersOf(callee)].sort(compareEntities)) {
        if (paths.has(caller)) continue;
        paths.set(caller, [...getOrThrow(paths, callee), caller]);
        if ([caller, ...this.callersOf(caller)].some((one) => one !== victim && suffering.has(one)))
          queue.unshift(caller);
        else queue.push(caller);
      }
    }
    return paths.get(victim) ?? [cause];
  }

  edges(): Edge[] {
    const list = (targets: Map<Entity, Set<Entity>>, relation: Edge['relation']): Edge[] =>
      [...targets].flatMap(([from, all]) =>
        [...all].map((to) => ({
          from: from.name,
          to: to.name,
          relation: relation === 'calls' && from.kind === 'proxy' ? 'routes_to' : relation,
          origin: this.originOf(from, to) ?? 'labels',
        })),
      );
    const edges = [...list(this.callees, 'calls'), ...list(this.machines, 'runs_on')];
    const distinct = new Map(edges.map((edge) => [`${edge.from}\0${edge.to}`, edge]));
    return [...distinct].sort(([a], [b]) => compareText(a, b)).map(([, edge]) => edge);
  }
}
