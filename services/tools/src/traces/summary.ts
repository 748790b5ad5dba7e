import { formatValue, groupBy, type Span } from '@inquest/analysis';

const MAX_SERVICES = 15;
const MAX_TRACES = 10;
const MAX_SPANS = 300;

const duration = (milliseconds: number): string => formatValue(milliseconds, 'milliseconds');

const countTraces = (spans: Span[]): number => new Set(spans.map(({ traceId }) => traceId)).size;

function describe(spans: Span[]): string {
  const median = spans.map((span) => span.duration).sort((a, b) => a - b)[Math.floor(spans.length / 2)];
  if (median === undefined) return 'no spans';
  return `median ${duration(median)}, ${spans.filter(({ error }) => error).length} of ${spans.length} failed`;
}

/** Compares each service's spans before and after the pivot. */
export function compare(spans: Span[], pivot: number): string {
  const sides = (all: Span[]): [Span[], Span[]] => [
    all.filter(({ start }) => start < pivot),
    all.filter(({ start }) => start >= pivot),
  ];
  const [before, after] = sides(spans).map(countTraces);
  const rows = [...groupBy(spans, ({ service }) => service)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MAX_SERVICES)
    .map(([service, own]) => `${service}: ${sides(own).map(describe).join(' → ')}`);
  return [`A sample of traces: ${before} before ${new Date(pivot).toISOString()}, ${after} since.`, ...rows].join('\n');
}

/** Lists traces, slowest first. */
export function listTraces(spans: Span[]): string {
  const traces = [...groupBy(spans, ({ traceId }) => traceId).values()].map((own) => ({
    root: own.reduce((longest, span) => (span.duration > longest.duration ? span : longest)),
    failed: [...new Set(own.filter(({ error }) => error).map(({ service }) => service))],
  }));
  const rows = traces
    .sort((a, b) => b.root.duration - a.root.duration)
    .slice(0, MAX_TRACES)
    .map(
      ({ root, failed }) =>
        `${root.traceId} ${root.service} ${root.name} ${duration(root.duration)}${failed.length ? `, failed in ${failed.join(', ')}` : ''}`,
    );
  return [`Traces fetched: ${traces.length}. There may be more.`, ...rows].join('\n');
}

/** Writes one trace as a tree. */
export function outline(spans: Span[]): string {
  const ids = new Set(spans.map(({ spanId }) => spanId));
  const children = groupBy(
    spans.toSorted((a, b) => a.start - b.start),
    ({ parentSpanId = '' }) => (ids.has(parentSpanId) ? parentSpanId : ''),
  );
  const rows: string[] = [];
  const write = (parent: string, indent: string): void => {
    for (const { spanId, service, name, error, ...span } of children.get(parent) ?? []) {
      if (rows.length >= MAX_SPANS) return;
      rows.push(`${indent}${service} ${name} ${duration(span.duration)}${error ? ' FAILED' : ''}`);
      write(spanId, `${indent}  `);
    }
  };
  write('', '');
  return [`Spans: ${spans.length}.`, ...rows].join('\n');
}
