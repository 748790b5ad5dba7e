import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import type { Arguments } from '../tool/offered-tool';

export interface Definition {
  tool: Tool;
  /** A hash of everything about the tool that a reviewer or a model reads. */
  digest: string;
  /** Says what is wrong with these arguments, or returns null. */
  faultIn(args: Arguments): string | null;
}

/** An MCP server, as one connection reaches it. */
export interface McpServer {
  definitions(fresh: boolean): Promise<Definition[]>;
  /** Only a `read` is ever sent twice. */
  call(definition: Definition, args: Arguments, access: 'read' | 'write', signal: AbortSignal): Promise<CallToolResult>;
}

/** The server could not be reached, or stopped answering. A write may or may not have run. */
export class ServerLost extends Error {
  /** Tells `scrubError` that what the message quotes of the server is redacted. */
  readonly redacted = true;

  constructor(
    message: string,
    /** Whether the server may only have restarted. It is false after a timeout or an oversized message. */
    readonly maybeStale: boolean,
  ) {
    super(message);
  }
}
