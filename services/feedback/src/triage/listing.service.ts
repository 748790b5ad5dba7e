import { Injectable } from '@nestjs/common';
import { feedbackReason, InquestError, type Feedback, type Input, type Output } from '@inquest/contracts';
import { Database, iso, toPage } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';

type Row = Omit<Feedback, 'createdAt' | 'handledAt'> & { createdAt: Date; handledAt: Date | null };
type Summary = Output<'getFeedbackSummary'>;

/**
 * The counts say which groups match the filters, and one index gives the newest rows of each group. So whatever the
 * filters and however many rows there are, the query reads at most one page for each group.
 */
const LIST = `
  WITH page AS (
    SELECT newest.* FROM feedback_counts g CROSS JOIN LATERAL (
      SELECT f.id, f.created_at FROM feedback f
      WHERE (f.workspace_id, f.status, f.agent_id, f.reason, f.source) = (g.workspace_id, g.status, g.agent_id, g.reason, g.source)
        AND f.created_at BETWEEN $6 AND $7 AND (f.created_at < $7 OR $8::text IS NULL OR f.id < $8)
      ORDER BY f.created_at DESC, f.id DESC LIMIT $9) newest
    WHERE g.workspace_id = $1 AND g.count > 0 AND g.status = coalesce($2, g.status) AND g.agent_id = coalesce($3, g.agent_id)
      AND g.reason = coalesce($4, g.reason) AND g.source = coalesce($5, g.source)
    ORDER BY created_at DESC, id DESC LIMIT $9)
  SELECT f.id, f.message_id AS "messageId", f.diagnostic_id AS "diagnosticId", f.reason, f.comment, f.source, f.agent_id AS "agentId",
         f.status, f.handled_at AS "handledAt", f.experience_id AS "experienceId", f.created_at AS "createdAt",
         (SELECT left(asked.content, 200) FROM v_messages reply JOIN v_messages asked USING (diagnostic_id, run_id)
          WHERE reply.id = f.message_id AND asked.role = 'user' LIMIT 1) AS question,
         (SELECT name FROM v_users WHERE id = f.user_id) AS "userName",
         (SELECT name FROM v_users WHERE id = f.handled_by_id) AS "handledByName",
         (SELECT name FROM v_agents WHERE id = f.agent_id) AS "agentName",
         (SELECT agent_id FROM experiences WHERE conversion_id = f.experience_id LIMIT 1) AS "experienceAgentId",
         (SELECT coalesce(sum(count), 0)::int FROM feedback_counts c
          WHERE (c.workspace_id, c.status, c.agent_id, c.reason) = (f.workspace_id, 'PENDING', f.agent_id, f.reason)) AS "sameGroupCount"
  FROM page JOIN feedback f USING (id) ORDER BY f.created_at DESC, f.id DESC`;

function readCursor(cursor: string): { time: Date; id: string } {
  const [, time, id] = /^(\d{1,14})_(.+)$/.exec(cursor) ?? [];
  if (!id) throw new InquestError('INVALID_INPUT', 'cursor: is not one that this list gave');
  return { time: new Date(Number(time)), id };
}

@Injectable()
export class ListingService {
  constructor(private readonly db: Database) {}

  @Handles('listFeedback')
  async list(
    { status, agentId, reason, source, from, to, cursor, limit }: Input<'listFeedback'>,
    { caller }: CallContext,
  ): Promise<Output<'listFeedback'>> {
    const after = cursor ? readCursor(cursor) : undefined;
    const range = [from ? new Date(from) : '-infinity', after?.time ?? (to ? new Date(to) : 'infinity')];
    const rows = await this.db.query<Row>(LIST, [
      caller.workspaceId,
      status,
      agentId,
      reason,
      source,
      ...range,
      after?.id,
      limit + 1,
    ]);
    return toPage(
      rows,
      limit,
      (row) => ({ ...row, createdAt: iso(row.createdAt), handledAt: iso(row.handledAt) }),
      ({ createdAt, id }) => `${createdAt.getTime()}_${id}`,
    );
  }

  @Handles('getFeedbackSummary')
  async summary(_input: Input<'getFeedbackSummary'>, { caller }: CallContext): Promise<Summary> {
    const groups = await this.db.query<Summary['pendingMatrix'][number] & { total: number }>(
      `SELECT agent_id AS "agentId", (SELECT name FROM v_agents WHERE id = agent_id) AS "agentName", reason, sum(count)::int AS total,
              coalesce(sum(count) FILTER (WHERE status = 'PENDING'), 0)::int AS count
       FROM feedback_counts WHERE workspace_id = $1 GROUP BY agent_id, reason ORDER BY 2, 1, 3`,
      [caller.workspaceId],
    );
    const sum = (field: 'total' | 'count', rows = groups): number => rows.reduce((total, row) => total + row[field], 0);
    const byReason = feedbackReason.options.map((reason) => [
      reason,
      sum(
        'total',
        groups.filter((group) => group.reason === reason),
      ),
    ]);
    return {
      total: sum('total'),
      byReason: Object.fromEntries(byReason) as Summary['byReason'],
      pendingCount: sum('count'),
      pendingMatrix: groups.flatMap(({ total: _total, ...cell }) => (cell.count ? [cell] : [])),
    };
  }
}
