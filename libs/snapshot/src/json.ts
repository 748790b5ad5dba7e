import { JSONParser } from '@streamparser/json';
import { z } from 'zod';

/** A fault in a snapshot. Its message is meant for the person who supplied it. */
export class SnapshotError extends Error {
  constructor(
    message: string,
    readonly code: 'INVALID_INPUT' | 'TOO_LARGE' = 'INVALID_INPUT',
  ) {
    super(message);
  }
}

const decoder = new TextDecoder();
const NEWLINE = 0x0a;

/** Runs `read`, and prefixes the message of any `SnapshotError` with the place. */
export function at<Result>(place: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof SnapshotError ? new SnapshotError(`${place}: ${error.message}`, error.code) : error;
  }
}

function parseText(text: string, advice = ''): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as SyntaxError;
    const position = /position (\d+)/.exec(message)?.[1];
    const line = position ? text.slice(0, Number(position)).split('\n').length : 1;
    const hint = text.includes('\0') ? 'it must be saved as UTF-8' : message.replace(/\s+/g, ' ');
    throw new SnapshotError(`not valid JSON${line > 1 ? ` on line ${line}` : ''} (${hint})${advice}`);
  }
}

export function parseJson(bytes: Uint8Array): unknown {
  return parseText(decoder.decode(bytes));
}

/** Parses a large document, and keeps only what `replace` makes of each item of the list at `path`. */
export function parseJsonReplacing(bytes: Uint8Array, path: string, replace: (item: unknown) => unknown): unknown {
  const parser = new JSONParser({ paths: ['$', path] });
  let whole: unknown;
  let isValid = true;
  parser.onValue = ({ value, key, parent, stack }) => {
    if (stack.length === 0) whole = value;
    else if (Array.isArray(parent)) (parent as unknown[])[Number(key)] = replace(value);
  };
  parser.onError = () => {
    isValid = false;
  };
  parser.write(bytes);
  if (isValid && whole !== undefined) return whole;
  // Node's own parser gives a better message about where the error is.
  parseJson(bytes);
  throw new SnapshotError('not a JSON object in UTF-8');
}

/** Decodes one line at a time, so that a large file never becomes one string. */
export function forEachJsonLine(bytes: Uint8Array, visit: (value: unknown) => void): void {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let line = 1, start = 0; start < buffer.length; line++) {
    const newline = buffer.indexOf(NEWLINE, start);
    const end = newline < 0 ? buffer.length : newline;
    const text = decoder.decode(buffer.subarray(start, end));
    if (text.trim()) at(`line ${line}`, () => visit(parseText(text, '; each line must hold one whole export request')));
    start = end + 1;
  }
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
  object: 'an object',
  record: 'an object',
};

/** Words the issues for which a schema has no message of its own. */
function requirementOf(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type') return `must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
  return issue.code === 'invalid_value' ? `must be one of ${issue.values.join(', ')}` : undefined;
}

/** Parses with a schema. The error names the first problem: where it is, what was expected, and what was found. */
export function checked<Schema extends z.ZodType>(schema: Schema, json: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(json, { error: requirementOf, reportInput: true });
  const [issue] = error?.issues ?? [];
  if (!issue) return data as z.output<Schema>;
  const place = z.core.toDotPath(issue.path) || 'it';
  if (!issue.message.startsWith('must ')) throw new SnapshotError(`${place}: ${issue.message}`);
  const found = issue.input === undefined ? 'is missing' : `is ${JSON.stringify(issue.input).slice(0, 60)}`;
  throw new SnapshotError(`${place} ${issue.message}, but ${found}`);
}
