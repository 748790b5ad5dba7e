import { isInferred } from '@inquest/analysis/edge-origins';
import { spellingsOf } from '@inquest/catalogue';
import type { Edge, Entity, Labels } from '@inquest/contracts';

export interface KnownEntity extends Entity {
  id: string;
  aliases: string[];
}

export interface KnownEdge {
  fromId: string;
  toId: string;
  relation: string;
  origin: Edge['origin'] | null;
}

/** Bounds the work for one entity, in a graph where a gateway reaches everything. */
const MAX_REACHED = 50;

type Links = Map<KnownEntity, KnownEntity[]>;

export const isMachine = ({ kind }: Entity): boolean => kind === 'host' || kind === 'node';

function append<Key>(map: Map<Key, KnownEntity[]>, key: Key, entity: KnownEntity): void {
  const list = map.get(key);
  if (list) list.push(entity);
  else map.set(key, [entity]);
}

function reach(from: KnownEntity, links: Links): KnownEntity[] {
  const reached = new Set([from]);
  for (const entity of reached)
    for (const next of links.get(entity) ?? []) if (reached.size <= MAX_REACHED) reached.add(next);
  return [...reached].slice(1);
}

const within = (place: Labels, entities: KnownEntity[] = []): KnownEntity[] =>
  entities.filter(({ labels }) =>
    ['cluster', 'namespace'].every((name) => !place[name] || !labels[name] || place[name] === labels[name]),
  );

/** The model of the system, indexed for looking up what an alert is about. `place` is a cluster and a namespace. */
export class SystemMap {
  readonly size: number;
  private readonly byName = new Map<string, KnownEntity[]>();
  private readonly byAlias = new Map<string, KnownEntity[]>();
  private readonly dependencies: Links = new Map();
  private readonly dependents: Links = new Map();
  private readonly machines: Links = new Map();
  private readonly joined: Links = new Map();

  constructor(entities: KnownEntity[] = [], edges: KnownEdge[] = []) {
    this.size = entities.length + edges.length;
    const byId = new Map(entities.map((entity) => [entity.id, entity]));
    for (const entity of entities) {
      append(this.byName, entity.name, entity);
      for (const alias of entity.aliases) append(this.byAlias, alias, entity);
    }
    for (const { fromId, toId, relation, origin } of edges) {
      const from = byId.get(fromId);
      const to = byId.get(toId);
      // An edge that is only assumed must not put two teams' alerts together.
      if (!from || !to || isInferred({ origin })) continue;
      if (relation === 'runs_on') {
        append(this.machines, from, to);
      } else {
        append(this.dependencies, from, to);
        append(this.dependents, to, from);
      }
    }
  }

  /**
   * The entities with this name or alias, except machines. A prefix or suffix that a proxy added to the name is
   * ignored.
   */
  named(name: string, place: Labels): KnownEntity[] {
    if (this.size === 0) return [];
    const spelling = this.byName.has(name) ? name : spellingsOf(name).find((each) => this.byName.has(each));
    return within(place, this.byName.get(spelling ?? name) ?? this.byAlias.get(name)).filter(
      (entity) => !isMachine(entity),
    );
  }

  at(address: string, place: Labels): KnownEntity[] {
    return within(place, this.byAlias.get(address));
  }

  machinesOf(entity: KnownEntity): KnownEntity[] {
    return this.machines.get(entity) ?? [];
  }

  /** What an entity depends on and what depends on it, however indirectly. Two that only share a caller are not joined. */
  joinedTo(entity: KnownEntity): KnownEntity[] {
    const joined = this.joined.get(entity) ?? [...reach(entity, this.dependencies), ...reach(entity, this.dependents)];
    this.joined.set(entity, joined);
    return joined;
  }
}
