import { Injectable } from '@nestjs/common';
import type { SystemModel } from '@inquest/analysis';
import { edge, type Input, type Output } from '@inquest/contracts';
import { Database, iso, newestFirst, olderThan, toJson, toPage } from '@inquest/db';
import { Every, RETENTION_PAUSE_MS } from '@inquest/jobs';
import { type CallContext, Handles } from '@inquest/rpc';
import { Declarations } from './declarations.service';
import { rowsOf } from './rows';

type ListedEntity = Output<'listSystemEntities'>['items'][number];
type ListedEdge = Output<'listSystemEdges'>['items'][number];

const STRONGEST_FIRST = edge.shape.origin.unwrap().options;
const MANY_ROWS = 200;
const FORGET_AFTER_MS = 90 * 86_400_000;

// A conflict locks its row even if it then changes nothing, so unchanged rows are left out before the insert. The order
// by id keeps two diagnoses from deadlocking.

const REMEMBER_ENTITIES = `
  INSERT INTO system_entities AS kept (workspace_id, id, kind, name, labels, technology, layer, aliases, seen_at)
  SELECT $1, seen.id, seen.kind, seen.name, seen.labels, seen.technology, seen.layer, seen.aliases, $3::timestamptz
  FROM json_to_recordset($2) AS seen (id text, kind text, name text, labels jsonb, technology text, layer text, aliases text[])
  LEFT JOIN system_entities old ON old.workspace_id = $1 AND old.id = seen.id
  WHERE old.id IS NULL OR old.seen_at < $3::timestamptz - interval '1 hour' OR (old.seen_at <= $3::timestamptz AND
    (old.labels, old.technology, old.layer, old.aliases) IS DISTINCT FROM (seen.labels, seen.technology, seen.layer, seen.aliases))
  ORDER BY seen.id
  ON CONFLICT (workspace_id, id) DO UPDATE SET labels = excluded.labels, technology = excluded.technology,
    layer = excluded.layer, aliases = excluded.aliases, seen_at = excluded.seen_at
  WHERE kept.seen_at <= excluded.seen_at
  RETURNING id`;

const REMEMBER_EDGES = `
  INSERT INTO system_edges AS kept (workspace_id, id, from_id, to_id, relation, origin, seen_at)
  SELECT $1, seen.id, seen."fromId", seen."toId", seen.relation, seen.origin, $3::timestamptz
  FROM json_to_recordset($2) AS seen (id text, "fromId" text, "toId" text, relation text, origin text)
  LEFT JOIN system_edges old ON old.workspace_id = $1 AND old.id = seen.id
  WHERE old.origin IS NULL OR old.seen_at < $3::timestamptz - interval '1 hour'
    OR array_position($4::text[], seen.origin) < array_position($4::text[], old.origin)
  ORDER BY seen.id
  ON CONFLICT (workspace_id, id) DO UPDATE SET origin = excluded.origin, seen_at = greatest(kept.seen_at, excluded.seen_at)`;

/** Keeps each workspace's model of its system: all that its refreshes and shared diagnoses found in the last 90 days. */
@Injectable()
export class SystemModels {
  constructor(
    private readonly db: Database,
    private readonly declarations: Declarations,
  ) {}

  /**
   * `until` is the end of the data that was read, so that a diagnosis of the past is not taken for the present state.
   */
  async remember(workspaceId: string, model: SystemModel, until: string): Promise<void> {
    const { entities, edges } = rowsOf(model);
    const seenAt = new Date(Math.min(Date.parse(until), Date.now())).toISOString();
    const written = await this.db.query(REMEMBER_ENTITIES, [workspaceId, toJson(entities), seenAt]);
    if (written.length > 0) await this.declarations.match(workspaceId);
    if (edges.length > 0) await this.db.query(REMEMBER_EDGES, [workspaceId, toJson(edges), seenAt, STRONGEST_FIRST]);
    // Without fresh statistics on a large workspace's rows, Postgres joins each of its entities with every other.
    if (written.length > MANY_ROWS) await this.db.query('ANALYZE (SKIP_LOCKED) system_entities, system_edges');
  }

  /** The views have already hidden these rows. */
  @Every(RETENTION_PAUSE_MS)
  async forget(): Promise<void> {
    const where = { seenAt: { lt: new Date(Date.now() - FORGET_AFTER_MS) } };
    await this.db.acrossWorkspaces.systemEdge.deleteMany({ where });
    await this.db.acrossWorkspaces.systemEntity.deleteMany({ where });
  }

  @Handles('listSystemEntities')
  async entities(
    { limit, cursor }: Input<'listSystemEntities'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'listSystemEntities'>> {
    const rows = await this.db.prisma.systemEntityView.findMany({
      where: { workspaceId, ...olderThan(cursor) },
      omit: { workspaceId: true },
      ...newestFirst(limit),
    });
    return toPage(rows, limit, (row) => ({ ...row, seenAt: iso(row.seenAt) }) as ListedEntity);
  }

  @Handles('listSystemEdges')
  async edges(
    { limit, cursor }: Input<'listSystemEdges'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'listSystemEdges'>> {
    const rows = await this.db.prisma.systemEdgeView.findMany({
      where: { workspaceId, ...olderThan(cursor) },
      omit: { workspaceId: true },
      ...newestFirst(limit),
    });
    return toPage(rows, limit, (row) => ({ ...row, seenAt: iso(row.seenAt) }) as ListedEdge);
  }
}
