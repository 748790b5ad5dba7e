import { createHash } from 'node:crypto';
import type { SystemModel } from '@inquest/analysis';
import type { Entity } from '@inquest/contracts';

type Rows = {
  entities: (SystemModel['entities'][number] & { id: string })[];
  edges: (Pick<SystemModel['edges'][number], 'relation' | 'origin'> & { id: string; fromId: string; toId: string })[];
};

/** The migration that made these tables computes the same ids in SQL. */
const idOf = (...parts: string[]): string => createHash('sha256').update(parts.join('\n')).digest('hex').slice(0, 32);

export const entityIdOf = ({ kind, name, labels: { cluster = '', namespace = '' } }: Entity): string =>
  idOf(kind, cluster, namespace, name);

const distinct = <Row extends { id: string }>(rows: Row[]): Row[] => [
  ...new Map(rows.map((row) => [row.id, row])).values(),
];

/** The same thing gets the same id in every diagnosis. */
export function rowsOf(model: SystemModel): Rows {
  const entities = model.entities.map((entity) => ({ ...entity, id: entityIdOf(entity) }));
  const edges = model.edges.flatMap(({ from, to, relation, origin }) => {
    const fromId = entities[from]?.id;
    const toId = entities[to]?.id;
    return fromId && toId ? [{ id: idOf(fromId, relation, toId), fromId, toId, relation, origin }] : [];
  });
  return { entities: distinct(entities), edges: distinct(edges) };
}
