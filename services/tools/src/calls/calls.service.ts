import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Caller, Input, ToolOutcome } from '@inquest/contracts';
import { throughOutage } from '@inquest/db';
import { EgressError } from '@inquest/egress';
import { redactDeep, scrubError } from '@inquest/redaction';
import { Handles, type CallContext } from '@inquest/rpc';
import { Approvals } from './approvals';
import { targetOf, type WriteRequest } from '../approvals/request';
import { secretsIn, secretsInData, type Connection } from '../connections/connection';
import { ConnectionStore } from '../connections/connection-store';
import type { ToolResult } from '../tool/connector';
import { Overloaded } from '../limits/limits';
import { ServerLost } from '../mcp/server';
import { CALL_DEADLINE_MS, withDeadline } from '../tool/deadline';
import type { OfferedTool } from '../tool/offered-tool';
import { Toolbox } from '../toolbox/toolbox';
import { CallLog, type Entry } from './call-log';
import { failure, toEnding, unknownOutcome, type Ending } from './outcome';

const WATCH_MS = 250;

interface Call extends Input<'callTool'> {
  caller: Caller;
  connection: Connection | undefined;
  secrets: string[];
  dataSecrets: string[];
}

/** Null means that another replica holds the step for now, so the caller should check again. */
type OutcomeOrRetry = Promise<ToolOutcome | null>;

/** Whether the fault is the connection's, as opposed to this one query's. */
function isUnhealthy(error: unknown): boolean {
  if (!(error instanceof EgressError)) return error instanceof ServerLost;
  const status = error.reply?.status;
  return status ? status === 401 || status >= 502 : error.fault !== 'too_large';
}

@Injectable()
export class CallsService {
  private readonly inFlight = new Map<string, Promise<ToolOutcome>>();

  constructor(
    private readonly store: ConnectionStore,
    private readonly toolbox: Toolbox,
    private readonly callLog: CallLog,
    private readonly approvals: Approvals,
  ) {}

  /**
   * The call continues if its caller goes away, because the worker that takes the run over will ask for the same step.
   */
  @Handles('callTool')
  call(input: Input<'callTool'>, { caller }: CallContext): Promise<ToolOutcome> {
    const key = JSON.stringify([caller.workspaceId, input.diagnosticId, input.stepId]);
    const outcome = this.inFlight.get(key) ?? this.settle(input, caller).finally(() => this.inFlight.delete(key));
    this.inFlight.set(key, outcome);
    return outcome;
  }

  private async settle(input: Input<'callTool'>, caller: Caller): Promise<ToolOutcome> {
    const { connectionId, scope } = input;
    const allowedIds = (scope.allowedIds ?? [connectionId]).filter((id) => id === connectionId);
    const [connection] = await this.store.usable(caller, { ...scope, allowedIds });
    const secrets = connection ? secretsIn(connection.access) : [];
    const dataSecrets = connection ? secretsInData(connection.access) : [];
    const call = { ...input, caller, connection, secrets, dataSecrets };

    const auditId = await this.callLog.start(call, redactDeep(call.arguments, dataSecrets), connection, caller);
    let outcome = auditId ? await this.attempt(call, auditId) : null;
    while (!outcome) {
      outcome = await this.resume(call, await this.callLog.read(call, caller));
      if (!outcome) await sleep(WATCH_MS);
    }
    return outcome;
  }

  private async resume(call: Call, entry: Entry): OutcomeOrRetry {
    if (entry.status === 'needs_approval') return this.afterDecision(call, entry);
    if (entry.status !== 'started') return entry.outcome ?? failure(entry.id, 'The result has been deleted.').outcome;
    if (!(await this.callLog.isAbandoned(entry)) || !(await this.callLog.take(entry))) return null;
    if (entry.approvedByName === null) return this.attempt(call, entry.id);
    return this.end(unknownOutcome(entry.id, 'Inquest was interrupted while it waited for the answer.'));
  }

  private async afterDecision(call: Call, entry: Entry): OutcomeOrRetry {
    const decision = await this.approvals.decisionOn(call.caller.workspaceId, entry.id);
    if (!decision) return null;
    if ('waiting' in decision) return decision.waiting;
    const deny = (reason: string): OutcomeOrRetry => this.end(failure(entry.id, reason), 'needs_approval');
    if ('denied' in decision) return deny(decision.denied);

    // Everything that can be checked without sending the write is checked before the approval is used up.
    const tool = await this.toolFor(call, decision.request).catch((error: unknown) => scrubError(error, call.secrets));
    if (typeof tool === 'string') return deny(scrubError(`Approved, but not run. ${tool}`));
    if (!(await this.callLog.take(entry, decision.approvedByName))) return null;
    return this.attempt({ ...call, arguments: decision.request.arguments }, entry.id, tool);
  }

  private async toolFor({ connection, tool: name }: Call, approved?: WriteRequest): Promise<OfferedTool> {
    if (!connection) throw new Error('The connection is gone, turned off, or not open to this diagnosis.');
    if (approved && approved.target !== targetOf(connection, name))
      throw new Error('The connection or the tool was changed after the request was made.');
    const tool = (await this.toolbox.offered(connection, Boolean(approved))).find((each) => each.name === name);
    if (tool) return tool;
    throw new Error(`${connection.name} offers no tool ${name}. It may be off, or have changed since it was reviewed.`);
  }

  private async attempt(call: Call, auditId: string, approved?: OfferedTool): OutcomeOrRetry {
    const { connection, secrets } = call;
    const began = performance.now();
    const elapsed = (): number => Math.round((performance.now() - began) * 10) / 10;
    let result: ToolResult | { status: 'wanted'; tool: OfferedTool; arguments: Call['arguments'] };
    let health: string | null | undefined;
    try {
      result = await withDeadline(CALL_DEADLINE_MS, async (signal) => {
        const tool = approved ?? (await this.toolFor(call));
        const prepared = tool.prepare(call.arguments);
        if (tool.access === 'write' && !approved)
          return { status: 'wanted' as const, tool, arguments: prepared.arguments };
        return prepared.run(call.subject, signal);
      });
      if (result.status !== 'failed') health = null;
    } catch (cause) {
      const error = scrubError(cause, secrets);
      const timedOut = (cause as Error).name === 'TimeoutError';
      if (approved && (cause instanceof ServerLost || timedOut))
        return this.end(unknownOutcome(auditId, error, elapsed()));
      const retryable =
        timedOut ||
        cause instanceof ServerLost ||
        cause instanceof Overloaded ||
        (cause instanceof EgressError && cause.retryable);
      result = { status: 'failed', error, retryable };
      if (isUnhealthy(cause)) health = error;
    }
    if (result.status === 'wanted') {
      if (!connection) throw new Error('A write was prepared without a connection.');
      return this.approvals.request(call, connection, auditId, result.tool, result.arguments);
    }
    const outcome = await this.end(await toEnding(auditId, result, elapsed(), call));
    if (connection && health !== undefined) await this.store.noteHealth(connection, health);
    return outcome;
  }

  private async end(ending: Ending, from: 'started' | 'needs_approval' = 'started'): OutcomeOrRetry {
    return (await throughOutage(() => this.callLog.finish(ending, from))) ? ending.outcome : null;
  }
}
