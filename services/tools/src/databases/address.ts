import { rootCertificates, type ConnectionOptions } from 'node:tls';
import { unescape } from 'node:querystring';
import { InquestError, type Endpoint } from '@inquest/contracts';

type TlsMode = 'disable' | 'prefer' | 'require' | 'verify-ca' | 'verify-full';

/**
 * This is all that a driver is told about a server. A driver never gets the URL, because it would obey unsafe options
 * in it.
 */
export interface Address {
  host: string;
  port: number;
  database: string;
  user: string;
  password: string;
  tlsMode: TlsMode;
  tls: Pick<ConnectionOptions, 'rejectUnauthorized' | 'checkServerIdentity'> & {
    ca?: string[];
    cert?: string;
    key?: string;
  };
}

export interface Scheme {
  /** The usual protocol comes first. */
  protocols: [string, ...string[]];
  port: number;
}

/** Maps both Postgres's and MySQL's names for the TLS modes. */
const TLS_MODES = new Map<string, TlsMode>([
  ['disable', 'disable'],
  ['disabled', 'disable'],
  ['prefer', 'prefer'],
  ['preferred', 'prefer'],
  ['require', 'require'],
  ['required', 'require'],
  ['verify-ca', 'verify-ca'],
  ['verify_ca', 'verify-ca'],
  ['verify-full', 'verify-full'],
  ['verify_identity', 'verify-full'],
]);
const HOST = /^(?:\w[\w.-]*|\[[\da-f:.]+\])$/i;

function refuse(problem: string): never {
  throw new InquestError('INVALID_INPUT', problem);
}

function tlsModeIn({ searchParams }: URL): TlsMode | undefined {
  let mode: TlsMode | undefined;
  for (const [option, value] of searchParams) {
    if (!/^ssl-?mode$/i.test(option))
      refuse(
        `url: the option ${option.slice(0, 40)} is not accepted. Only sslmode is; give certificates in ca and credentials.`,
      );
    mode =
      TLS_MODES.get(value.toLowerCase()) ??
      refuse('url: sslmode must be disable, prefer, require, verify-ca or verify-full.');
  }
  return mode;
}

/** Throws `INVALID_INPUT` for anything but one host, a port, a database and `sslmode`. */
export function addressOf({ url: text, credentials = {}, ca }: Endpoint, { protocols, port }: Scheme): Address {
  const url = new URL(text);
  if (!protocols.includes(url.protocol)) refuse(`url: must be a ${protocols[0]}// address.`);
  if (!HOST.test(url.hostname)) refuse('url: give one host name or IP address. A socket path is not accepted.');
  // A password with one of these characters ends up in the path, which is stored and shown.
  if (url.hash || !/^\/?[^/@]*$/.test(url.pathname) || url.search.includes('@'))
    refuse('url: the path may only name a database. In a password, write / as %2F, ? as %3F and # as %23.');
  if (credentials.bearerToken || Object.keys(credentials.headers ?? {}).length)
    refuse('credentials: a database takes a user name and password, or a client certificate.');
  const { username: user = '', password = '' } = credentials.basic ?? {};
  const database = unescape(url.pathname.slice(1));
  // The protocols end a value with this byte, so what follows it would be read as another option.
  if ([user, password, database].some((value) => value.includes('\0')))
    refuse('url: a user, password or database cannot hold a null character.');

  const isVerified = Boolean(ca) || url.protocol === 'rediss:';
  const tlsMode = tlsModeIn(url) ?? (isVerified ? 'verify-full' : 'prefer');
  const tls = {
    rejectUnauthorized: tlsMode.startsWith('verify') || Boolean(ca),
    ...(tlsMode !== 'verify-full' && { checkServerIdentity: () => undefined }),
    ...(ca && { ca: tlsMode === 'verify-full' ? [...rootCertificates, ca] : [ca] }),
    ...credentials.clientCertificate,
  };
  const host = url.hostname.toLowerCase().replace(/^\[|\]$/g, '');
  return { host, port: Number(url.port) || port, database, user, password, tlsMode, tls };
}

export const hostAndPort = ({ host, port }: Address): string => `${host.includes(':') ? `[${host}]` : host}:${port}`;
