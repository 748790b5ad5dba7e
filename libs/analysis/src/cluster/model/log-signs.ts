import { type LogSign, signIn } from '@inquest/catalogue';
import type { Log } from './state';

/** A slow call or a full cache does not explain the state of a container. */
export type SignKind = Exclude<LogSign, 'timed_out' | 'store_memory'>;

export interface Sign {
  kind: SignKind;
  time: number;
  text: string;
}

const ERROR =
  /\b(error|fatal|panic|critical|emerg|fail(ed|ure)?|cannot|unable|denied|invalid)\b|\w(Exception|Error)\b/i;

function kindOf(text: string): SignKind | undefined {
  const sign = signIn(text);
  return sign === 'timed_out' || sign === 'store_memory' ? undefined : sign;
}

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
