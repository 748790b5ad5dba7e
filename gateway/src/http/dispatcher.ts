import { Injectable } from '@nestjs/common';
import { InquestError, operations, type Caller, type HttpOperationName } from '@inquest/contracts';
import { auditing, newId, type AuditedAction } from '@inquest/db';
import { toStorable } from '@inquest/redaction';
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
  /** A sign-in handler sets this before it changes anything, so that the audit log knows who is acting. */
  actor?: Person;
  /** A handler sets this to give the browser a session, or to take it away. */
  cookie?: { token: string; expiresAt: Date };
}

export interface VisitContext extends CallContext {
  visit: Visit;
}

function isAudited(name: HttpOperationName): boolean {
  const { route, audit } = operations[name];
  return audit !== false && !route?.startsWith('GET');
}

/** Returns a function that gives the request's audited action, or undefined while it is not known who is acting. */
function actionOf(
  name: HttpOperationName,
  input: Record<string, unknown>,
  visit: Visit,
): () => AuditedAction | undefined {
  const operation = operations[name];
  const action = {
    id: newId(),
    keyId: visit.caller.keyId,
    operation: name,
    targetId: typeof input.id === 'string' ? input.id : undefined,
    details: auditDetails(input, operation),
    address: visit.address,
  };
  return () => {
    const actor = operation.permission === 'public' ? visit.actor : visit.caller;
    return actor?.userId ? { ...action, workspaceId: actor.workspaceId, userId: actor.userId } : undefined;
  };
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
    const action = actionOf(name, input, visit);
    const json = await this.call(name, input, visit, action).catch(async (error: unknown) => {
      await this.record(action(), error instanceof InquestError ? error.code : 'INTERNAL');
      throw error;
    });
    await this.record(action(), 'ok', (JSON.parse(json) as { id?: string } | null)?.id);
    return json;
  }

  /** Audits a request that was refused before its body was read. */
  async auditRefusal(name: HttpOperationName, { id }: { id?: string }, visit: Visit): Promise<void> {
    if (isAudited(name)) await this.record(actionOf(name, { id: id && toStorable(id) }, visit)(), 'FORBIDDEN');
  }

  private async record(action: AuditedAction | undefined, outcome: string, madeId?: string): Promise<void> {
    if (action) await this.auditLog.record({ ...action, targetId: action.targetId ?? madeId }, outcome);
  }

  private call(
    name: HttpOperationName,
    input: Record<string, unknown>,
    visit: Visit,
    action?: () => AuditedAction | undefined,
  ): Promise<string> {
    const { caller, requestId } = visit;
    const { owner, timeoutMs = 15_000 } = operations[name];
    if (owner !== 'gateway') return this.rpc.callForJson(name, input, caller, { requestId, audit: action?.() });
    const context = Object.assign(contextOf({ caller, requestId, deadline: Date.now() + timeoutMs }), { visit });
    const invoke = (): Promise<string> => this.handlers.invoke(name, input, context);
    return action ? auditing(action, invoke) : invoke();
  }
}
