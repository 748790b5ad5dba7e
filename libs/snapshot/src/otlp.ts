import type { LogRecord, Origin, Span } from '@inquest/analysis';
import { z } from 'zod';
import { at, checked } from './json';
import { ORIGIN_ATTRIBUTES, PEER_ATTRIBUTES, SPAN_KINDS, STATUS_CODES, STATUS_ERROR } from './otlp-fields';

// Reads OTLP/JSON, one export request at a time.

/** A time before this, in April 1970, was written in a coarser unit. */
const EARLIEST_MICROSECONDS = 1e13;
/** Each level has four severity numbers, from 1. */
const LEVELS = ['TRACE', 'DEBUG', 'INFO', 'WARN', 'ERROR', 'FATAL'];
const SEVERITIES = [undefined, ...LEVELS.flatMap((level) => ['', 2, 3, 4].map((step) => level.toLowerCase() + step))];

/** A schema for a value that `read` turns into a number, or into NaN if it is not what `requirement` says. */
function numberFrom(read: (raw: unknown) => number, requirement: string): z.ZodType<number> {
  return z.transform((raw, context) => {
    const value = read(raw);
    if (Number.isNaN(value)) context.issues.push({ code: 'custom', message: requirement, input: raw });
    return value;
  });
}

/** The result is precise to the microsecond, which a double holds exactly. */
function millisecondsOf(nanoseconds: unknown): number {
  const isDigits = typeof nanoseconds === 'string' && /^\d+$/.test(nanoseconds);
  const ofNumber = typeof nanoseconds === 'number' ? Math.floor(nanoseconds / 1e3) : NaN;
  const microseconds = isDigits ? Number(nanoseconds.slice(0, -3)) : ofNumber;
  return microseconds > EARLIEST_MICROSECONDS && microseconds <= Number.MAX_SAFE_INTEGER ? microseconds / 1e3 : NaN;
}

/**
 * Reads an enum. OTLP writes it as a number, but other writers use a string of digits or a name such as
 * `SPAN_KIND_CLIENT`.
 */
function numberOf(raw: unknown, names: readonly (string | undefined)[]): number {
  if (typeof raw !== 'string') return typeof raw === 'number' ? raw : NaN;
  const word = raw.toLowerCase().replace(/^.*_/, '');
  if (/^\d*$|^unspecified$/.test(word)) return Number(word) || 0;
  return names.includes(word) ? names.indexOf(word) : NaN;
}

const enumerated = (names: readonly (string | undefined)[]): z.ZodOptional<z.ZodNullable<z.ZodType<number>>> =>
  numberFrom((raw) => numberOf(raw, names), "must be one of OTLP's numbers or names").nullish();

const time = numberFrom(millisecondsOf, 'must be in nanoseconds since 1970');
const text = z.string();
const optionalText = text.nullish();
const anyValue = z.record(z.string(), z.unknown());
const attributes = z.array(z.object({ key: optionalText, value: z.unknown().optional() })).nullish();
const textValue = z.object({ stringValue: text });
const resource = z.object({ attributes }).nullish();

const span = z.object({
  traceId: text,
  spanId: text,
  parentSpanId: optionalText,
  name: optionalText,
  kind: enumerated(SPAN_KINDS),
  startTimeUnixNano: time,
  endTimeUnixNano: time,
  status: z.object({ code: enumerated(STATUS_CODES) }).nullish(),
  attributes,
});

/** Zero stands for a time that is not known. */
const knownTime = z.preprocess((raw) => (raw && raw !== '0' ? raw : undefined), time.optional()).optional();

const logRecord = z
  .object({
    timeUnixNano: knownTime,
    observedTimeUnixNano: knownTime,
    severityNumber: enumerated(SEVERITIES),
    severityText: optionalText,
    body: anyValue.nullish(),
    traceId: optionalText,
    spanId: optionalText,
  })
  .refine(
    (record) => record.timeUnixNano ?? record.observedTimeUnixNano,
    'it has neither timeUnixNano nor observedTimeUnixNano',
  );

const spanRequest = z.object({
  resourceSpans: z.array(
    z.object({ resource, scopeSpans: z.array(z.object({ spans: z.array(span).nullish() })).nullish() }),
  ),
});

const logRequest = z.object({
  resourceLogs: z.array(
    z.object({ resource, scopeLogs: z.array(z.object({ logRecords: z.array(logRecord).nullish() })).nullish() }),
  ),
});

/** An export request with nothing in it is `{}`. */
const isEmpty = (request: unknown): boolean => Object.keys(checked(anyValue, request)).length === 0;

/** The text of the first of these keys that is present. */
function attribute(all: z.output<typeof attributes>, ...keys: string[]): string | undefined {
  const found = keys.map((key) => all?.find((entry) => entry.key === key)).find(Boolean);
  return found && at(`${found.key}`, () => checked(textValue, found.value).stringValue);
}

function originOf(written: z.output<typeof resource>): Origin {
  const read = (field: keyof Origin): string | undefined => attribute(written?.attributes, ORIGIN_ATTRIBUTES[field]);
  return {
    service: read('service') ?? 'unknown_service',
    pod: read('pod'),
    cluster: read('cluster'),
    namespace: read('namespace'),
  };
}

function spanOf(written: z.output<typeof span>, origin: Origin): Span {
  const { startTimeUnixNano: start, endTimeUnixNano: end } = written;
  const kind = SPAN_KINDS[written.kind ?? 0];
  return {
    traceId: written.traceId,
    spanId: written.spanId,
    parentSpanId: written.parentSpanId || undefined,
    ...origin,
    name: written.name ?? '',
    kind,
    peer: written.attributes && kind !== 'server' ? attribute(written.attributes, ...PEER_ATTRIBUTES) : undefined,
    start,
    duration: Math.max(0, Math.round((end - start) * 1e3) / 1e3),
    error: written.status?.code === STATUS_ERROR || undefined,
  };
}

function logOf(written: z.output<typeof logRecord>, origin: Origin): LogRecord {
  const [body = ''] = Object.values(written.body ?? {});
  const message = written.body?.stringValue;
  return {
    time: written.timeUnixNano ?? written.observedTimeUnixNano ?? 0,
    ...origin,
    level: written.severityText || LEVELS[((written.severityNumber ?? 0) - 1) >> 2],
    message: typeof message === 'string' ? message : JSON.stringify(body ?? ''),
    traceId: written.traceId || undefined,
    spanId: written.spanId || undefined,
  };
}

/** Receives the items of a file. An array is one kind of sink. */
interface Sink<Item> {
  push(item: Item): unknown;
}

export function addSpans(request: unknown, into: Sink<Span>): void {
  if (isEmpty(request)) return;
  for (const group of checked(spanRequest, request).resourceSpans) {
    const origin = originOf(group.resource);
    for (const one of (group.scopeSpans ?? []).flatMap(({ spans }) => spans ?? [])) into.push(spanOf(one, origin));
  }
}

export function addLogs(request: unknown, into: Sink<LogRecord>): void {
  if (isEmpty(request)) return;
  for (const group of checked(logRequest, request).resourceLogs) {
    const origin = originOf(group.resource);
    for (const one of (group.scopeLogs ?? []).flatMap(({ logRecords }) => logRecords ?? []))
      into.push(logOf(one, origin));
  }
}

export function readSpans(request: unknown): Span[] {
  const spans: Span[] = [];
  addSpans(request, spans);
  return spans;
}
