import { Injectable } from '@nestjs/common';
import type { Subject } from '@inquest/contracts';
import { Egress, kindsOf } from '@inquest/egress';
import type { Connection } from '../connections/connection';
import type { ConnectionContext, Connector, TcpServer, ToolResult } from '../tool/connector';
import { backtestGate } from '../limits/backtest-gate';
import { Limits } from '../limits/limits';
import { type Reads, SharedReads } from '../limits/shared-reads';
import { McpPool } from '../mcp/pool';
import { loadKind } from './kinds';
import { CALL_DEADLINE_MS, withDeadline } from '../tool/deadline';
import { offer, type OfferedTool } from '../tool/offered-tool';

/** Gives each connection's tools, wired to its credentials and limits. */
@Injectable()
export class Toolbox {
  private readonly sharedReads = new SharedReads();

  constructor(
    private readonly egress: Egress,
    private readonly limits: Limits,
    private readonly pool: McpPool,
  ) {}

  /** Lists the enabled tools. With `fresh`, an MCP server is asked again instead of the cache. */
  async offered(connection: Connection, fresh = false): Promise<OfferedTool[]> {
    const kind = await loadKind(reachable(connection).kind);
    if (kind.mcp) {
      const server = this.pool.serverOf(connection);
      return kind.proxy.offered(connection, await server.definitions(fresh), server);
    }
    return Object.entries(kind.connector.tools).map(([name, tool]) =>
      offer(name, tool, (args, subject, signal) => {
        const reads = this.readsOf(connection, subject, signal);
        const run = async (): Promise<ToolResult> =>
          tool.run(args, {
            ...(await this.contextOf(connection, kind.connector, signal, subject.backtest)),
            subject,
            reads,
          });
        // A backtest runs slowly on purpose, so it must not hold the slots that live diagnoses need.
        return kind.connector.readsMuch && !subject.backtest ? this.limits.takeTurn(connection, signal, run) : run();
      }),
    );
  }

  test(connection: Connection): Promise<string> {
    return withDeadline(CALL_DEADLINE_MS, async (signal) => {
      const kind = await loadKind(reachable(connection).kind);
      if (!kind.mcp) return kind.connector.test(await this.contextOf(connection, kind.connector, signal));
      const server = this.pool.serverOf(connection);
      return kind.proxy.test(connection, await server.definitions(true), server, signal);
    });
  }

  /**
   * Sharing by connection is safe: it has one workspace and one set of credentials, and only permitted callers get this
   * far.
   */
  private readsOf({ id, revision }: Connection, { askedAt, to }: Subject, signal: AbortSignal): Reads {
    const notBefore = askedAt ? Math.max(Date.parse(askedAt), Date.parse(to)) : Date.now();
    return this.sharedReads.of(`${id}/${revision}`, notBefore, signal);
  }

  async contextOf(
    connection: Connection,
    connector: Connector,
    signal: AbortSignal,
    backtest = false,
  ): Promise<ConnectionContext<unknown>> {
    const { privileged, endpoint: saved } = connection.access;
    if (!saved) throw new Error(connection.healthError ?? 'The connection has no address.');
    const url = new URL(saved.url);
    const settings = connector.settings.parse(connection.settings);
    const own = privileged && !kindsOf(saved.credentials).length && (await connector.hostCredentials?.(url));
    const { credentials, ca } = own || saved;
    const headers = { ...connector.headers?.(settings), ...credentials?.headers };
    const gate = this.limits.gate(connection, signal, connector.slowAfterMs);
    const http = this.egress.http({ url: saved.url, credentials: { ...credentials, headers }, ca, privileged }).within({
      gate: backtest ? backtestGate(this.limits, gate, connection.limits, url, signal) : gate,
      timeoutMs: connection.limits.timeoutSeconds * 1000,
      signal,
      retries: 2,
    });
    const server: TcpServer = {
      name: connection.name,
      key: `${connection.id}/${connection.revision}`,
      endpoint: saved,
      socket: ({ host, port }) => this.egress.tcpSocket({ host, port, privileged }),
      alone: (address, work) =>
        this.limits.gate({ id: `tcp:${address}`, limits: { ...connection.limits, concurrency: 1 } }, signal)(work),
    };
    return {
      settings,
      server,
      http,
      signal,
      hasUiUrl: connection.uiUrl !== null,
      uiUrl: (connection.uiUrl ?? url.origin + url.pathname).replace(/\/+$/, ''),
    };
  }
}

function reachable(connection: Connection): Connection {
  if (connection.access.endpoint ?? connection.access.program) return connection;
  throw new Error(connection.healthError ?? 'The connection has no address.');
}
