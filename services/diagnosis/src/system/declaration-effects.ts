import { Declared, groupBy, nearestTo } from '@inquest/analysis';
import type { Declaration, Entity } from '@inquest/contracts';

type Stored<Row> = Row & { id: string };

/** The effect of a declaration on the stored entities. The database views apply these rows. */
export interface Effect {
  declarationId: string;
  kind: Declaration['kind'];
  entityId: string;
  /** Empty for `never_cause`. */
  otherId: string;
}

export function effectsOf(declarations: Stored<Declaration>[], entities: Stored<Entity>[]): Effect[] {
  const declared = new Declared(declarations);
  const byName = groupBy(entities, ({ name }) => name);
  const named = (name: string): Stored<Entity>[] => byName.get(name) ?? [];

  function pairsOf(declaration: Declaration): [Stored<Entity>, Stored<Entity> | undefined][] {
    const { kind, entity, other = entity } = declaration;
    if (kind === 'edge') return declared.endsOf(declaration, named);
    if (kind === 'alias') {
      // An alias is often an address that is no entity of its own. Its declaration still applies.
      const real = named(other.name);
      const merged = named(entity.name).flatMap((one): [Stored<Entity>, Stored<Entity>][] => {
        const into = nearestTo(one, real, other);
        return into ? [[one, into]] : [];
      });
      return [...merged, ...real.map((one): [Stored<Entity>, Stored<Entity>] => [one, one])];
    }
    const [ones = [], others = []] = [entity, other].map((reference) =>
      named(declared.nameOf(reference.name)).filter((one) => declared.means(reference, one)),
    );
    if (kind === 'never_cause') return ones.map((one) => [one, undefined]);
    return ones.flatMap((one) => others.map((to): [Stored<Entity>, Stored<Entity>] => [one, to]));
  }

  return declarations.flatMap((declaration) =>
    pairsOf(declaration).map(([entity, other]) => ({
      declarationId: declaration.id,
      kind: declaration.kind,
      entityId: entity.id,
      otherId: other?.id ?? '',
    })),
  );
}
