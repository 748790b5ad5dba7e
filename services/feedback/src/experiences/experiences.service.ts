import { Injectable } from '@nestjs/common';
import {
  can,
  found,
  InquestError,
  type Caller,
  type Experience,
  type Input,
  type ListedExperience,
  type Output,
} from '@inquest/contracts';
import {
  Database,
  given,
  iso,
  newId,
  toPage,
  type AgentView,
  type Experience as ExperienceRow,
  type Transaction,
} from '@inquest/db';
import { estimateTokens, guidanceTokensOf, Llm } from '@inquest/llm';
import { Handles, type CallContext } from '@inquest/rpc';
import { checkedContent } from './content';

type Uses = Pick<ListedExperience, 'id' | 'feedback' | 'feedbackCount' | 'runCount'>;

const toExperience = ({ id, agentId, content, enabled, sortOrder, createdAt }: ExperienceRow): Experience => ({
  id,
  agentId,
  content,
  enabled,
  sortOrder,
  createdAt: iso(createdAt),
});

@Injectable()
export class ExperiencesService {
  constructor(
    private readonly db: Database,
    private readonly llm: Llm,
  ) {}

  @Handles('listExperiences')
  async list(
    { id, cursor, limit }: Input<'listExperiences'>,
    { caller }: CallContext,
  ): Promise<Output<'listExperiences'>> {
    const agent = await this.agentOf(caller, id);
    const [all, model] = await Promise.all([this.of(agent), this.llm.find(agent.workspaceId, 'chat', agent.modelId)]);
    const rows = all.slice(all.findIndex((row) => row.id === cursor) + 1);
    const uses = await this.usesOf(caller, rows.slice(0, limit));
    const enabled = all.filter((row) => row.enabled);
    const tokens = enabled.reduce((sum, { content }) => sum + estimateTokens(content), 0);
    return {
      ...toPage(rows, limit, (row) => ({
        ...toExperience(row),
        ...found(uses.get(row.id), 'experience'),
        conversionId: row.conversionId,
        tokens: estimateTokens(row.content),
      })),
      totals: { count: all.length, enabled: enabled.length, tokens, room: model && guidanceTokensOf(model) },
    };
  }

  @Handles('addExperience')
  async add(
    { id, content, sortOrder }: Input<'addExperience'>,
    { caller }: CallContext,
  ): Promise<Output<'addExperience'>> {
    const agent = await this.agentOf(caller, id);
    const [row] = await this.db.transaction((tx) =>
      this.write(tx, agent, [{ id: newId(), content: checkedContent(content), sortOrder }], null),
    );
    return toExperience(found(row, 'experience'));
  }

  @Handles('reorderExperiences')
  async reorder(
    { id, experienceIds }: Input<'reorderExperiences'>,
    { caller }: CallContext,
  ): Promise<Output<'reorderExperiences'>> {
    const agent = await this.agentOf(caller, id);
    await this.db.query(
      `WITH locked AS (SELECT id, sort_order FROM experiences WHERE workspace_id = $1 AND agent_id = $2 ORDER BY id FOR UPDATE),
            placed AS (SELECT id, row_number() OVER (ORDER BY array_position($3::text[], id), sort_order, id) AS place FROM locked)
       UPDATE experiences SET sort_order = place FROM placed WHERE experiences.id = placed.id`,
      [agent.workspaceId, agent.id, experienceIds],
    );
    return {};
  }

  @Handles('updateExperience')
  async update(
    { id, content, ...rest }: Input<'updateExperience'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'updateExperience'>> {
    const where = { workspaceId, id };
    await this.db.prisma.experience.updateMany({
      where,
      data: given({ ...rest, content: content === undefined ? undefined : checkedContent(content) }),
    });
    return toExperience(found(await this.db.prisma.experience.findFirst({ where }), 'experience'));
  }

  @Handles('deleteExperience')
  async delete(
    { id }: Input<'deleteExperience'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'deleteExperience'>> {
    const { count } = await this.db.prisma.experience.deleteMany({ where: { workspaceId, id } });
    return found(count ? {} : null, 'experience');
  }

  async agentOf({ workspaceId }: Caller, id: string): Promise<AgentView> {
    const agent = await this.db.prisma.agentView.findFirst({ where: { workspaceId, id } });
    if (!agent) throw new InquestError('AGENT_NOT_FOUND', 'There is no such agent. It may have been deleted.');
    return agent;
  }

  of({ workspaceId, id: agentId }: AgentView): Promise<ExperienceRow[]> {
    return this.db.prisma.experience.findMany({
      where: { workspaceId, agentId },
      orderBy: [{ sortOrder: 'asc' }, { id: 'asc' }],
    });
  }

  /** Stores new experiences. Those with no `sortOrder` go last. */
  async write(
    tx: Transaction,
    { workspaceId, id: agentId }: AgentView,
    drafts: { id: string; content: string; sortOrder?: number }[],
    conversionId: string | null,
  ): Promise<ExperienceRow[]> {
    const { _max: last } = await tx.prisma.experience.aggregate({
      where: { workspaceId, agentId },
      _max: { sortOrder: true },
    });
    const data = drafts.map((draft, index) => ({
      ...draft,
      sortOrder: draft.sortOrder ?? (last.sortOrder ?? 0) + index + 1,
      workspaceId,
      agentId,
      conversionId,
    }));
    return tx.prisma.experience.createManyAndReturn({ data });
  }

  private async usesOf(caller: Caller, rows: ExperienceRow[]): Promise<Map<string, Uses>> {
    const uses = await this.db.query<Uses>(
      `SELECT e.id, (SELECT count(*)::int FROM v_runs WHERE experience_ids @> ARRAY[e.id]) AS "runCount",
              (SELECT count(*)::int FROM feedback WHERE experience_id = e.conversion_id) AS "feedbackCount",
              (SELECT coalesce(json_agg(origin), '[]') FROM (
                 SELECT id, reason, comment, created_at AS "createdAt" FROM feedback WHERE $3 AND experience_id = e.conversion_id ORDER BY id LIMIT 10) origin) AS feedback
       FROM experiences e WHERE e.workspace_id = $1 AND e.id = ANY($2)`,
      [caller.workspaceId, rows.map(({ id }) => id), can(caller, 'feedback:read')],
    );
    return new Map(
      uses.map((use) => [
        use.id,
        { ...use, feedback: use.feedback.map((item) => ({ ...item, createdAt: iso(new Date(item.createdAt)) })) },
      ]),
    );
  }
}
