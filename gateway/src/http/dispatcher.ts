import { Injectable } from '@nestjs/common';
import { InquestError, operations, type Caller, type HttpOperationName } from '@inquest/contracts';
import { contextOf, Handlers, Rpc, type CallContext } from '@inquest/rpc';
import { AuditLog } from '../audit/audit-log';
import { auditDetails } from '../audit/details';
import type { Person } from '../credentials/grants';

/** What the gateway's own handlers know of a request, beyond its caller. */
export interface Visit {
  requestId: string;
  address: string;
  caller: Caller;
  /** The hash of the browser's session. */
  sessionHash?: string;
  /** A handler that learns who is signing in says so here, for the audit log. */
  actor?: Person;
  /** A handler sets this to give the browser a session, or to take it away. */
  cookie?: { token: string; expiresAt: Date };
}

export interface VisitContext extends CallContext {
  visit: Visit;
}

function isAudited(name: HttpOperationName): boolean {
  const { route, audit } = operations[name];
  return audit !== false && !route!.startsWith('GET');
}

/** Hands a request to the operation's owner, and audits those that change something. */
@Injectable()
export class Dispatcher {
  constructor(
    private readonly handlers: Handlers,
    private readonly rpc: Rpc,
    private readonly auditLog: AuditLog,
  ) {}

  /** Resolves to the output as JSON. */
  async run(name: HttpOperationName, input: Record<string, unknown>, visit: Visit): Promise<string> {
    if (!isAudited(name)) return this.call(name, input, visit);
    const json = await this.call(name, input, visit).catch(async (error: unknown) => {
      await this.audit(name, input, visit, error instanceof InquestError ? error.code : 'INTERNAL');
      throw error;
    });
    await this.audit(name, input, visit, 'ok', (JSON.parse(json) as { id?: unknown } | null)?.id);
    return json;
  }

  async audit(
    name: HttpOperationName,
    input: Record<string, unknown>,
    visit: Visit,
    outcome: string,
    madeId?: unknown,
  ): Promise<void> {
    const { permission, input: schema } = operations[name];
    const actor = permission === 'public' ? visit.actor : visit.caller;
    if (!actor?.userId || !isAudited(name)) return;
    await this.auditLog.record({
      workspaceId: actor.workspaceId,
      userId: actor.userId,
      keyId: visit.caller.keyId,
      operation: name,
      targetId: [input.id, madeId].find((id) => typeof id === 'string'),
      outcome,
      details: auditDetails(input, Object.keys(schema.shape)),
      address: visit.address,
    });
  }

  private call(name: HttpOperationName, input: Record<string, unknown>, visit: Visit): Promise<string> {
    const { caller, requestId } = visit;
    const { owner, timeoutMs = 15_000 } = operations[name];
    if (owner !== 'gateway') return this.rpc.callForJson(name, input, caller, { requestId });
    const context = contextOf({ caller, requestId, deadline: Date.now() + timeoutMs });
    return this.handlers.invoke(name, input, Object.assign(context, { visit }));
  }
}
