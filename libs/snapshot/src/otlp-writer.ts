import type { LogRecord, Origin, Span } from '@inquest/analysis';
import { ORIGIN_ATTRIBUTES, PEER_ATTRIBUTES, SPAN_KINDS, STATUS_ERROR } from './otlp-fields';

const ORIGIN_FIELDS = Object.keys(ORIGIN_ATTRIBUTES) as (keyof Origin)[];
/** A line is parsed whole, so its length sets the memory that reading takes. */
const ITEMS_PER_LINE = 1000;

interface Nesting {
  resources: string;
  scopes: string;
  items: string;
}
const SPANS: Nesting = { resources: 'resourceSpans', scopes: 'scopeSpans', items: 'spans' };
const LOGS: Nesting = { resources: 'resourceLogs', scopes: 'scopeLogs', items: 'logRecords' };

const nanoseconds = (milliseconds: number): string => `${Math.round(milliseconds * 1e3)}000`;

/** Writes one line for each run of consecutive items with the same origin, which keeps their order. */
function writeItems<Item extends Origin>(items: Item[], nesting: Nesting, write: (item: Item) => object): string {
  const runs: [Item, ...Item[]][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && run.length < ITEMS_PER_LINE && ORIGIN_FIELDS.every((field) => run[0][field] === item[field]))
      run.push(item);
    else runs.push([item]);
  }
  const lines = runs.map((run) => {
    const attributes = ORIGIN_FIELDS.filter((field) => run[0][field] !== undefined).map((field) => ({
      key: ORIGIN_ATTRIBUTES[field],
      value: { stringValue: run[0][field] },
    }));
    const group = { resource: { attributes }, [nesting.scopes]: [{ [nesting.items]: run.map(write) }] };
    return `${JSON.stringify({ [nesting.resources]: [group] })}\n`;
  });
  return lines.join('');
}

export function writeSpans(spans: Span[]): string {
  return writeItems(spans, SPANS, (span) => ({
    traceId: span.traceId,
    spanId: span.spanId,
    parentSpanId: span.parentSpanId,
    name: span.name,
    kind: span.kind && SPAN_KINDS.indexOf(span.kind),
    attributes: span.peer && [{ key: PEER_ATTRIBUTES[0], value: { stringValue: span.peer } }],
    startTimeUnixNano: nanoseconds(span.start),
    endTimeUnixNano: nanoseconds(span.start + span.duration),
    status: span.error ? { code: STATUS_ERROR } : undefined,
  }));
}

export function writeLogs(logs: LogRecord[]): string {
  return writeItems(logs, LOGS, (log) => ({
    timeUnixNano: nanoseconds(log.time),
    severityText: log.level,
    body: { stringValue: log.message },
    traceId: log.traceId,
    spanId: log.spanId,
  }));
}
