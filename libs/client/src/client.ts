import type { ClientRoute, HttpOperationName, Output, Request } from '@inquest/contracts';
import { follow, type FollowOptions, type SequencedEvent } from './follow';
import { routes } from './generated/routes';
import { request, toRequest, type ClientOptions } from './transport';

export interface CallOptions {
  signal?: AbortSignal;
}

type Result<Name extends HttpOperationName> = Name extends keyof typeof routes
  ? (typeof routes)[Name] extends { download: true }
    ? Blob
    : Output<Name>
  : never;

type Method<Name extends HttpOperationName> =
  Record<string, never> extends Request<Name>
    ? (input?: Request<Name>, options?: CallOptions) => Promise<Result<Name>>
    : (input: Request<Name>, options?: CallOptions) => Promise<Result<Name>>;

export type InquestClient = { [Name in HttpOperationName]: Method<Name> } & {
  follow(id: string, options?: FollowOptions): AsyncGenerator<SequencedEvent>;
  /** Resolves once the diagnosis has nothing more running. */
  waitForDiagnostic(id: string, options?: CallOptions): Promise<Output<'getDiagnostic'>>;
};

/** Makes a client with one method for each operation of the API, named after its `operationId`. */
export function createClient(options: ClientOptions): InquestClient {
  const methods = Object.entries<ClientRoute>(routes).map(([name, route]) => [
    name,
    async (input: Record<string, unknown> = {}, { signal }: CallOptions = {}) => {
      const { path, ...init } = toRequest(route, input);
      const response = await request(options, path, { ...init, signal });
      return route.download ? response.blob() : response.json();
    },
  ]);
  const client: InquestClient = {
    ...Object.fromEntries(methods),
    follow: (id, followOptions) => follow(options, id, followOptions),
    async waitForDiagnostic(id, { signal } = {}) {
      const { lastSequence } = await client.getDiagnostic({ id }, { signal });
      const events = follow(options, id, { after: lastSequence, signal });
      while (!(await events.next()).done);
      return client.getDiagnostic({ id }, { signal });
    },
  };
  return client;
}
