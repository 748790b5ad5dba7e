import { Injectable } from '@nestjs/common';
import { type AvailableTool, type Input, kindsWhere, type Output } from '@inquest/contracts';
import { redactDeep, scrubError } from '@inquest/redaction';
import { Handles, type CallContext } from '@inquest/rpc';
import { secretsIn, secretsInData, type Connection } from '../connections/connection';
import { ConnectionStore } from '../connections/connection-store';
import { serving } from '../connections/serves';
import { mcpKinds } from '../mcp/kinds';
import { withDeadline } from '../tool/deadline';
import { Toolbox } from './toolbox';

/**
 * Every plan waits for discovery, so a hung server gets less time than its connection's timeout. It is asked again for
 * the next plan.
 */
const DISCOVERY_DEADLINE_MS = 10_000;
const KINDS_WITH_HISTORY = kindsWhere(({ hasHistory }) => hasHistory);

@Injectable()
export class DiscoveryService {
  constructor(
    private readonly store: ConnectionStore,
    private readonly toolbox: Toolbox,
  ) {}

  @Handles('discoverTools')
  async discover(
    { scope, alertLabels, backtest }: Input<'discoverTools'>,
    { caller }: CallContext,
  ): Promise<Output<'discoverTools'>> {
    const failures: Output<'discoverTools'>['failures'] = [];
    const usable = await this.store.usable(caller, scope);
    const wanted = usable.filter(({ kind }) => !backtest || KINDS_WITH_HISTORY.includes(kind));
    const lists = serving(wanted, alertLabels).map((connection) =>
      this.toolsOf(connection).catch(async (cause: unknown) => {
        const error = scrubError(cause, secretsIn(connection.access));
        failures.push({ connectionId: connection.id, connectionName: connection.name, error });
        await this.store.noteHealth(connection, error);
        return [];
      }),
    );
    const tools = (await Promise.all(lists)).flat();
    return { tools, failures: failures.sort((a, b) => a.connectionId.localeCompare(b.connectionId)) };
  }

  private async toolsOf(connection: Connection): Promise<AvailableTool[]> {
    const secrets = secretsInData(connection.access);
    const tools = await withDeadline(DISCOVERY_DEADLINE_MS, () => this.toolbox.offered(connection));
    // Only MCP servers were contacted, so only their health is known.
    if (connection.kind in mcpKinds) await this.store.noteHealth(connection, null);
    return tools.map(({ name, description, inputSchema, access, stages }) => ({
      connectionId: connection.id,
      connectionName: connection.name,
      connectionKind: connection.kind,
      name,
      access,
      stages,
      ...redactDeep({ description, inputSchema: inputSchema() }, secrets),
    }));
  }
}
