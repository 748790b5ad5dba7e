import { InquestError } from '@inquest/contracts';
import { mend } from '@inquest/redaction';

export const MAX_DEPTH = 64;

const [QUOTE, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');
const MAY_NEED_MENDING = /\\u(0000|d[89a-f])/i;

/** Looks before parsing, since parsing megabytes of brackets is what costs. */
export function isTooDeep(bytes: Uint8Array): boolean {
  for (let at = 0, depth = 0, inString = false; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) inString = !inString;
    else if (inString) at += byte === BACKSLASH ? 1 : 0;
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
    else if ((byte === OPEN_ARRAY || byte === OPEN_OBJECT) && ++depth > MAX_DEPTH) return true;
  }
  return false;
}

function mendValue(_key: string, value: unknown): unknown {
  if (typeof value === 'string') return mend(value);
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [mend(key), item]));
}

export function parseJson(bytes: Uint8Array): unknown {
  if (isTooDeep(bytes))
    throw new InquestError('INVALID_INPUT', `The body is nested more than ${MAX_DEPTH} levels deep.`);
  const text = new TextDecoder().decode(bytes);
  try {
    return JSON.parse(text.trim() || '{}', MAY_NEED_MENDING.test(text) ? mendValue : undefined);
  } catch (error) {
    throw new InquestError('INVALID_INPUT', `The body is not JSON: ${mend((error as Error).message)}`);
  }
}
