import { graphlib, layout } from '@dagrejs/dagre';
import { required } from '../../required';
import type { MapNode, ServiceGraph } from './graph';
import { ICONS } from './icons';

export const NODE_HEIGHT = 28;
/** What the icon of an entity's kind adds to its box. */
export const ICON_WIDTH = 18;
const MAX_LABEL = 30;
const MARGIN = 6;

interface Point {
  x: number;
  y: number;
}

export interface Drawing {
  left: number;
  top: number;
  width: number;
  height: number;
  nodes: (MapNode & Point & { width: number; label: string })[];
  edges: (ServiceGraph['edges'][number] & { line: string })[];
}

/** Generated names differ at both ends, so a long one loses its middle. */
const shorten = (name: string): string => (name.length > MAX_LABEL ? `${name.slice(0, 19)}…${name.slice(-10)}` : name);
const widthOf = (label: string): number =>
  [...label].reduce((sum, letter) => sum + (letter > '\u2e80' ? 12 : letter < 'a' ? 7.6 : 6.5), 20);

function curve([start, ...rest]: Point[]): string {
  const bends = rest.slice(0, -1).map((point, index) => {
    const next = required(rest[index + 1], 'the next point of an edge');
    const end = index === rest.length - 2 ? next : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
    return `Q${point.x} ${point.y} ${end.x} ${end.y}`;
  });
  return start ? `M${start.x} ${start.y}${bends.join('')}` : '';
}

function drawAlong({ nodes, edges }: ServiceGraph, rankdir: 'LR' | 'TB'): Drawing {
  const graph = new graphlib.Graph().setGraph({
    rankdir,
    nodesep: 10,
    edgesep: 6,
    ranksep: 36,
    marginx: MARGIN,
    marginy: MARGIN,
  });
  // Dagre keeps nodes as keys of plain objects, where a service named `constructor` would not be safe.
  const keys = new Map(nodes.map(({ name }, index) => [name, `n${index}`]));
  const keyOf = (name: string): string => required(keys.get(name), `the node ${name}`);
  for (const { name, kind } of nodes) {
    const width = widthOf(shorten(name)) + (kind && ICONS[kind] ? ICON_WIDTH : 0);
    graph.setNode(keyOf(name), { width, height: NODE_HEIGHT });
  }
  for (const { from, to, onPath } of edges) graph.setEdge(keyOf(from), keyOf(to), { weight: onPath ? 8 : 1 });
  layout(graph);
  // Dagre sizes a drawing by its boxes, and an edge that passes outside them would be cut off.
  const bends = graph.edges().flatMap((edge): Point[] => graph.edge(edge).points);
  const left = Math.min(0, ...bends.map(({ x }) => x - MARGIN));
  const top = Math.min(0, ...bends.map(({ y }) => y - MARGIN));
  return {
    left,
    top,
    width: Math.max(graph.graph().width ?? 0, ...bends.map(({ x }) => x + MARGIN)) - left,
    height: Math.max(graph.graph().height ?? 0, ...bends.map(({ y }) => y + MARGIN)) - top,
    nodes: nodes.map((node) => {
      const { x, y, width } = graph.node(keyOf(node.name));
      return { ...node, x, y, width, label: shorten(node.name) };
    }),
    edges: edges.map((edge) => ({ ...edge, line: curve(graph.edge(keyOf(edge.from), keyOf(edge.to)).points) })),
  };
}

/** Callers come before callees: across if that fits, or else whichever way is narrower. */
export function draw(graph: ServiceGraph, room: number): Drawing {
  const across = drawAlong(graph, 'LR');
  if (across.width <= room) return across;
  const down = drawAlong(graph, 'TB');
  return down.width < across.width ? down : across;
}
