import { isInferred } from '@inquest/analysis/edge-origins';
import type { Analysis, Edge } from '@inquest/contracts';
import type { Sql } from '@inquest/db';

const MAX_NAMESAKES = 5;
const MAX_EDGES = 60;

const lineOf = (edge: Edge): string =>
  `${edge.from} ${edge.relation.replace('_', ' ')} ${edge.to}${isInferred(edge) ? ' (assumed)' : ''}`;

/** Lists the edges that the engine found. Those that touch a suspect or its path come first. */
export function edgesNearSuspects({ edges, suspects }: Analysis): string[] {
  const near = new Set(suspects.slice(0, 3).flatMap(({ name, path }) => [name, ...path]));
  const closeness = ({ from, to }: Edge): number => Number(near.has(from)) + Number(near.has(to));
  return edges.toSorted((a, b) => closeness(b) - closeness(a)).map(lineOf);
}

const ENTITIES = `SELECT id, kind, name, labels, technology, aliases FROM v_system_entities
  WHERE workspace_id = $1 AND (lower(name) = lower($2) OR $2 = ANY (aliases)) ORDER BY id LIMIT ${MAX_NAMESAKES}`;
const EDGES = `SELECT from_name AS "from", to_name AS "to", relation, origin FROM v_system_edges
  WHERE workspace_id = $1 AND (from_id = ANY ($2) OR to_id = ANY ($2)) ORDER BY id LIMIT ${MAX_EDGES}`;

interface Row {
  id: string;
  kind: string;
  name: string;
  labels: object;
  technology: string | null;
  aliases: string[];
}

/** What this diagnosis and the workspace's model know of an entity. `workspaceId` is null for a snapshot, which may be of another system. */
export async function describeEntity(
  sql: Sql,
  workspaceId: string | null,
  analysis: Analysis | null,
  name: string,
): Promise<string[]> {
  const entities = workspaceId ? await sql.query<Row>(ENTITIES, [workspaceId, name]) : [];
  const stored = entities.length ? await sql.query<Edge>(EDGES, [workspaceId, entities.map(({ id }) => id)]) : [];
  const names = [name, ...entities.map((entity) => entity.name)];
  const found = analysis?.edges.filter(({ from, to }) => names.includes(from) || names.includes(to)) ?? [];
  return [
    ...entities.map(({ kind, name: called, technology, labels, aliases }) =>
      [
        `${called} is a ${kind}`,
        technology,
        ...Object.entries(labels).map(([label, value]) => `${label}=${value}`),
        aliases.length > 0 && `also called ${aliases.join(' or ')}`,
      ]
        .filter(Boolean)
        .join(', '),
    ),
    ...new Set([...found, ...stored].slice(0, MAX_EDGES).map(lineOf)),
  ];
}
