import type { Socket } from 'node:net';
import type { z } from 'zod';
import type { Telemetry } from '@inquest/analysis';
import type { AvailableTool, Endpoint, LocalText, Subject, SeriesDigest } from '@inquest/contracts';
import type { Http } from '@inquest/egress';
import type { Reads } from '../limits/shared-reads';

/** The way to a server that does not speak HTTP. */
export interface TcpServer {
  /** The connection's name, and what tells this revision of it from any other. */
  name: string;
  key: string;
  endpoint: Endpoint;
  /** Guarded, and not connected yet. */
  socket(target: { host: string; port: number }): Promise<Socket>;
  /** Runs `work` when no other work for this address is running, on any replica. */
  alone<Result>(address: string, work: () => Promise<Result>): Promise<Result>;
}

export interface ConnectionContext<Settings> {
  settings: Settings;
  server: TcpServer;
  /** Guarded and signed in. Each request waits its turn under the connection's limits, so fire them all at once. */
  http: Http;
  /** Where people open the source's own UI, with no slash at the end. The connection's address unless it names another. */
  uiUrl: string;
  /** The connection names another. A source with no UI of its own then links there, and otherwise to its API. */
  hasUiUrl?: boolean;
  /** Aborts at the call's deadline. `http` already obeys it. */
  signal: AbortSignal;
}

export interface ToolContext<Settings> extends ConnectionContext<Settings> {
  subject: Subject;
  /** What this call may share with the connection's other calls. */
  reads?: Reads;
}

/** The exact query, its range in milliseconds since the epoch, and that query in the source's own UI. */
export interface Provenance {
  query?: string;
  from?: number;
  to?: number;
  link?: string;
}

/** The service redacts and caps all of this. A thrown error becomes `failed`. */
export type ToolResult = Provenance &
  (
    | {
        status: 'ok';
        /** What the evidence shows, up to 4,000 characters. */
        excerpt: string;
        /** The longer form that a model may page through. The excerpt, unless given. */
        text?: string;
        telemetry?: Telemetry;
        series?: SeriesDigest;
        truncated?: boolean;
      }
    | { status: 'empty'; note: string }
    | { status: 'failed'; error: string; retryable: boolean }
  );

/** A read-only tool. One with `stages` must accept `{}`. */
export interface Tool<Settings, Arguments = unknown> {
  description: string;
  arguments: z.ZodType<Arguments>;
  stages?: AvailableTool['stages'];
  run(args: Arguments, context: ToolContext<Settings>): Promise<ToolResult>;
}

export interface Connector<Settings = unknown> {
  /** An object that accepts `{}` where it can. Wrap each field in `setting`, and the form shows it. */
  settings: z.ZodType<Settings>;
  tools: Record<string, Tool<Settings>>;
  /** Resolves to a sentence on what was found, or throws an error that names what is wrong. */
  test(context: ConnectionContext<Settings>): Promise<string>;
  /** For a kind that does not speak HTTP. Throws `INVALID_INPUT` for an address that it does not take. */
  checkAddress?(endpoint: Endpoint): void;
  /** An answer that takes longer than this shows that the server is struggling, and it is then asked less. */
  slowAfterMs?: number;
  /** Its calls hold much in memory, so no more of them run at once than the connection allows requests. */
  readsMuch?: boolean;
  /** Headers that follow from the settings, such as a tenant's. They go with every request. */
  headers?(settings: Settings): Record<string, string>;
  /** Credentials that the host itself holds for this address. Asked only when an operator saved it with none. */
  hostCredentials?(url: URL): Promise<Omit<Endpoint, 'url'> | null>;
}

/** Infers the arguments' type. Annotate `run`'s context, and the settings' type follows too. */
export function tool<Settings, Arguments>(definition: Tool<Settings, Arguments>): Tool<Settings, Arguments> {
  return definition;
}

export function setting<Schema extends z.ZodType>(schema: Schema, label: LocalText): Schema {
  return schema.meta({ label });
}
