import { Injectable } from '@nestjs/common';
import { InquestError, type Input, type Output } from '@inquest/contracts';
import { Database, newestFirst, olderThan, toPage } from '@inquest/db';
import { Accounts, callsTools, Catalogue, Llm, streams, type Prompt } from '@inquest/llm';
import { Handles, type CallContext } from '@inquest/rpc';

/** The test offers a tool, so that an endpoint that refuses tools is found now and not during an incident. */
const TEST_PROMPT: Prompt = {
  messages: [{ role: 'user', content: 'This is a connection test. Answer with the word OK.' }],
  tools: [{ name: 'unused', description: 'Not needed for this test.', parameters: { type: 'object', properties: {} } }],
};

@Injectable()
export class ModelsService {
  constructor(
    private readonly db: Database,
    private readonly catalogue: Catalogue,
    private readonly accounts: Accounts,
    private readonly llm: Llm,
  ) {}

  @Handles('createModel')
  async create(input: Input<'createModel'>, { caller }: CallContext): Promise<Output<'createModel'>> {
    return this.catalogue.describe(await this.catalogue.add(caller, input));
  }

  @Handles('listModels')
  async list(
    { limit, cursor }: Input<'listModels'>,
    { caller: { workspaceId } }: CallContext,
  ): Promise<Output<'listModels'>> {
    const rows = await this.db.prisma.model.findMany({
      where: { workspaceId, ...olderThan(cursor) },
      ...newestFirst(limit),
    });
    return toPage(rows, limit, (row) => this.catalogue.describe(row));
  }

  @Handles('updateModel')
  async update(input: Input<'updateModel'>, { caller }: CallContext): Promise<Output<'updateModel'>> {
    return this.catalogue.describe(await this.catalogue.change(caller, input));
  }

  @Handles('deleteModel')
  async delete({ id }: Input<'deleteModel'>, { caller }: CallContext): Promise<Output<'deleteModel'>> {
    await this.catalogue.remove(caller, id);
    return {};
  }

  @Handles('testModel')
  async test({ id }: Input<'testModel'>, { caller }: CallContext): Promise<Output<'testModel'>> {
    const model = await this.catalogue.get(caller, id);
    const options = { scene: 'model_test', userId: caller.userId, timeoutMs: 60_000 } as const;
    const began = performance.now();
    const call =
      model.kind === 'chat'
        ? this.llm.test(model, TEST_PROMPT, options)
        : this.llm.embed(model, ['connection test'], options);
    const error = await call.then(
      () => null,
      (failure: unknown) => (failure instanceof InquestError ? failure.message : Promise.reject(failure)),
    );
    return {
      ok: !error,
      error,
      durationMs: Math.round(performance.now() - began),
      toolCalling: model.kind === 'chat' && !error ? callsTools(model) : null,
      streaming: model.kind === 'chat' && !error ? streams(model) : null,
      foundContextTokens: model.foundContextTokens,
    };
  }

  @Handles('getUsage')
  usage(input: Input<'getUsage'>, { caller }: CallContext): Promise<Output<'getUsage'>> {
    return this.accounts.summary(caller.workspaceId, input);
  }

  @Handles('listModelCalls')
  calls(input: Input<'listModelCalls'>, { caller }: CallContext): Promise<Output<'listModelCalls'>> {
    return this.accounts.calls(caller.workspaceId, input);
  }

  @Handles('setBudget')
  async setBudget(budget: Input<'setBudget'>, { caller }: CallContext): Promise<Output<'setBudget'>> {
    await this.accounts.setBudget(caller.workspaceId, budget);
    return budget;
  }
}
