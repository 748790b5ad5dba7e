import type { Socket } from 'node:net';
import type { z } from 'zod';
import type { Telemetry } from '@inquest/analysis';
import type { AvailableTool, Endpoint, LocalText, Subject, SeriesDigest } from '@inquest/contracts';
import type { Http } from '@inquest/egress';
import type { Reads } from '../limits/shared-reads';

/** Gives access to a server that does not speak HTTP, such as a database. */
export interface TcpServer {
  /** `name` is the connection's name. `key` identifies this revision of the connection. */
  name: string;
  key: string;
  endpoint: Endpoint;
  /** Makes a socket that goes through the address guard. It is not connected yet. */
  socket(target: { host: string; port: number }): Promise<Socket>;
  /** Runs `work` when no other work for this address is running, on any replica. */
  alone<Result>(address: string, work: () => Promise<Result>): Promise<Result>;
}

export interface ConnectionContext<Settings> {
  settings: Settings;
  server: TcpServer;
  /**
   * Sends guarded, authenticated requests. They queue under the connection's limits, so a tool may start them all at
   * once.
   */
  http: Http;
  /** The address of the source's own UI, with no slash at the end. It defaults to the connection's address. */
  uiUrl: string;
  /** Whether the connection sets `uiUrl`. If not, a source with no UI of its own links to its API. */
  hasUiUrl?: boolean;
  /** Aborts at the call's deadline. `http` already obeys it. */
  signal: AbortSignal;
}

export interface ToolContext<Settings> extends ConnectionContext<Settings> {
  subject: Subject;
  /** Lets this call share its reads with the connection's other calls. */
  reads?: Reads;
}

/** The exact query, its range in milliseconds since the epoch, and a link to that query in the source's own UI. */
export interface Provenance {
  query?: string;
  from?: number;
  to?: number;
  link?: string;
}

/** The tools service redacts all of this and limits its size. A thrown error becomes `failed`. */
export type ToolResult = Provenance &
  (
    | {
        status: 'ok';
        /** What the evidence shows, up to 4,000 characters. */
        excerpt: string;
        /** The longer form that a model may page through. It defaults to the excerpt. */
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
  /**
   * A kind that does not speak HTTP provides this. It throws `INVALID_INPUT` for an address that it does not accept.
   */
  checkAddress?(endpoint: Endpoint): void;
  /** An answer that takes longer than this shows that the server is struggling, so Inquest backs off. */
  slowAfterMs?: number;
  /** Set this if its calls use much memory. The connection's concurrency limit then applies to whole calls too. */
  readsMuch?: boolean;
  /** Headers that follow from the settings, such as a tenant's. They go with every request. */
  headers?(settings: Settings): Record<string, string>;
  /**
   * Gives credentials that the host holds for this address. It is called only when an operator saved the address with
   * none.
   */
  hostCredentials?(url: URL): Promise<Omit<Endpoint, 'url'> | null>;
}

/** Infers the arguments' type. Annotate `run`'s context, and the settings' type follows too. */
export function tool<Settings, Arguments>(definition: Tool<Settings, Arguments>): Tool<Settings, Arguments> {
  return definition;
}

export function setting<Schema extends z.ZodType>(schema: Schema, label: LocalText): Schema {
  return schema.meta({ label });
}
