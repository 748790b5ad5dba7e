import type { Log } from './state';

// What programs print when they fail for a reason outside their code. The first pattern that fits a line decides.
const SIGNS = {
  connections_full:
    /too many connections|too many clients|remaining connection slots|max number of clients|max_(user_)?connections'? (resource|active)|exceeded the 'max_/i,
  read_only_store:
    /--(super-)?read-only option|in a read-only transaction|READONLY You can't write|NotWritablePrimary|running in read-only mode/i,
  login_refused:
    /access denied for user|authentication failed|\bWRONGPASS\b|\bNOAUTH\b|ACCESS_REFUSED|login failed for user|invalid (username-)?password|no pg_hba\.conf entry|bad credentials/i,
  no_database: /unknown database|database "[^"]*" does not exist/i,
  port_in_use: /address (already )?in use|EADDRINUSE|port \d+ (is|was) already in use/i,
  out_of_memory: /OutOfMemoryError|heap out of memory|runtime: out of memory|OutOfMemoryException|\bMemoryError\b/,
  disk_full: /no space left on device|ENOSPC|disk quota exceeded/i,
  read_only_files: /read-only file system|EROFS/i,
  permission: /permission denied|EACCES|operation not permitted|AccessDeniedException/i,
  wrong_platform: /exec format error/i,
  certificate: /x509: |certificate (has expired|verify failed)|PKIX path|CERT_HAS_EXPIRED/i,
  missing_setting:
    /could not resolve placeholder|KeyError: '[A-Z][A-Z\d_]+'|(environment|env) var\w* .{0,80}(not set|missing|required|not defined|must be|empty)|(missing|required) .{0,30}(environment|env) var|\b[A-Z]+_[A-Z\d_]+"? (is not set|is required|must be set|not set)/,
  unknown_host:
    /no such host|UnknownHost|ENOTFOUND|EAI_AGAIN|name or service not known|(could not|unable to|cannot|failed to) (resolve|translate) (host|address)|failure in name resolution|name does not resolve|host not found|unknown (mysql )?server host|bad address '|lookup \S+ on \S+:53|lookup \S+: i\/o timeout|name resolver error|DNS resolution failed/i,
  unreachable:
    /connection refused|ECONNREFUSED|ETIMEDOUT|EHOSTUNREACH|connect(ion)? timed? ?out|i\/o timeout|no route to host|communications link failure|(can't|cannot|could not|couldn't|unable to|failed to|not possible to|wasn't able to) connect|UnableToConnect|no healthy upstream|upstream connect error|code = Unavailable/i,
  waiting: /waiting for \S+/i,
} as const;

export type SignKind = keyof typeof SIGNS;

export interface Sign {
  kind: SignKind;
  time: number;
  text: string;
}

const ERROR =
  /\b(error|fatal|panic|critical|emerg|fail(ed|ure)?|cannot|unable|denied|invalid)\b|\w(Exception|Error)\b/i;
const STACK_FRAME = /^\s*(at \S+.*[(:]|\.\.\. \d+ (more|common frames)|File ".*", line \d+)/;

function kindOf(text: string): SignKind | undefined {
  return (Object.keys(SIGNS) as SignKind[]).find((kind) => SIGNS[kind].test(text));
}

export const isStackFrame = (text: string): boolean => STACK_FRAME.test(text);
export const hasSign = (text: string): boolean => kindOf(text) !== undefined;
export const isError = (text: string): boolean => ERROR.test(text);

/** The latest first. */
export function signsIn(lines: Log['lines']): Sign[] {
  return lines
    .flatMap((line) => {
      const kind = kindOf(line.text);
      return kind ? [{ ...line, kind }] : [];
    })
    .reverse();
}

/** The words of a line that could be host names or IP addresses. */
export const hostsIn = (text: string): string[] => text.toLowerCase().match(/[a-z\d]+(?:[.-]+[a-z\d]+)*/g) ?? [];

export const namesHost = (text: string, host: string): boolean =>
  hostsIn(text).some((word) => word === host || word.startsWith(`${host}.`));

const LOOKUPS = [
  /lookup ([\w.-]+)/i,
  /(?:UnknownHostException|ENOTFOUND|EAI_AGAIN):? ([\w.-]+)/,
  /(?:host name|host|upstream|address|failed for):? ["']?([\w.-]+)["':]/i,
  /resolve host:? ([\w.-]+)/i,
];

/** The name that a failed lookup was for. */
export function lookedUp(text: string): string | undefined {
  return LOOKUPS.map((pattern) => pattern.exec(text)?.[1]?.toLowerCase().replace(/\.$/, '')).find(Boolean);
}
