import type { Declaration, Entity, EntityReference } from '@inquest/contracts';
import { best, groupBy } from '../collections';
import { compareEntities } from './places';
import { fits } from './places';

/** Answers questions about entities from what people have declared about the system. */
export class Declared {
  private readonly realNames: Map<string, string>;
  private readonly byName: Map<string, Declaration[]>;

  constructor(readonly all: Declaration[]) {
    const aliases = all.filter(({ kind }) => kind === 'alias');
    this.realNames = new Map(aliases.map(({ entity, other = entity }) => [entity.name, other.name]));
    this.byName = groupBy(all, ({ entity }) => this.nameOf(entity.name));
  }

  /** The name itself, unless it was declared to be another name of something. */
  nameOf(name: string): string {
    return this.realNames.get(name) ?? name;
  }

  isNeverTheCause(entity: Entity): boolean {
    return this.about(entity, 'never_cause').length > 0;
  }

  isRemoved(from: Entity, to: Entity): boolean {
    return this.about(from, 'no_edge').some(({ other }) => other && this.means(other, to));
  }

  means(reference: EntityReference, { name, labels }: Entity): boolean {
    return name === this.nameOf(reference.name) && fits(labels, reference);
  }

  /** The ends of the edges that a declaration adds. Of several namesakes, a caller depends on the nearest. */
  endsOf<One extends Entity>({ entity, other }: Declaration, named: (name: string) => One[]): [One, One][] {
    const meant = (reference: EntityReference): One[] =>
      named(this.nameOf(reference.name)).filter((one) => this.means(reference, one));
    return meant(entity).flatMap((from): [One, One][] => {
      const to = other && nearestTo(from, meant(other), other);
      return to && to !== from ? [[from, to]] : [];
    });
  }

  private about(entity: Entity, kind: Declaration['kind']): Declaration[] {
    return (this.byName.get(entity.name) ?? []).filter((one) => one.kind === kind && this.means(one.entity, entity));
  }
}

/** It is in the same cluster unless the reference names another, and in the same namespace if there is a choice. */
export function nearestTo<One extends Entity>(
  { labels }: Entity,
  candidates: One[],
  { cluster = labels.cluster }: EntityReference,
): One | undefined {
  return best(
    candidates.filter((one) => fits(one.labels, { cluster })).sort(compareEntities),
    (one) => 2 * Number(one.labels.cluster === cluster) + Number(one.labels.namespace === labels.namespace),
  );
}
