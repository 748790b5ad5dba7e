import { isInferred } from '@inquest/analysis/edge-origins';
import type { EntityReference, Output } from '@inquest/contracts';
import type { ServiceGraph } from '../diagnosis/map/graph';

type SystemMap = Pick<Output<'getSystemMap'>, 'entities' | 'edges'>;
export type MapEntity = SystemMap['entities'][number];

/** An edge, as one of its ends sees it. */
export type Link = SystemMap['edges'][number] & { other: Node };

export interface Node extends MapEntity {
  /** Its name, with its place if another entity has that name too. */
  label: string;
  /** What it depends on, and what depends on it. The assumed ones come after the known, and hosts last. */
  below: Link[];
  above: Link[];
}

const LAYERS = ['probe', 'proxy', 'service', 'pooler', 'cache', 'queue', 'store', 'host'];
const isHost = ({ layer }: MapEntity): boolean => layer === 'host';
const byName = new Intl.Collator('en', { numeric: true }).compare;

export const placeOf = ({ labels }: MapEntity): string => [labels.cluster, labels.namespace].filter(Boolean).join('/');

/** The entities by id, in the order in which a request meets them. */
export function nodesOf({ entities, edges }: SystemMap): Map<string, Node> {
  const counts = new Map<string, number>();
  for (const { name } of entities) counts.set(name, (counts.get(name) ?? 0) + 1);
  const labels = new Set<string>();
  const nodes = new Map<string, Node>();
  const ordered = entities.toSorted(
    (a, b) => LAYERS.indexOf(a.layer) - LAYERS.indexOf(b.layer) || byName(a.name, b.name),
  );
  for (const entity of ordered) {
    const placed =
      counts.get(entity.name) === 1 || !placeOf(entity) ? entity.name : `${entity.name} (${placeOf(entity)})`;
    const label = labels.has(placed) ? `${placed} (${entity.kind})` : placed;
    labels.add(label);
    nodes.set(entity.id, { ...entity, label, below: [], above: [] });
  }
  for (const edge of edges) {
    const from = nodes.get(edge.fromId);
    const to = nodes.get(edge.toId);
    if (!from || !to) continue;
    from.below.push({ ...edge, other: to });
    to.above.push({ ...edge, other: from });
  }
  const rankOf = (link: Link): number => 2 * Number(isHost(link.other)) + Number(isInferred(link));
  const compare = (a: Link, b: Link): number => rankOf(a) - rankOf(b) || byName(a.other.label, b.other.label);
  for (const { below, above } of nodes.values()) for (const links of [below, above]) links.sort(compare);
  return nodes;
}

/** Finds by name, address, technology or place. Every word must fit, and an exact name comes first. */
export function search(nodes: Node[], text: string): Node[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const isExact = ({ name }: Node): number => Number(name.toLowerCase() === words[0]);
  return nodes
    .filter((node) => {
      const all = [node.name, ...node.aliases, node.technology, placeOf(node)].join(' ').toLowerCase();
      return words.every((word) => all.includes(word));
    })
    .sort((a, b) => isExact(b) - isExact(a));
}

/**
 * Picks an entity and its neighbours, from both sides in turn. While there is room, it follows dependencies further
 * down and dependants further up, but never to siblings.
 */
export function neighbourhoodOf(centre: Node, limit: number): Node[] {
  const near = new Set([centre]);
  let below = [centre];
  let above = [centre];
  for (let hop = 0; hop < 2; hop++) {
    const reached = (links: Link[]): Node[] =>
      links.filter((link) => hop === 0 || !(isInferred(link) || isHost(link.other))).map(({ other }) => other);
    below = reached(below.flatMap((node) => node.below));
    above = reached(above.flatMap((node) => node.above));
    if (hop > 0 && new Set([...near, ...below, ...above]).size > limit) break;
    for (let index = 0; index < limit; index++) {
      for (const node of [below[index], above[index]]) if (node && near.size < limit) near.add(node);
    }
  }
  return [...near];
}

/** More lines than this hide each other. */
const MOST_EDGES = 45;

/**
 * Around a centre, an edge between two of its direct neighbours is left out, as is one that is assumed of another
 * entity. With no centre, the assumed edges are left out if there would be too many.
 */
export function graphOf(nodes: Node[], centre?: Node): ServiceGraph {
  const drawn = new Set(nodes.map(({ id }) => id));
  const all = nodes.flatMap((node) => node.below).filter(({ toId }) => drawn.has(toId));
  const direct = new Set([...(centre?.below ?? []), ...(centre?.above ?? [])].map(({ other }) => other.id));
  function isDrawn(link: Link): boolean {
    if (!centre) return !isInferred(link) || all.length <= MOST_EDGES;
    if (link.fromId === centre.id || link.toId === centre.id) return true;
    const isFurtherDown = !direct.has(link.toId) && !isHost(link.other);
    const isFurtherUp = !direct.has(link.fromId) && centre.above.some(({ fromId }) => fromId === link.toId);
    return !isInferred(link) && (isFurtherDown || isFurtherUp);
  }
  return {
    nodes: nodes.map((node) => ({
      name: node.label,
      kind: node.kind,
      role: node === centre ? 'focus' : 'other',
      opens: node.id,
    })),
    edges: nodes.flatMap((node) =>
      node.below
        .filter((link) => drawn.has(link.toId) && isDrawn(link))
        .map(({ other, relation, origin }) => ({
          from: node.label,
          to: other.label,
          relation,
          origin: origin ?? undefined,
          onPath: false,
        })),
    ),
    hidden: 0,
  };
}

/**
 * The cluster and namespace are included only if another entity has the same name, so that a declaration survives a
 * move.
 */
export function referenceTo({ name, label, labels: { cluster, namespace } }: Node): EntityReference {
  return label === name ? { name } : { name, cluster, namespace };
}
