import type { z } from 'zod';
import type { Permission } from './permissions';

export const SERVICES = ['gateway', 'ingestion', 'diagnosis', 'tools', 'knowledge', 'reporting', 'feedback'] as const;
export type Service = (typeof SERVICES)[number];
export type HttpMethod = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

export interface OperationDeclaration {
  summary: string;
  /** Such as `GET /v1/diagnostics/{id}`. An operation with no route is open to services only. */
  route?: `${HttpMethod} /${string}`;
  /** `public` needs no sign-in; `signed-in` needs no permission. */
  permission: Permission | 'signed-in' | 'public';
  /** One flat object: the path's parameters, then the query (GET, DELETE) or the body. */
  input: z.ZodObject;
  output: z.ZodType;
  /** The status of a success, when it is not 200. */
  status?: 201 | 202;
  /** Input fields that come from request headers, as field: header. */
  headers?: Record<string, string>;
  /**
   * `raw` puts the unparsed body in the field `body` and the headers, less credentials, in `headers`.
   * `upload` also takes multipart forms, whose files arrive in `files`.
   */
  body?: 'raw' | 'upload';
  /** In bytes, when it is not 1 MB. */
  bodyLimit?: number;
  /** The output is an `uploadedFile`, sent as a download. */
  download?: true;
  /** When it is not 15 s. */
  timeoutMs?: number;
  /** Keeps a POST that only reads, or one that machines send all day, out of the audit log. */
  audit?: false;
}

export interface JobDeclaration {
  /** Ids only: never telemetry or secrets. */
  payload: z.ZodObject;
  /** How many one replica runs at once, when it is not 4. */
  concurrency?: number;
  /** When it is not 10. */
  maxAttempts?: number;
  /** Giving up ends its work for good, so that a retry has nothing to do. */
  final?: boolean;
}

export type Owned<Declarations> = { [Name in keyof Declarations]: Declarations[Name] & { owner: Service } };

function withOwner<Declarations extends Record<string, object>>(
  owner: Service,
  declarations: Declarations,
): Owned<Declarations> {
  const entries = Object.entries(declarations).map(([name, declaration]) => [name, { ...declaration, owner }]);
  return Object.fromEntries(entries) as Owned<Declarations>;
}

export const operationsOf: <const Declarations extends Record<string, OperationDeclaration>>(
  owner: Service,
  declarations: Declarations,
) => Owned<Declarations> = withOwner;

export const jobsOf: <Declarations extends Record<string, JobDeclaration>>(
  owner: Service,
  declarations: Declarations,
) => Owned<Declarations> = withOwner;
