import { isWorthShowing } from '@inquest/analysis/fault-names';
import type { Analysis, Diagnostic, Edge, Entity } from '@inquest/contracts';

export type Role = 'cause' | 'suspect' | 'symptom' | 'path' | 'ruledOut' | 'focus' | 'other';

export interface MapNode {
  name: string;
  role: Role;
  kind?: Entity['kind'];
  /** The id of what a click opens. */
  opens?: string;
}

export interface ServiceGraph {
  nodes: MapNode[];
  edges: (Edge & { onPath: boolean })[];
  /** How many nodes were left out. */
  hidden: number;
}

type Facts = Pick<Diagnostic, 'analysis' | 'suspects' | 'verdict' | 'service'>;

const MARKED_SUSPECTS = 3;

/**
 * An edge has only names. So for an entity with no findings, the kind is inferred from its edges where that is
 * possible.
 */
function kindOf(name: string, analysis: Analysis | null, suspects: Entity[]): Entity['kind'] | undefined {
  const { findings = [], ruledOut = [], edges = [] } = analysis ?? {};
  const known = [...suspects, ...ruledOut, ...findings.map(({ entity }) => entity)].find((one) => one.name === name);
  if (known && known.kind !== 'service') return known.kind;
  if (edges.some(({ from, relation }) => from === name && relation === 'routes_to')) return 'proxy';
  if (edges.some(({ to, relation }) => to === name && relation === 'runs_on')) return 'host';
  return edges.some(({ to, relation }) => to === name && relation === 'consumes') ? 'queue' : undefined;
}

/** The path from cause to symptom, always whole, and then whatever is nearest to it, up to `limit` nodes. */
export function graphOf({ analysis, suspects, verdict, service }: Facts, limit: number): ServiceGraph {
  const all = (analysis?.edges ?? []).filter(({ from, to }) => from !== to);
  const cause = verdict === 'root_cause' ? suspects[0] : undefined;
  const path = cause ? [...new Set([cause.name, ...cause.path])] : [];
  const marked = suspects.slice(0, MARKED_SUSPECTS).filter(isWorthShowing);
  const linked = new Set(all.flatMap(({ from, to }) => [from, to]));
  const neighbours = new Map([...linked].map((name) => [name, [] as string[]]));
  for (const { from, to } of all) {
    neighbours.get(from)?.push(to);
    neighbours.get(to)?.push(from);
  }

  const names = new Set([
    ...path,
    ...[service, ...marked.map(({ name }) => name)].filter((name) => name !== null && linked.has(name)),
  ] as string[]);
  const add = (name: string): unknown => names.size < limit && names.add(name);
  // A set's iterator reaches what is added while it runs, which makes this a breadth-first search.
  for (const name of names) neighbours.get(name)?.forEach(add);
  linked.forEach(add);

  const nodeOf = (name: string): MapNode => {
    const suspect = marked.find((item) => item.name === name);
    const cleared = analysis?.ruledOut.find((item) => item.name === name);
    const opens =
      (suspect ?? cleared)?.findingIds[0] ?? analysis?.findings.find(({ entity }) => entity.name === name)?.id;
    const roles: [Role, unknown][] = [
      ['cause', name === cause?.name],
      ['symptom', name === service],
      ['path', path.includes(name)],
      ['suspect', suspect],
      ['ruledOut', cleared],
    ];
    const role = roles.find(([, holds]) => holds)?.[0] ?? 'other';
    return { name, role, kind: kindOf(name, analysis, suspects), opens };
  };
  const onPath = ({ from, to }: Edge): boolean =>
    path.includes(from) && path.includes(to) && Math.abs(path.indexOf(from) - path.indexOf(to)) === 1;
  return {
    nodes: [...names].map(nodeOf),
    edges: all
      .filter(({ from, to }) => names.has(from) && names.has(to))
      .map((edge) => ({ ...edge, onPath: onPath(edge) })),
    hidden: [...linked].filter((name) => !names.has(name)).length,
  };
}
