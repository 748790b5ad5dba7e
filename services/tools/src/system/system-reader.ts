import { Injectable } from '@nestjs/common';
import type { Input, Output, Subject, SystemReading } from '@inquest/contracts';
import { scrubError } from '@inquest/redaction';
import { Handles, type CallContext } from '@inquest/rpc';
import { toEnding } from '../calls/outcome';
import { secretsIn, secretsInData, type Connection } from '../connections/connection';
import { ConnectionStore } from '../connections/connection-store';
import type { ToolResult } from '../tool/connector';
import { CALL_DEADLINE_MS, withDeadline } from '../tool/deadline';
import { Toolbox } from '../toolbox/toolbox';

/** This tool is skipped, because it has nothing to read without an alert. */
const OF_AN_ALERT = 'explain_alert';

/** Runs the tools that open a diagnosis, in order to refresh the model of the system. */
@Injectable()
export class SystemReader {
  constructor(
    private readonly store: ConnectionStore,
    private readonly toolbox: Toolbox,
  ) {}

  @Handles('readSystem')
  async read({ kinds, subject }: Input<'readSystem'>, { caller }: CallContext): Promise<Output<'readSystem'>> {
    const connections = await this.store.usable(caller, { personal: false, allowedIds: null });
    const readings = connections.filter(({ kind }) => kinds.includes(kind)).map((one) => this.readingsOf(one, subject));
    return { readings: (await Promise.all(readings)).flat() };
  }

  private async readingsOf(connection: Connection, subject: Subject): Promise<SystemReading[]> {
    const secrets = secretsIn(connection.access);
    const results = await withDeadline(CALL_DEADLINE_MS, async (signal) => {
      const tools = await this.toolbox.offered(connection);
      const opening = tools.filter(({ name, stages }) => stages.includes('opening') && name !== OF_AN_ALERT);
      return Promise.all(opening.map((tool) => tool.prepare({}).run(subject, signal)));
    }).catch((cause: unknown): ToolResult[] => [
      { status: 'failed', error: scrubError(cause, secrets), retryable: false },
    ]);
    const readings = results.map(async (raw): Promise<SystemReading> => {
      const { outcome, result } = await toEnding('', raw, 0, {
        secrets,
        dataSecrets: secretsInData(connection.access),
      });
      return {
        connectionName: connection.name,
        connectionKind: connection.kind,
        status: outcome.status === 'needs_approval' ? 'failed' : outcome.status,
        note: outcome.status === 'failed' ? outcome.error : outcome.status === 'empty' ? outcome.note : '',
        telemetry: result?.telemetry?.toString('base64') ?? null,
      };
    });
    return Promise.all(readings);
  }
}
