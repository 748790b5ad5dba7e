import type { Entity } from '@inquest/contracts';
import { entryOf, groupBy } from '../collections';
import type { SystemView } from '../system-view';
import { simultaneous, type Trouble } from '../symptom/trouble';
import type { AnyTelemetry } from '../telemetry';
import type { LogRecord } from '../events/records';
import { MINUTE } from '../window';
import { type NamedError, readError } from './named-errors';
import { originReader } from './origins';
import { withoutRepeats } from './repeats';
import { serverOf } from './servers';
import { isErrorLine } from './templates';

/** An error that names its cause, which one service began to log with the trouble. */
export interface Outbreak {
  writer: Entity;
  server: Entity | undefined;
  error: NamedError;
  since: number;
  /** From `since` on, the oldest first. */
  records: LogRecord[];
  /** How many there were in all the time before. */
  before: number;
  source: number;
}

interface Line {
  record: LogRecord;
  source: number;
  writer: Entity;
}

/** One or two lines are a blip. */
const FEWEST_LINES = 3;
/** The quiet before a new error must have lasted a minute or, where samples come fast, this many of them. */
const QUIET_STEPS = 10;
/** An error is new if it comes this many times as often as before. */
const RISE = 10;
/** Under this share of a service's additional errors, it is not why the service fails. */
const LEAST_SHARE = 0.1;

/** A search for errors alone returns nothing from the quiet time before them, which its counts show was looked at. */
function watchedSince(telemetry: AnyTelemetry[], hasOtherLines: boolean): number {
  const firsts = telemetry.flatMap(({ logs = [], metrics = [] }) => [
    logs.reduce((first, { time }) => Math.min(first, time), Infinity),
    hasOtherLines ? Infinity : metrics.reduce((first, { times }) => Math.min(first, times[0] ?? Infinity), Infinity),
  ]);
  return Math.min(...firsts);
}

/** How many more of the lines came from `since` on than their earlier rate would have it. */
function excessOf(lines: Line[], start: number, since: number, until: number): number {
  const before = lines.filter(({ record }) => record.time < since).length;
  const during = lines.filter(({ record }) => record.time >= since && record.time <= until).length;
  return during - (before * (until - since)) / (since - start);
}

/** The first of the lines that came with the trouble, if they are new. `lines` are in order of time. */
function firstOf(lines: Line[], start: number, trouble: Trouble): number {
  const slack = simultaneous(trouble) + MINUTE;
  const quiet = Math.min(MINUTE, QUIET_STEPS * trouble.step);
  const last = lines.at(-1)?.record.time ?? -Infinity;
  if (last < trouble.latest - slack) return -1;
  return lines.findIndex(({ record: { time } }, before) => {
    const count = lines.length - before;
    if (time < trouble.earliest - slack || time - start < quiet || count < FEWEST_LINES) return false;
    // A stray line long before the others is not their beginning.
    const isStray = (lines[before + 1]?.record.time ?? time) - time > Math.max(MINUTE, (last - time) / 2);
    return !isStray && (count - 1) * (time - start) >= RISE * Math.max(before, 0.5) * (last - time);
  });
}

export function outbreaksIn(telemetry: AnyTelemetry[], view: SystemView, trouble: Trouble): Outbreak[] {
  // A result that was cut off cannot show that a line is new.
  const whole = telemetry.map((one) => (one.truncated?.includes('logs') ? { ...one, logs: [] } : one));
  const writerOf = originReader(view.entities);
  const inputs = withoutRepeats(whole);
  const errors = inputs.flatMap((logs, source) =>
    logs.filter(isErrorLine).map((record): Line => ({ record, source, writer: writerOf(record) })),
  );
  const start = watchedSince(whole, errors.length < inputs.reduce((sum, logs) => sum + logs.length, 0));
  errors.sort((a, b) => a.record.time - b.record.time);

  return [...groupBy(errors, ({ writer }) => writer)].flatMap(([writer, own]) => {
    const read = new Map<string, NamedError | null>();
    const servers = new Map<string, Entity | null>();
    const named = own.flatMap((line) => {
      const error = entryOf(read, line.record.message, () => readError(line.record.message) ?? null);
      if (!error) return [];
      const whom = [error.system, ...error.addresses.map(({ host, port }) => `${host}:${port}`)].join();
      const server = entryOf(servers, whom, () => serverOf(error, writer, view) ?? null) ?? undefined;
      return [
        { ...line, error, server, key: `${error.sign} ${server?.name ?? error.system ?? error.addresses[0]?.host}` },
      ];
    });
    return [...groupBy(named, ({ key }) => key).values()].flatMap((lines): Outbreak[] => {
      const before = firstOf(lines, start, trouble);
      const first = lines[before];
      if (!first) return [];
      const records = lines.slice(before).map(({ record }) => record);
      const since = first.record.time;
      if (records.length < LEAST_SHARE * excessOf(own, start, since, records.at(-1)?.time ?? since)) return [];
      return [{ writer, server: first.server, error: first.error, since, records, before, source: first.source }];
    });
  });
}
