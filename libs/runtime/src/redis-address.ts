export type RedisMode = 'standalone' | 'sentinel' | 'cluster';

export interface RedisAddress {
  mode: RedisMode;
  tls: boolean;
  /** The server, the sentinels, or some of the cluster's nodes. */
  servers: [Server, ...Server[]];
  username?: string;
  password?: string;
  /** What the sentinels call the primary. */
  primaryName?: string;
  db: number;
  parameters: Record<string, string>;
}

interface Server {
  host: string;
  port: number;
}

export const REDIS_URL_FORMS =
  'must be redis://host:6379, redis+sentinel://host:26379,host:26379/primary-name or redis+cluster://host:6379,host:6379, with rediss for TLS';

const PARTS = /^redis(s?)(?:\+(sentinel|cluster))?:\/\/([^/?#]*@)?([^/?#]+)(.*)$/i;

const PATHS: Record<RedisMode, RegExp> = {
  standalone: /^\/?(?<db>\d*)\/?$/,
  sentinel: /^\/(?<name>[^/]+)\/?(?<db>\d*)$/,
  cluster: /^\/?0?$/,
};

/** A Redis client would read a bare `%` in a password as a broken escape. */
function isDecodable(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}

/** Returns null if the text has none of the forms in `REDIS_URL_FORMS`. */
export function parseRedisUrl(text: string): RedisAddress | null {
  const [, secure, kind = 'standalone', credentials = '', hosts, rest] = PARTS.exec(text) ?? [];
  if (!hosts || !isDecodable(text)) return null;
  const mode = kind.toLowerCase() as RedisMode;
  // A URL holds only one host, so each is read in a URL of its own.
  const urls = hosts.split(',').map((host) => `redis://${credentials}${host}${rest}`);
  if (!urls.every((url) => URL.canParse(url) && new URL(url).hostname)) return null;
  const [first, ...others] = urls.map((url) => new URL(url));
  const path = first && PATHS[mode].exec(first.pathname);
  if (!path || (mode === 'standalone' && others.length)) return null;

  const serverOf = ({ hostname, port }: URL): Server => ({
    host: hostname.replace(/^\[|\]$/g, ''),
    port: Number(port || (mode === 'sentinel' ? 26379 : 6379)),
  });
  return {
    mode,
    tls: Boolean(secure),
    servers: [serverOf(first), ...others.map(serverOf)],
    username: decodeURIComponent(first.username) || undefined,
    password: decodeURIComponent(first.password) || undefined,
    primaryName: path.groups?.name && decodeURIComponent(path.groups.name),
    db: Number(path.groups?.db ?? 0),
    parameters: Object.fromEntries(first.searchParams),
  };
}
