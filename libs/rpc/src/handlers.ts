import { Injectable, SetMetadata, type OnModuleInit } from '@nestjs/common';
import {
  can,
  InquestError,
  invalidInput,
  lacking,
  operations,
  type Caller,
  type Input,
  type OperationName,
  type Output,
} from '@inquest/contracts';
import { isStoreOutage, outageMessage } from '@inquest/db';
import { Config, Log, MarkedMethods } from '@inquest/runtime';

const HANDLES = Symbol('handles');

export interface CallContext {
  caller: Caller;
  /** Aborts at the caller's deadline. */
  readonly signal: AbortSignal;
  requestId: string;
}

type Handler = (input: unknown, context: CallContext) => Promise<unknown>;

/** Marks the one method that handles an operation. The compiler checks its input and output. */
export function Handles<Name extends OperationName>(
  name: Name,
): <Method extends (input: Input<Name>, context: never) => Promise<Output<Name>>>(
  target: object,
  key: string,
  descriptor: TypedPropertyDescriptor<Method>,
) => void {
  return SetMetadata(HANDLES, name);
}

export function requirePermission(name: OperationName, caller: Caller): void {
  const { permission } = operations[name];
  if (permission === 'public' || permission === 'signed-in' || can(caller, permission)) return;
  throw lacking(permission);
}

/** Holds the methods that handle this service's operations. */
@Injectable()
export class Handlers implements OnModuleInit {
  private methods = new Map<OperationName, Handler>();

  constructor(
    private readonly marked: MarkedMethods,
    private readonly config: Config,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    this.methods = this.marked.oneEach(HANDLES, operations);
  }

  /** Checks the permission and the input, and returns the output as JSON. It throws only `InquestError`. */
  async invoke(name: OperationName, request: unknown, context: CallContext): Promise<string> {
    requirePermission(name, context.caller);
    const input = operations[name].input.safeParse(request);
    if (!input.success) throw invalidInput(input.error);
    try {
      const method = this.methods.get(name);
      if (!method) throw new Error(`This service has no handler for ${name}.`);
      const json = JSON.stringify(await method(input.data, context));
      if (this.config.env.INQUEST_CHECK_REPLIES) checkReply(name, json);
      return json;
    } catch (err) {
      if (err instanceof InquestError) throw err;
      const { requestId } = context;
      this.log.error({ err, operation: name, requestId }, 'An operation failed');
      // Senders retry a 5xx either way; 503 tells people that the fault is not in their request.
      if (isStoreOutage(err)) throw new InquestError('UNAVAILABLE', outageMessage(err));
      throw new InquestError('INTERNAL', `Something went wrong. The log has the cause, under request ${requestId}.`);
    }
  }
}

function checkReply(name: OperationName, json: string): void {
  const declared = JSON.stringify(operations[name].output.parse(JSON.parse(json)));
  if (declared.length !== json.length)
    throw new Error(`The reply to ${name} has fields that its contract lacks: ${json.slice(0, 2000)}`);
}
