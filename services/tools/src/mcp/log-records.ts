import type { CallToolResult } from '@modelcontextprotocol/client';
import { parseJson, toLogLine, type LogLine } from '../logs/line';
import { textsOf } from './result';

const LIST_NAME = /^(?:response|results?|logs|items|records|entries|events|hits|data)$/i;
const DATED_LINE = /^\[?(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:?\d\d))\]?\s+(.+)/;

function listIn(value: unknown, depth = 0): unknown[] {
  if (Array.isArray(value)) return value;
  if (!value || typeof value !== 'object') return [];
  const list = Object.entries(value).find(([name, item]) => LIST_NAME.test(name) && typeof item === 'object');
  return list && depth < 3 ? listIn(list[1], depth + 1) : [value];
}

function fromText(text: string): unknown {
  const [, time, message] = DATED_LINE.exec(text) ?? [];
  return time ? { time, message } : parseJson(text);
}

/** CLS's server ends a reply with this when it is longer than `MAX_LENGTH`, which its sample configuration sets. */
const CUT_MARK = '...(truncated)';

export const isCut = (result: CallToolResult): boolean => textsOf(result).some((text) => text.endsWith(CUT_MARK));

function recordsBeforeCut(text: string): unknown[] {
  const records = parseJson(`${text.slice(0, text.lastIndexOf('},{"') + 1)}]`);
  if (Array.isArray(records)) return records;
  throw new Error('The server cut its reply short before one whole record. Raise its MAX_LENGTH.');
}

/** Reads the records in a reply, which is a JSON list, perhaps in an envelope, or has one record on each line. */
export function recordsIn(result: CallToolResult): unknown[] {
  const structured = listIn(result.structuredContent);
  if (structured.some(lineOf)) return structured;
  return textsOf(result).flatMap((text) => {
    if (text.startsWith('[{') && text.endsWith(CUT_MARK)) return recordsBeforeCut(text);
    const json = parseJson(text);
    return json === undefined ? text.split(/\r?\n/).filter(Boolean) : listIn(json);
  });
}

export function lineOf(given: unknown): LogLine | null {
  const record = typeof given === 'string' ? fromText(given) : given;
  const { Time, Source, HostName, LogJson } = Object(record) as Record<string, unknown>;
  if (typeof LogJson !== 'string' || typeof Time !== 'number') return toLogLine(record);
  // CLS keeps the program's own fields as a string of JSON.
  const fields = Object(parseJson(LogJson)) as Record<string, unknown>;
  const known = { time: Time };
  const outer = { source: HostName || Source, ...Object(fields.__TAG__) };
  return toLogLine({ ...outer, ...fields }, known) ?? toLogLine({ ...outer, ...fields, text: LogJson }, known);
}
