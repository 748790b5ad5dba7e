import { LOG_ERRORS, type LogRecord, type MetricSeries, type Telemetry } from '@inquest/analysis';
import { isErrorLevel, TERSE_ERROR, TERSE_WARNING } from '@inquest/catalogue';
import type { Subject } from '@inquest/contracts';
import type { Provenance, ToolResult } from '../tool/connector';
import { windowOf, type Range, type Window } from '../tool/window';
import type { LogLine } from './line';
import { inWords, NO_LOGS, summarise, type Total } from './summary';

const ERROR_WORDS = ['error', 'exception', 'fatal', 'panic', 'critical'];
const WARNING_WORDS = ['warn', 'warning'];
/** These include the levels of syslog and java.util.logging, and the numeric levels of pino and bunyan. */
const ERROR_LEVELS = 'error err fatal panic critical crit severe alert emerg emergency 50 60'.split(' ');
const WARNING_LEVELS = [...WARNING_WORDS, '40'];

export interface LogFilter {
  /** An empty list means all services. */
  services: string[];
  /** `words` are searched for in a line's text, and `levels` in the field that states its level. */
  words: string[];
  levels: string[];
  /** Patterns, in RE2's syntax, for the lines that state such a level without any of the words. */
  marks: string[];
}

export interface Lines {
  lines: LogLine[];
  /** Whether these are all the matching lines in the range. */
  whole: boolean;
}

/** Lines counted on the server. Each time is the end of its bucket. A bucket may be missing, or come in parts. */
export interface Counts {
  service: string;
  buckets: [time: number, count: number][];
}

/** What a log store must do for a plan with no model to use it. */
export interface LogStore {
  /** Fetches the earliest matching lines in the range. */
  fetch(filter: LogFilter, range: Range): Promise<Lines>;
  provenance(filter: LogFilter, range: Range): Provenance;
  /** A store that can count provides one of these two methods. */
  histogram?(filter: LogFilter, range: Range, step: number): Promise<Counts[]>;
  count?(filter: LogFilter, range: Range): Promise<number | null>;
}

/** Fetching examples takes three queries for each service, so the number of services is limited. */
const MAX_SERVICES = 5;
const BUCKETS = 120;
/** Any store that counts by service can return this many lines in one reply. */
const FEW_LINES = 300;
/** A count of errors is not trusted if more than this share of its sampled lines are not errors. */
const MAX_NON_ERROR_SHARE = 0.2;

interface Sample {
  baseline: Lines;
  /** The lines just before the pivot, and those since. */
  recent: [leadIn: Lines, sincePivot: Lines];
}

/**
 * Samples the window. One search is enough if it returns everything. Otherwise each part is searched separately, so
 * that none crowds out another.
 */
async function sample(store: LogStore, filter: LogFilter, window: Window, expected = 0): Promise<Sample> {
  const { from, quietUntil, pivot, to } = window;
  const all = expected < FEW_LINES && to > from ? await store.fetch(filter, { from, to }) : undefined;
  const fetch = (start: number, end: number): Promise<Lines> | Lines =>
    end > start && !all?.whole
      ? store.fetch(filter, { from: start, to: end })
      : { lines: all?.lines.filter(({ time }) => time >= start && time < end) ?? [], whole: true };
  const [baseline, ...recent] = await Promise.all([
    fetch(from, quietUntil),
    fetch(quietUntil, pivot),
    fetch(pivot, to),
  ]);
  return { baseline, recent };
}

const linesOf = (parts: Lines[]): LogLine[] => parts.flatMap(({ lines }) => lines);

/** A search for error words can also match an info or debug line. */
const isBelowWarning = ({ level = '' }: LogLine): boolean => /^(info|debug|trace|notice)/.test(level);

/** Whether so many of a service's matches are not errors that their count cannot serve as an error rate. */
function isMiscounted(service: string, lines: LogLine[]): boolean {
  const own = lines.filter((line) => line.service === service);
  return own.filter(({ level = 'error' }) => !isErrorLevel(level)).length > MAX_NON_ERROR_SHARE * own.length;
}

function toRecords(lines: LogLine[]): LogRecord[] {
  return lines.flatMap(({ time, service, pod, namespace, traceId, level = 'error', message, exception }) => {
    // The engine treats non-error lines as a measure of activity, and a search for errors cannot measure that.
    if (!service || !isErrorLevel(level)) return [];
    const text = exception && exception !== message ? `${message} ${exception}` : message;
    return [{ time, service, pod, namespace, traceId, level, message: text }];
  });
}

/**
 * Only a complete baseline can show that an error is new. With none, the logs are marked as truncated, and show only
 * that errors exist.
 */
function logTelemetry(samples: Sample[]): Telemetry {
  const sound = samples.filter(({ baseline }) => baseline.whole);
  const used = sound.length ? sound : samples;
  const logs = toRecords(used.flatMap(({ baseline, recent }) => linesOf([baseline, ...recent])));
  return sound.length ? { logs } : { logs, truncated: ['logs'] };
}

function toSeries({ service, buckets }: Counts, { from, to }: Range, step: number): MetricSeries {
  const counts = new Map<number, number>();
  for (const [time, count] of buckets) {
    const slot = Math.round(time / step);
    counts.set(slot, (counts.get(slot) ?? 0) + count);
  }
  const first = Math.ceil(from / step) + 1;
  // Only whole buckets are used, because a partial one would look like a drop.
  const slots = Array.from({ length: Math.max(0, Math.floor(to / step) - first + 1) }, (_, index) => first + index);
  return {
    name: LOG_ERRORS,
    labels: { service },
    type: 'gauge',
    unit: 'per_second',
    times: slots.map((slot) => slot * step),
    values: slots.map((slot) => ((counts.get(slot) ?? 0) * 1000) / step),
  };
}

interface Tally extends Counts {
  before: number;
  after: number;
}

/** Sums each service's lines before and after the pivot. The services whose rate rose most come first. */
function tally(counts: Counts[], { from, pivot, to }: Window): Tally[] {
  const sum = (buckets: Counts['buckets']): number => buckets.reduce((total, [, count]) => total + count, 0);
  const rise = ({ before, after }: Tally): number =>
    (after + 1) / ((before * (to - pivot)) / Math.max(1, pivot - from) + 1);
  return counts
    .map((each) => {
      const before = sum(each.buckets.filter(([time]) => time <= pivot));
      return { ...each, before, after: sum(each.buckets) - before };
    })
    .sort((a, b) => rise(b) - rise(a));
}

async function totalOf(store: LogStore, filter: LogFilter, range: Range, parts: Lines[]): Promise<Total> {
  const count = linesOf(parts).length;
  if (parts.every(({ whole }) => whole)) return { count, exact: true };
  const counted = await store.count?.(filter, range);
  return counted == null ? { count, exact: false } : { count: counted, exact: true };
}

/**
 * Surveys errors before and after the onset. At first it covers all services. Once there are suspects, it covers those,
 * with warnings too.
 */
export async function surveyLogs(store: LogStore, subject: Subject): Promise<ToolResult> {
  const services = subject.suspects.filter(({ kind }) => kind === 'service').map(({ name }) => name);
  const filter = services.length
    ? {
        services,
        words: [...ERROR_WORDS, ...WARNING_WORDS],
        levels: [...ERROR_LEVELS, ...WARNING_LEVELS],
        marks: [TERSE_ERROR, TERSE_WARNING],
      }
    : { services, words: ERROR_WORDS, levels: ERROR_LEVELS, marks: [TERSE_ERROR] };
  const exact = windowOf(subject);
  const step = Math.max(5, Math.ceil((exact.to - exact.from) / BUCKETS / 1000)) * 1000;
  // Buckets lie on multiples of the step, so counts are true only between such multiples.
  const floor = (time: number): number => Math.floor(time / step) * step;
  const window = store.histogram
    ? {
        ...exact,
        from: floor(exact.from),
        quietUntil: floor(exact.quietUntil),
        pivot: floor(exact.pivot),
        to: floor(exact.to - 1) + step,
      }
    : exact;
  const provenance = store.provenance(filter, window);

  const tallies = store.histogram && tally(await store.histogram(filter, window, step), window);
  const named = tallies?.flatMap(({ service }) => service || []).slice(0, MAX_SERVICES) ?? services;
  const filters = named.length ? named.map((service) => ({ ...filter, services: [service] })) : [filter];
  const sampleOf = (each: LogFilter): Promise<Sample> => {
    const known = tallies?.find(({ service }) => service === (each.services[0] ?? ''));
    return sample(store, each, window, known && known.before + known.after);
  };
  const samples = tallies?.length === 0 ? [] : await Promise.all(filters.map(sampleOf));
  const sampled = linesOf(samples.flatMap(({ baseline, recent }) => [baseline, ...recent]));
  const recent = linesOf(samples.flatMap((each) => each.recent)).filter((line) => !isBelowWarning(line));
  const shown = recent.length ? recent : sampled.filter((line) => !isBelowWarning(line));
  if (!shown.length) return { ...provenance, status: 'empty', note: NO_LOGS };

  const { from, pivot, to } = window;
  const exactTotal = (all: Tally[], side: 'before' | 'after'): Total => ({
    count: all.reduce((sum, each) => sum + each[side], 0),
    exact: true,
  });
  const partsBefore = samples.flatMap(({ baseline, recent: [leadIn] }) => [baseline, leadIn]);
  const partsAfter = samples.map(({ recent: [, sincePivot] }) => sincePivot);
  const [before, after] = await Promise.all([
    tallies ? exactTotal(tallies, 'before') : totalOf(store, filter, { from, to: pivot }, partsBefore),
    tallies ? exactTotal(tallies, 'after') : totalOf(store, filter, { from: pivot, to }, partsAfter),
  ]);
  const byService = tallies
    ?.slice(0, MAX_SERVICES)
    .map((each) => `${each.service || 'others'} ${each.before} → ${each.after}`);
  const heading = [
    `${services.length ? 'Errors and warnings' : 'Errors'}: ${inWords(before)} before ${new Date(pivot).toISOString()}, ${inWords(after)} since`,
    byService ? ` (${byService.join(', ')}).` : '.',
  ].join('');
  // The survey of suspects counts warnings too, so only the first survey gives an error rate.
  const counted = services.length
    ? []
    : (tallies ?? []).filter(({ service }) => service && !isMiscounted(service, sampled));
  const metrics = counted.map((each) => ({
    ...toSeries(each, exact, step),
    query: provenance.query,
    link: provenance.link,
  }));
  return {
    ...provenance,
    status: 'ok',
    ...summarise(heading, shown),
    telemetry: { ...logTelemetry(samples), ...(metrics.length > 0 && { metrics }) },
    truncated: samples.some((each) => [each.baseline, ...each.recent].some(({ whole }) => !whole)),
  };
}
