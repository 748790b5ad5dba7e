import { z } from 'zod';
import { EgressError, type HttpRequest, type QueryParameters } from '@inquest/egress';
import { setting, type ConnectionContext } from '../../tool/connector';
import { shaped } from '../../tool/reply-shape';
import { pathOf, resourceNamed } from './resources';

export const objectName = z
  .string()
  .max(253)
  .regex(/^[a-z\d][a-z\d.:-]*$/, 'must be the name of a Kubernetes object');

export const settings = z.strictObject({
  namespaces: setting(
    z
      .string()
      .regex(/^[a-z\d-]+(?:, *[a-z\d-]+){0,49}$/, 'must be names with commas between them')
      .optional(),
    {
      en: 'Only these namespaces, with commas between them',
      zh: '仅限这些命名空间（以逗号分隔）',
    },
  ),
});
export type Settings = z.infer<typeof settings>;
export type Context = ConnectionContext<Settings>;

const PAGE_SIZE = 250;
const MAX_PAGES = 80;
/** A page of ConfigMaps can be large. */
const MAX_PAGE_BYTES = 64 * 1024 * 1024;

/** Lists the namespaces to read, within what the connection allows. `undefined` stands for the whole cluster. */
export function namespacesFor({ settings: { namespaces } }: Context, wanted?: string): (string | undefined)[] {
  const allowed = namespaces?.split(/, */);
  if (!wanted) return allowed ?? [undefined];
  if (!allowed || allowed.includes(wanted)) return [wanted];
  throw new Error(`This connection does not read the namespace ${wanted}.`);
}

/**
 * Links to the UI in the settings. If there is none, it links to the same request in the API, since Kubernetes has no
 * UI.
 */
export function linkTo({ hasUiUrl, uiUrl }: Context, path: string, query: QueryParameters = {}): string {
  if (hasUiUrl) return uiUrl;
  const given = Object.entries(query).flatMap(([name, value]): [string, string][] =>
    value ? [[name, String(value)]] : [],
  );
  return `${uiUrl}${path}${given.length ? `?${new URLSearchParams(given)}` : ''}`;
}

const withMetadata = z.object({ metadata: z.looseObject({}) });

/** Reads an object or a list. Both have `metadata`, which shows that it was Kubernetes that answered. */
export async function readObject<Reply>({ http }: Context, path: string, request?: HttpRequest): Promise<Reply> {
  const reply = await http.json<Reply>(path, request);
  shaped(withMetadata, reply, 'Kubernetes');
  return reply;
}

export interface Listing<Item> {
  items: Item[];
  whole: boolean;
}

export interface ListReply<Item> {
  metadata: { continue?: string };
  items: Item[] | null;
}

/** Reads pages until it has `most` items. A page may be short or empty, so only a missing token ends the list. */
export async function pagesOf<Reply extends { metadata: { continue?: string } }, Item>(
  context: Context,
  path: string,
  request: HttpRequest,
  itemsOf: (page: Reply) => Item[] | null | undefined,
  most = Infinity,
): Promise<Listing<Item> & { first: Reply }> {
  const read = (token?: string): Promise<Reply> =>
    readObject<Reply>(context, path, {
      ...request,
      maxBytes: MAX_PAGE_BYTES,
      query: { ...request.query, limit: PAGE_SIZE, continue: token },
    });
  const first = await read();
  const items = [...(itemsOf(first) ?? [])];
  let next = first.metadata.continue;
  for (let pages = 1; next && pages < MAX_PAGES && items.length < most; pages++) {
    const page = await read(next);
    items.push(...(itemsOf(page) ?? []));
    next = page.metadata.continue;
  }
  return { first, items, whole: !next };
}

export async function list<Item>(
  context: Context,
  resource: string,
  namespace?: string,
  query: QueryParameters = {},
): Promise<Listing<Item>> {
  const paths = namespacesFor(context, namespace).map((each) => pathOf(resourceNamed(resource), each));
  const itemsOf = (page: ListReply<Item>): Item[] | null => page.items;
  const listings = await Promise.all(paths.map((path) => pagesOf(context, path, { query }, itemsOf)));
  return { items: listings.flatMap(({ items }) => items), whole: listings.every(({ whole }) => whole) };
}

/**
 * Turns a "not found" error into null, since a missing object is an answer and not a failure. It rethrows any other.
 */
export function unlessMissing(error: unknown): null {
  if (error instanceof EgressError && error.reply?.status === 404 && error.reply.body.includes('"NotFound"'))
    return null;
  throw error;
}

export interface LogRequest {
  namespace: string;
  pod: string;
  container?: string;
  previous?: boolean;
}

/** Once the runtime has removed a container, the kubelet says this in place of its log, with a 200. */
const LOG_IS_GONE = /^unable to retrieve container logs for /;

/** Reads the end of a container's log. It does not set `limitBytes`, which would cut off the newest lines. */
export async function readLog(
  { http }: Context,
  { namespace, pod, container, previous }: LogRequest,
  tailLines: number,
): Promise<string> {
  const query = { container, previous, tailLines, timestamps: true };
  const { text } = await http.request(`${pathOf(resourceNamed('pods'), namespace, pod)}/log`, { query });
  if (LOG_IS_GONE.test(text)) throw new Error("The node no longer has this container's log.");
  return text;
}
