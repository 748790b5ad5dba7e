import { Injectable } from '@nestjs/common';
import { blindSpot, inOrderOfHarm, relationOf } from '@inquest/analysis';
import { can, found } from '@inquest/contracts';
import type { BlindSpot, Caller, Change, Input, Output, SystemEntity, SystemRefresh } from '@inquest/contracts';
import { Database, iso, type SystemEntityView } from '@inquest/db';
import { type CallContext, Handles, Rpc } from '@inquest/rpc';
import { Config } from '@inquest/runtime';
import { Declarations } from '../system/declarations.service';
import { OUT_OF_DATE } from '../system/survey-state';
import { blindSpotsOf, type EntityDetails, latestChanges, RECENT_MS } from './entity-details';

type Details = Output<'getSystemEntity'>;
type MapEdge = Output<'getSystemMap'>['edges'][number];

const MAX_ENTITIES = 5000;
const MAX_EDGES = 20_000;

const ASSUMED = `
  SELECT detail.key AS "fromId", edge."toId", edge.origin
  FROM system_surveys, json_each(details) detail, json_to_recordset(detail.value->'assumed') AS edge ("toId" text, origin text)
  WHERE workspace_id = $1`;

/** An analysis is large, so it is read only if the headline names the entity. */
const INCIDENTS = `
  SELECT * FROM (
    SELECT incident.id, incident.title, incident.status, incident.started_at AS "startedAt",
      ARRAY[incident.service, incident.labels->>'job', incident.labels->>'instance', incident.labels->>'node'] AS names,
      CASE WHEN diagnostic.verdict = 'root_cause' AND strpos(diagnostic.headline, $2) > 0
        THEN diagnostic.analysis->'suspects'->0->>'name' = $2 ELSE false END AS blamed
    FROM (
      SELECT * FROM v_incidents WHERE workspace_id = $1 AND merged_into_id IS NULL ORDER BY id DESC LIMIT 1000
    ) incident
    LEFT JOIN diagnostics diagnostic ON diagnostic.id = incident.diagnostic_id AND diagnostic.shared AND diagnostic.deleted_at IS NULL
    WHERE coalesce(incident.labels->>'namespace' = $4, true) AND coalesce(incident.labels->>'cluster' = $5, true)
  ) recent
  WHERE blamed OR names && $3 ORDER BY id DESC LIMIT 10`;

const present = ({ workspaceId: _workspaceId, seenAt, ...row }: SystemEntityView): SystemEntity =>
  ({ ...row, seenAt: iso(seenAt) }) as SystemEntity;

/** Answers for the system page. */
@Injectable()
export class SystemMapService {
  constructor(
    private readonly db: Database,
    private readonly rpc: Rpc,
    private readonly config: Config,
    private readonly declarations: Declarations,
  ) {}

  @Handles('getSystemMap')
  async map(_input: Input<'getSystemMap'>, { caller: { workspaceId } }: CallContext): Promise<Output<'getSystemMap'>> {
    const { prisma } = this.db;
    // The state of the refresh is read first, so that one which ends meanwhile is not reported as part of this answer.
    const refresh = await this.refreshOf(workspaceId);
    const [rows, known, assumed, effects] = await Promise.all([
      prisma.systemEntityView.findMany({ where: { workspaceId }, orderBy: { seenAt: 'desc' }, take: MAX_ENTITIES }),
      prisma.systemEdgeView.findMany({
        where: { workspaceId },
        select: { fromId: true, toId: true, relation: true, origin: true },
        orderBy: { seenAt: 'desc' },
        take: MAX_EDGES,
      }),
      this.db.query<Omit<MapEdge, 'relation'>>(ASSUMED, [workspaceId]),
      prisma.systemEffect.findMany({ where: { workspaceId, kind: { in: ['no_edge', 'never_cause'] } } }),
    ]);
    const marked = new Set(effects.filter(({ kind }) => kind === 'never_cause').map(({ entityId }) => entityId));
    const entities = new Map(rows.map((row) => [row.id, { ...present(row), neverCause: marked.has(row.id) }]));
    const settled = new Set([
      ...known.map(({ fromId, toId }) => fromId + toId),
      ...effects.map(({ entityId, otherId }) => entityId + otherId),
    ]);
    const guesses = assumed.flatMap(({ fromId, toId, origin }): MapEdge[] => {
      const from = entities.get(fromId);
      const to = entities.get(toId);
      if (!from || !to || settled.has(fromId + toId)) return [];
      return [{ fromId, toId, relation: relationOf(from, to), origin }];
    });
    const edges = (known as MapEdge[]).filter(({ fromId, toId }) => entities.has(fromId) && entities.has(toId));
    return { ...refresh, entities: [...entities.values()], edges: [...edges, ...guesses] };
  }

  @Handles('listBlindSpots')
  async blindSpots(
    _input: Input<'listBlindSpots'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'listBlindSpots'>> {
    const refresh = await this.refreshOf(workspaceId);
    const [stored, unmatched] = await Promise.all([
      this.spotsOf(workspaceId),
      this.declarations.unmatched(workspaceId),
    ]);
    const blindSpots = unmatched.map(({ entity }) => blindSpot('unmatched_declaration', entity.name));
    return { ...refresh, items: inOrderOfHarm([...stored, ...blindSpotsOf({ blindSpots })]), nextCursor: null };
  }

  @Handles('getSystemEntity')
  async entity({ id }: Input<'getSystemEntity'>, { caller }: CallContext): Promise<Details> {
    const { workspaceId } = caller;
    const row = await this.db.prisma.systemEntityView.findFirst({ where: { workspaceId, id } });
    const entity = present(found(row, 'entity'));
    const [[survey], spots, declarations, incidents, runbooks] = await Promise.all([
      this.db.query<{ details: EntityDetails | null }>(
        'SELECT details->$2 AS details FROM system_surveys WHERE workspace_id = $1',
        [workspaceId, id],
      ),
      this.spotsOf(workspaceId),
      this.declarations.about(workspaceId, id),
      this.incidentsOf(entity, caller),
      this.runbooksOf(entity, caller),
    ]);
    const { reads = [], moreAssumed = 0, changes = [] } = survey?.details ?? {};
    const otherNames = declarations.flatMap((one) => (one.kind === 'alias' ? [one.entity.name] : []));
    const recorded = await Promise.all([entity.name, ...otherNames].map((name) => this.changesOf(name, caller)));
    return {
      ...entity,
      reads,
      moreAssumed,
      changes: can(caller, 'alerts:read') ? latestChanges([...recorded.flat(), ...changes], Date.now()) : null,
      incidents,
      runbooks,
      declarations,
      blindSpots: inOrderOfHarm(spots.filter(({ entityId }) => entityId === id)),
    };
  }

  private async refreshOf(workspaceId: string): Promise<SystemRefresh> {
    const isScheduled = this.config.env.INQUEST_SYSTEM_REFRESH_MINUTES > 0;
    const [state] = await this.db.query<{ refreshedAt: Date | null; refreshing: boolean; error: string | null }>(
      `SELECT refreshed_at AS "refreshedAt", error,
         coalesce(running, false) OR ($2 AND EXISTS (SELECT FROM (${OUT_OF_DATE}) due WHERE workspace_id = $1)) AS refreshing
       FROM (SELECT $1::text AS workspace_id) asked LEFT JOIN system_surveys USING (workspace_id)`,
      [workspaceId, isScheduled],
    );
    const { refreshedAt = null, refreshing = false, error = null } = state ?? {};
    return { refreshedAt: iso(refreshedAt), refreshing, refreshError: error };
  }

  private async spotsOf(workspaceId: string): Promise<BlindSpot[]> {
    const row = await this.db.prisma.systemSurvey.findFirst({ where: { workspaceId }, select: { blindSpots: true } });
    return (row?.blindSpots ?? []) as BlindSpot[];
  }

  private async changesOf(service: string, caller: Caller): Promise<Change[]> {
    if (!can(caller, 'alerts:read') || service.length > 200) return [];
    const from = new Date(Date.now() - RECENT_MS).toISOString();
    const { items } = await this.rpc.call('listChanges', { service, from, limit: 10 }, caller);
    return items.map(({ id: _id, ...change }) => change);
  }

  private async incidentsOf({ name, aliases, labels }: SystemEntity, caller: Caller): Promise<Details['incidents']> {
    if (!can(caller, 'alerts:read')) return null;
    const names = [name, ...aliases];
    const rows = await this.db.query<{ id: string; title: string; status: string; startedAt: Date; blamed: boolean }>(
      INCIDENTS,
      [caller.workspaceId, name, names, labels.namespace ?? null, labels.cluster ?? null],
    );
    return rows.map(({ id, title, status, startedAt, blamed }) => ({
      id,
      title,
      status,
      startedAt: iso(startedAt),
      blamed,
    }));
  }

  private async runbooksOf({ name, technology }: SystemEntity, caller: Caller): Promise<Details['runbooks']> {
    if (!can(caller, 'knowledge:read')) return null;
    const query = [name, technology].filter(Boolean).join(' ');
    const { items } = await this.rpc.call('searchKnowledge', { query, topK: 5, types: ['runbook'] }, caller);
    return items.map(({ documentId, knowledgeBaseId, documentName }) => ({
      documentId,
      knowledgeBaseId,
      documentName,
    }));
  }
}
