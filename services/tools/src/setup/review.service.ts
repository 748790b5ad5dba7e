import { Injectable } from '@nestjs/common';
import { can, InquestError, type ConnectionTool, type Input, type Output } from '@inquest/contracts';
import { scrubError } from '@inquest/redaction';
import { Handles, type CallContext } from '@inquest/rpc';
import { mayEdit, secretsIn, type Connection } from '../connections/connection';
import { ConnectionStore } from '../connections/connection-store';
import type { OfferedTool } from '../tool/offered-tool';
import { Toolbox } from '../toolbox/toolbox';
import { describeTool, reviewed } from '../mcp/policies';
import { McpPool } from '../mcp/pool';
import type { Definition } from '../mcp/server';

const builtIn = ({ name, description, inputSchema, access }: OfferedTool): ConnectionTool => ({
  name,
  description,
  access,
  inputSchema: inputSchema(),
  review: 'built_in',
  readOnlyHint: true,
  digest: '',
  pinned: {},
  logSource: false,
});

function describeAll({ access }: Connection, definitions: Definition[]): Output<'listConnectionTools'> {
  const secrets = secretsIn(access);
  return { items: definitions.map((definition) => describeTool(definition, access.policies, secrets)) };
}

@Injectable()
export class ReviewService {
  constructor(
    private readonly store: ConnectionStore,
    private readonly toolbox: Toolbox,
    private readonly pool: McpPool,
  ) {}

  @Handles('listConnectionTools')
  async list({ id }: Input<'listConnectionTools'>, { caller }: CallContext): Promise<Output<'listConnectionTools'>> {
    const connection = await this.store.visible(caller, id);
    const editable = mayEdit(caller, connection);
    // Listing tools would start a stdio server that someone has disabled, so only an editor may do it.
    if (!connection.enabled && !editable) return { items: [] };
    if (connection.kind === 'mcp') return describeAll(connection, await this.definitionsOf(connection, editable));
    return { items: (await this.asking(connection, this.toolbox.offered(connection))).map(builtIn) };
  }

  @Handles('reviewConnectionTools')
  async review(
    { id, tools }: Input<'reviewConnectionTools'>,
    { caller }: CallContext,
  ): Promise<Output<'reviewConnectionTools'>> {
    const before = await this.store.editable(caller, id);
    if (before.kind !== 'mcp')
      throw new InquestError('INVALID_INPUT', `The tools of a ${before.kind} connection are built in.`);
    if (tools.some(({ access }) => access === 'write') && !can(caller, 'connections:manage'))
      throw new InquestError('FORBIDDEN', 'Allowing a write needs the permission connections:manage.');

    const definitions = await this.definitionsOf(before, true);
    const secrets = secretsIn(before.access);
    const policies = new Map(before.access.policies.map((policy) => [policy.name, policy]));
    for (const review of tools) {
      const definition = definitions.find(({ tool }) => tool.name === review.name);
      policies.set(review.name, reviewed(review, definition, policies.get(review.name), secrets));
    }
    const connection = { ...before, access: { ...before.access, policies: [...policies.values()] } };
    await this.store.save({ ...connection, healthError: null, healthSince: new Date() });
    return describeAll(connection, definitions);
  }

  private definitionsOf(connection: Connection, fresh: boolean): Promise<Definition[]> {
    return this.asking(connection, this.pool.serverOf(connection).definitions(fresh));
  }

  private asking<Result>(connection: Connection, answer: Promise<Result>): Promise<Result> {
    return answer.catch(async (cause: unknown) => {
      const error = scrubError(cause, secretsIn(connection.access));
      await this.store.noteHealth(connection, error);
      throw new InquestError('CONNECTION_FAILED', error);
    });
  }
}
