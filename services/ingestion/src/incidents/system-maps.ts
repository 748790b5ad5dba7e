import { Injectable } from '@nestjs/common';
import { Database, type Sql } from '@inquest/db';
import { SystemMap, type KnownEdge, type KnownEntity } from '@inquest/grouping';
import { Log } from '@inquest/runtime';

const ENTITIES = 'SELECT id, kind, name, labels, aliases FROM v_system_entities WHERE workspace_id = $1';
const EDGES =
  'SELECT from_id AS "fromId", to_id AS "toId", relation, origin FROM v_system_edges WHERE workspace_id = $1';
/** Up to this many entities and edges, reading them for each batch of alerts takes a millisecond or two. */
const SMALL = 500;
const KEPT_MS = 30_000;

export async function readSystemMap(sql: Sql, workspaceId: string): Promise<SystemMap> {
  const entities = await sql.query<KnownEntity>(ENTITIES, [workspaceId]);
  const edges = entities.length ? await sql.query<KnownEdge>(EDGES, [workspaceId]) : [];
  return new SystemMap(entities, edges);
}

/**
 * Provides the model of each workspace's system. A large model is cached and refreshed in the background, so that
 * intake does not wait for it.
 */
@Injectable()
export class SystemMaps {
  private readonly large = new Map<string, { system: SystemMap; readAt: number }>();

  constructor(
    private readonly db: Database,
    private readonly log: Log,
  ) {}

  async of(sql: Sql, workspaceId: string): Promise<SystemMap> {
    const kept = this.large.get(workspaceId);
    if (!kept) return this.read(sql, workspaceId);
    if (Date.now() - kept.readAt > KEPT_MS) {
      kept.readAt = Date.now();
      this.read(this.db, workspaceId).catch((err: unknown) =>
        this.log.warn({ err }, 'Cannot read the model of the system'),
      );
    }
    return kept.system;
  }

  private async read(sql: Sql, workspaceId: string): Promise<SystemMap> {
    const system = await readSystemMap(sql, workspaceId);
    if (system.size > SMALL) this.large.set(workspaceId, { system, readAt: Date.now() });
    else this.large.delete(workspaceId);
    return system;
  }
}
