import { InquestError, type Scene, type Usage } from '@inquest/contracts';
import { newId, takeTurn, type Database, type Model, type Sql } from '@inquest/db';
import type { Log } from '@inquest/runtime';

/** Whom and what a call is for. */
export interface Purpose {
  scene: Scene;
  userId?: string | null;
  agentId?: string | null;
  diagnosticId?: string | null;
}

export interface Tokens {
  inputTokens: number;
  outputTokens: number;
  estimated: boolean;
}

export type Settle = (tokens: Tokens, error?: string) => Promise<Usage>;

const costOf = (model: Model, { inputTokens, outputTokens }: Tokens): number =>
  (inputTokens * model.inputPrice + outputTokens * model.outputPrice) / 1e6;

export async function spentThisMonth(sql: Sql, workspaceId: string): Promise<{ cost: number; tokens: number }> {
  const [spent] = await sql.query<{ cost: number; tokens: number }>(
    `SELECT coalesce(sum(cost), 0)::float8 AS cost, coalesce(sum(tokens), 0)::float8 AS tokens
     FROM model_spending WHERE workspace_id = $1 AND month = date_trunc('month', now())::date`,
    [workspaceId],
  );
  return spent ?? { cost: 0, tokens: 0 };
}

function requireRoom(spent: number, wanted: number, limit: number | null, unit: string): void {
  if (limit === null || spent + wanted <= limit) return;
  const show = (amount: number): string => amount.toLocaleString('en-US', { maximumFractionDigits: 4 });
  throw new InquestError(
    'BUDGET_SPENT',
    `This month's model budget is spent, or too nearly so: ${show(spent)} of ${show(limit)}${unit} are used or set aside, and this call would set aside ${show(wanted)} more.`,
  );
}

/** Records calls and holds them to the budget. */
export class UsageLog {
  constructor(
    private readonly db: Database,
    private readonly log: Log,
  ) {}

  /** Sets aside the most that a call could use, so that calls made together cannot overspend between them. */
  async open(
    model: Model,
    { scene, userId = null, agentId = null, diagnosticId = null }: Purpose,
    most: Tokens,
  ): Promise<Settle> {
    const { workspaceId } = model;
    const row = {
      id: newId(),
      workspaceId,
      scene,
      userId,
      agentId,
      diagnosticId,
      modelId: model.id,
      modelName: model.name,
    };
    const budget = await this.db.prisma.budget.findFirst({ where: { workspaceId } });
    if (budget) {
      await this.db.transaction(async (tx) => {
        await takeTurn(tx, 'budget', workspaceId);
        const spent = await spentThisMonth(tx, workspaceId);
        const cost = costOf(model, most);
        requireRoom(spent.cost, cost, budget.cost, '');
        requireRoom(spent.tokens, most.inputTokens + most.outputTokens, budget.tokens, ' tokens');
        await tx.prisma.modelUsage.createMany({ data: { ...row, ...most, cost, status: 'started', durationMs: 0 } });
      });
    }
    const began = performance.now();
    return async (tokens, error) => {
      const outcome = {
        ...tokens,
        cost: costOf(model, tokens),
        status: error ? 'failed' : 'ok',
        error: error ?? null,
        durationMs: Math.round(performance.now() - began),
      };
      await this.db.prisma.modelUsage
        .upsert({ where: { workspaceId, id: row.id }, create: { ...row, ...outcome }, update: outcome })
        .catch((err: unknown) => this.log.error({ err, ...row, ...outcome }, 'Cannot record a model call'));
      return { inputTokens: tokens.inputTokens, outputTokens: tokens.outputTokens, cost: outcome.cost };
    };
  }
}
