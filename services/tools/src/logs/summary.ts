import { abridge, withoutFrames } from '@inquest/catalogue';
import { redact } from '@inquest/redaction';
import type { ToolResult } from '../tool/connector';
import type { LogLine } from './line';

const MAX_RECORDS = 10;
/** Ten of these, with their other fields, fit in an excerpt. */
const MAX_SHOWN = 220;

export const NO_LOGS = 'No parseable logs matched.';

export interface Total {
  count: number;
  /** False when the source cannot count, and this is only what it returned. */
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

/** One of each kind of line before a second of any, so that a flood of one cannot hide the rest. Newest first. */
function varied(lines: LogLine[]): LogLine[] {
  const seen = new Map<string, number>();
  return lines
    .toSorted((a, b) => b.time - a.time)
    .map((line) => {
      const kind = `${line.service} ${line.message.slice(0, 80).replace(/[\da-f-]*\d[\da-f-]*/g, '0')}`;
      seen.set(kind, (seen.get(kind) ?? 0) + 1);
      return { line, repeat: seen.get(kind)! };
    })
    .sort((a, b) => a.repeat - b.repeat)
    .slice(0, MAX_RECORDS)
    .map(({ line }) => line)
    .sort((a, b) => b.time - a.time);
}

/** At most ten records under their heading, and the same records at more length for whoever reads on. */
export function summarise(heading: string, lines: LogLine[]): { excerpt: string; text: string } {
  const shown = varied(lines);
  const write = (max: number): string =>
    [`${heading} Showing ${shown.length}.`, ...shown.map((line) => format(line, max))].join('\n');
  return { excerpt: write(MAX_SHOWN), text: write(Infinity) };
}

/** The answer to someone's own query. It has no baseline, so it does not go to the engine. */
export function searchResult(lines: LogLine[], total: Total): ToolResult {
  if (!lines.length) return { status: 'empty', note: NO_LOGS };
  return {
    status: 'ok',
    ...summarise(`Matching records: ${inWords(total)}.`, lines),
    truncated: !total.exact || total.count > MAX_RECORDS,
  };
}
