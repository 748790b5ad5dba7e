import { Injectable } from '@nestjs/common';
import { operations, type Caller, type HttpOperationName } from '@inquest/contracts';
import { contextOf, Handlers, Rpc, type CallContext } from '@inquest/rpc';

/** What the gateway's own handlers know of a request, beyond its caller. */
export interface Visit {
  requestId: string;
  address: string;
  caller: Caller;
  /** The hash of the browser's session. */
  sessionHash?: string;
  /** A handler that learns who is signing in says so here, for the audit log. */
  actor?: { workspaceId: string; userId: string };
  /** A handler sets this to give the browser a session, or to take it away. */
  cookie?: { token: string; expiresAt: Date };
}

export interface VisitContext extends CallContext {
  visit: Visit;
}

/** Hands a request to the operation's owner. */
@Injectable()
export class Dispatcher {
  constructor(
    private readonly handlers: Handlers,
    private readonly rpc: Rpc,
  ) {}

  /** Resolves to the output as JSON. */
  run(name: HttpOperationName, input: Record<string, unknown>, visit: Visit): Promise<string> {
    const { caller, requestId } = visit;
    const { owner, timeoutMs = 15_000 } = operations[name];
    if (owner !== 'gateway') return this.rpc.callForJson(name, input, caller, { requestId });
    const context = contextOf({ caller, requestId, deadline: Date.now() + timeoutMs });
    return this.handlers.invoke(name, input, Object.assign(context, { visit }));
  }
}
