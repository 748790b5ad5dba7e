import {
  can,
  type Caller,
  type Connection as ConnectionReply,
  type ConnectionLimits,
  type Endpoint,
  type Labels,
} from '@inquest/contracts';
import { iso, type Connection as Row } from '@inquest/db';
import { kindsOf, secretsOf } from '@inquest/egress';
import { distinctive, isSecretName, redact } from '@inquest/redaction';

export interface Program {
  command: string;
  args: string[];
  env: Record<string, string>;
  inheritEnv: string[];
}

export interface ToolPolicy {
  name: string;
  access: 'off' | 'read' | 'write';
  /** The digest of the tool's definition when it was reviewed. */
  digest: string;
  pinned: Record<string, unknown>;
  logSource: boolean;
}

/** Exactly one of `endpoint` and `program` is set. */
export interface Access {
  endpoint: Endpoint | null;
  program: Program | null;
  /** Whether an operator saved the address. */
  privileged: boolean;
  policies: ToolPolicy[];
  /** The Grafana connection that made this one, and the data source that it reads. */
  grafana?: { id: string; uid: string };
}

export interface Connection extends Omit<Row, 'sealedAccess' | 'settings' | 'serves' | 'limits'> {
  access: Access;
  settings: Record<string, unknown>;
  serves: Labels;
  limits: ConnectionLimits;
}

const namedSecrets = (entries: [string, unknown][]): string[] =>
  entries.flatMap(([name, value]) =>
    typeof value === 'string' && (isSecretName(name) || /(?:key|auth|dsn)$/i.test(name)) ? [value] : [],
  );

/** Lists flags with their values, whether they are written `--token=x` or `--token x`. */
const flagsOf = (args: string[]): [string, unknown][] =>
  args.flatMap((arg, index) => {
    const [, name, value] = /^(--?[\w-]+)(?:=(.*))?$/s.exec(arg) ?? [];
    return name ? [[name, value ?? args[index + 1]]] : [];
  });

const passwordsIn = (texts: string[]): string[] =>
  texts.flatMap((text) => (URL.canParse(text) && new URL(text).password) || []);

const pinnedSecrets = ({ policies }: Access): string[] =>
  namedSecrets(policies.flatMap(({ pinned }) => Object.entries(pinned)));

function credentialsIn({ endpoint, program }: Access): string[] {
  return [
    ...secretsOf(endpoint?.credentials),
    ...namedSecrets([
      ...(endpoint ? new URL(endpoint.url).searchParams : []),
      ...Object.entries(program?.env ?? {}),
      ...(program?.inheritEnv ?? []).map((name): [string, unknown] => [name, process.env[name]]),
      ...flagsOf(program?.args ?? []),
    ]),
    ...passwordsIn([...Object.values(program?.env ?? {}), ...(program?.args ?? [])]),
  ];
}

/** Lists the secrets to hide in this connection's settings and errors. */
export const secretsIn = (access: Access): string[] => [...credentialsIn(access), ...pinnedSecrets(access)];

/**
 * Lists the secrets to hide in the data that it returns. A pinned secret is always hidden, since evidence quotes the
 * arguments.
 */
export const secretsInData = (access: Access): string[] => [
  ...distinctive(credentialsIn(access)),
  ...pinnedSecrets(access),
];

export function shownUrl({ endpoint }: Access): string | null {
  return endpoint && redact(endpoint.url, namedSecrets([...new URL(endpoint.url).searchParams]));
}

/** `URL.origin` is the text "null" for a database's address, so this builds the origin itself. */
export function originOf({ url }: Endpoint): string {
  const { protocol, host } = new URL(url);
  return `${protocol}//${host}`;
}

export function shownArgs(access: Access): string[] {
  const secrets = secretsIn(access);
  return access.program?.args.map((arg) => redact(arg, secrets)) ?? [];
}

export function mayEdit(caller: Caller, { ownerId }: Pick<Connection, 'ownerId'>): boolean {
  return can(caller, ownerId ? 'connections:write' : 'connections:manage');
}

export function present(connection: Connection, caller: Caller): ConnectionReply {
  const { id, name, kind, uiUrl, settings, serves, limits, enabled, access, healthError, healthSince } = connection;
  const editable = mayEdit(caller, connection);
  return {
    id,
    name,
    kind,
    uiUrl,
    settings,
    serves,
    limits,
    enabled,
    owner: connection.ownerId ? 'personal' : 'workspace',
    // A path or an argument may be a secret that nothing marks as one, so only editors see them.
    url: editable ? shownUrl(access) : access.endpoint && originOf(access.endpoint),
    command: access.program && redact(access.program.command),
    args: editable ? shownArgs(access) : [],
    envNames: Object.keys(access.program?.env ?? {}),
    inheritEnv: access.program?.inheritEnv ?? [],
    credentialKinds: kindsOf(access.endpoint?.credentials),
    ca: access.endpoint?.ca ?? null,
    health: healthSince && { ok: !healthError, error: healthError, since: iso(healthSince) },
    editable,
    createdAt: iso(connection.createdAt),
  };
}
