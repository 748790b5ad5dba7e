import { abridge, withoutFrames } from '@inquest/catalogue';
import { redact } from '@inquest/redaction';
import type { ToolResult } from '../tool/connector';
import type { LogLine } from './line';

const MAX_RECORDS = 10;
/** Ten messages of this length, with their other fields, fit in an excerpt. */
const MAX_SHOWN = 220;

export const NO_LOGS = 'No parseable logs matched.';

export interface Total {
  count: number;
  /** It is false when the source cannot count. `count` is then only the number of lines that it returned. */
  exact: boolean;
}

export const inWords = ({ count, exact }: Total): string => `${exact ? '' : 'at least '}${count}`;

function format(
  { time, level, service, host, event, message, latency, exception, requestId }: LogLine,
  max: number,
): string {
  const brief = (text: string): string => {
    const line = (text.length > max ? withoutFrames(text) : text).replace(/\s+/g, ' ').trim();
    // The redactor would not recognise part of a secret.
    return line.length > max ? abridge(redact(line), max) : line;
  };
  const details = Object.entries({ host, event, latency, exception, requestId }).flatMap(([name, value]) =>
    value && value !== message ? `${name}=${brief(value)}` : [],
  );
  return [new Date(time).toISOString(), level?.toUpperCase(), service && `[${service}]`, brief(message), ...details]
    .filter(Boolean)
    .join(' ');
}

/**
 * Picks one line of each kind before a second of any, so that a flood of one message cannot hide the rest. The newest
 * comes first.
 */
function varied(lines: LogLine[]): LogLine[] {
  const seen = new Map<string, number>();
  return lines
    .toSorted((a, b) => b.time - a.time)
    .map((line) => {
      const kind = `${line.service} ${line.message.slice(0, 80).replace(/[\da-f-]*\d[\da-f-]*/g, '0')}`;
      const repeat = (seen.get(kind) ?? 0) + 1;
      seen.set(kind, repeat);
      return { line, repeat };
    })
    .sort((a, b) => a.repeat - b.repeat)
    .slice(0, MAX_RECORDS)
    .map(({ line }) => line)
    .sort((a, b) => b.time - a.time);
}

/** Writes at most ten records under a heading: shortened in `excerpt`, and in full in `text`. */
export function summarise(heading: string, lines: LogLine[]): { excerpt: string; text: string } {
  const shown = varied(lines);
  const write = (max: number): string =>
    [`${heading} Showing ${shown.length}.`, ...shown.map((line) => format(line, max))].join('\n');
  return { excerpt: write(MAX_SHOWN), text: write(Infinity) };
}

/** Makes the result of a query that a person or a model wrote. It has no baseline, so it does not go to the engine. */
export function searchResult(lines: LogLine[], total: Total): ToolResult {
  if (!lines.length) return { status: 'empty', note: NO_LOGS };
  return {
    status: 'ok',
    ...summarise(`Matching records: ${inWords(total)}.`, lines),
    truncated: !total.exact || total.count > MAX_RECORDS,
  };
}
