import { InquestError } from '@inquest/contracts';
import { toStorable } from '@inquest/redaction';

export const MAX_DEPTH = 64;
/** Real alerts that fill a 64 MB body have fewer values than this. */
const MAX_VALUES = 4_000_000;

const [QUOTE, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT, COMMA] = Buffer.from('"\\[]{},');
const MAY_BE_UNSTORABLE = /\\u(0000|d[89a-f])/i;

/**
 * Refuses JSON that is too deep or has too many values. It runs before parsing, which takes about 50 bytes of heap per
 * bracket.
 */
export function refuseCostlyJson(bytes: Uint8Array, maxDepth = MAX_DEPTH): void {
  if (bytes.length <= maxDepth) return;
  for (let at = 0, depth = 0, values = 0, inString = false; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) inString = !inString;
    else if (inString) at += byte === BACKSLASH ? 1 : 0;
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
    else if (byte === COMMA || byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      if (++values > MAX_VALUES) throw new InquestError('TOO_LARGE', `The body holds more than ${MAX_VALUES} values.`);
      if (byte !== COMMA && ++depth > maxDepth)
        throw new InquestError('INVALID_INPUT', `The body is nested more than ${maxDepth} levels deep.`);
    }
  }
}

function storableValue(_key: string, value: unknown): unknown {
  if (typeof value === 'string') return toStorable(value);
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [toStorable(key), item]));
}

export function parseJson(bytes: Uint8Array): unknown {
  refuseCostlyJson(bytes);
  const text = new TextDecoder().decode(bytes);
  try {
    return JSON.parse(text.trim() || '{}', MAY_BE_UNSTORABLE.test(text) ? storableValue : undefined);
  } catch (error) {
    throw new InquestError('INVALID_INPUT', `The body is not JSON: ${toStorable((error as Error).message)}`);
  }
}
