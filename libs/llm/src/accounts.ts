import { Injectable } from '@nestjs/common';
import type { Input, ModelCall, Output } from '@inquest/contracts';
import { Database, given, iso, newestFirst, olderThan, toPage } from '@inquest/db';
import { spentThisMonth } from './usage-log';

type Summary = Output<'getUsage'>;
type Group = Summary['byDay'][number] & { grouping: 'total' | 'day' | 'scene' | 'model' | 'agent' | 'user' };

const DEFAULT_DAYS = 30;

/** Reads back what the usage log wrote. */
@Injectable()
export class Accounts {
  constructor(private readonly db: Database) {}

  async summary(workspaceId: string, { from, to = new Date().toISOString() }: Input<'getUsage'>): Promise<Summary> {
    const since = from ? new Date(from) : new Date(Date.parse(to) - DEFAULT_DAYS * 86_400_000);
    const [groups, budget, spent] = await Promise.all([
      this.db.query<Group>(
        `WITH sums AS (
           SELECT CASE 0 WHEN grouping(day) THEN 'day' WHEN grouping(scene) THEN 'scene' WHEN grouping(model_id) THEN 'model'
                         WHEN grouping(agent_id) THEN 'agent' WHEN grouping(user_id) THEN 'user' ELSE 'total' END AS grouping,
                  coalesce(day::text, scene, model_id, agent_id, user_id) AS key, max(model_name) AS model_name,
                  count(*)::int AS calls, count(*) FILTER (WHERE status = 'failed')::int AS failed, coalesce(sum(cost), 0) AS cost,
                  coalesce(sum(input_tokens), 0)::float8 AS "inputTokens", coalesce(sum(output_tokens), 0)::float8 AS "outputTokens"
           FROM (SELECT *, created_at::date AS day FROM model_usage WHERE workspace_id = $1 AND created_at BETWEEN $2 AND $3) calls
           GROUP BY GROUPING SETS ((), (day), (scene), (model_id), (agent_id), (user_id)))
         SELECT grouping, key, calls, failed, cost, "inputTokens", "outputTokens",
                CASE grouping WHEN 'model' THEN model_name WHEN 'agent' THEN (SELECT name FROM v_agents WHERE id = key)
                              WHEN 'user' THEN (SELECT name FROM v_users WHERE id = key) END AS name
         FROM sums ORDER BY key`,
        [workspaceId, since, new Date(to)],
      ),
      this.db.prisma.budget.findFirst({ where: { workspaceId }, omit: { workspaceId: true } }),
      spentThisMonth(this.db, workspaceId),
    ]);
    const by = (wanted: Group['grouping']): Summary['byDay'] =>
      groups.flatMap(({ grouping, ...group }) => (grouping === wanted ? [group] : []));
    const [totals] = by('total');
    if (!totals) throw new Error('The grouping sets gave no row of totals.');
    const { key: _key, name: _name, ...total } = totals;
    return {
      total,
      byDay: by('day'),
      byScene: by('scene'),
      byModel: by('model'),
      byAgent: by('agent'),
      byUser: by('user'),
      budget: budget ?? { cost: null, tokens: null },
      spentThisMonth: spent,
    };
  }

  async calls(
    workspaceId: string,
    { limit, cursor, ...filters }: Input<'listModelCalls'>,
  ): Promise<Output<'listModelCalls'>> {
    const rows = await this.db.prisma.modelUsage.findMany({
      where: { workspaceId, ...given(filters), ...olderThan(cursor) },
      omit: { workspaceId: true },
      ...newestFirst(limit),
    });
    return toPage(rows, limit, (row) => ({ ...row, createdAt: iso(row.createdAt) }) as ModelCall);
  }

  async setBudget(workspaceId: string, budget: Input<'setBudget'>): Promise<void> {
    const where = { workspaceId };
    if (budget.cost === null && budget.tokens === null) await this.db.prisma.budget.deleteMany({ where });
    else await this.db.prisma.budget.upsert({ where, create: { ...where, ...budget }, update: budget });
  }
}
