import type { ClientRoute, Problem } from '@inquest/contracts';

export interface RequestOptions {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

export interface ClientOptions {
  /** Inquest's address, such as `http://127.0.0.1:7400`. Leave it empty in a page that Inquest serves. */
  url: string;
  /** Without a key, a browser sends its cookie. */
  apiKey?: string;
  headers?: Record<string, string>;
  fetch?: typeof fetch;
}

export class ApiError extends Error {
  readonly status: number;
  readonly code: string;

  constructor(readonly problem: Problem) {
    super(problem.detail);
    this.status = problem.status;
    this.code = problem.code;
  }
}

/** Sends a request. Throws `ApiError` for any answer that is not a success, including a proxy's own error page. */
export async function request(options: ClientOptions, path: string, init: RequestOptions): Promise<Response> {
  const headers = {
    ...(options.apiKey && { authorization: `Bearer ${options.apiKey}` }),
    ...options.headers,
    ...init.headers,
  };
  const response = await (options.fetch ?? fetch)(options.url.replace(/\/+$/, '') + path, { ...init, headers });
  if (response.ok) return response;
  const { status, statusText: title } = response;
  const problem = (await response.json().catch(() => null)) as Partial<Problem> | null;
  throw new ApiError({
    type: 'about:blank',
    title,
    code: 'HTTP_ERROR',
    detail: `Inquest answered ${status} ${title}`.trim(),
    ...problem,
    status,
  });
}

/** Spreads an operation's flat input over the path, the headers, and the query or the body. */
export function toRequest(route: ClientRoute, input: Record<string, unknown>): RequestOptions & { path: string } {
  const fields = new Map(Object.entries(input).filter(([, value]) => value !== undefined));
  const take = (field: string): unknown => {
    const value = fields.get(field);
    fields.delete(field);
    return value;
  };
  const path = route.path.replace(/\{(\w+)\}/g, (_, field: string) => encodeURIComponent(String(take(field))));
  const headers: Record<string, string> = {};
  for (const [field, header] of Object.entries(route.headers ?? {})) {
    if (fields.has(field)) headers[header] = String(take(field));
  }
  const { method } = route;
  const json = { 'content-type': 'application/json' };
  if (route.body !== 'raw' && method !== 'GET' && method !== 'DELETE') {
    return { path, method, headers: { ...json, ...headers }, body: JSON.stringify(Object.fromEntries(fields)) };
  }
  const raw =
    route.body === 'raw'
      ? { body: take('body') as string, headers: { ...json, ...(take('headers') as object), ...headers } }
      : { headers };
  const query = new URLSearchParams(
    [...fields].flatMap(([field, value]) => [value].flat().map((item): [string, string] => [field, String(item)])),
  ).toString();
  return { path: query ? `${path}?${query}` : path, method, ...raw };
}
