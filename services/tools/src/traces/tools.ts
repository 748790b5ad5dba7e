import { z } from 'zod';
import type { Span } from '@inquest/analysis';
import type { Subject } from '@inquest/contracts';
import { tool, type Provenance, type Tool, type ToolContext, type ToolResult } from '../tool/connector';
import { windowOf, type Range, type Window } from '../tool/window';
import { compare, listTraces, outline } from './summary';

const search = z.object({
  service: z.string().min(1).max(200),
  operation: z.string().max(500).optional(),
  minDurationMs: z.int().min(1).optional(),
  failedOnly: z.boolean().optional(),
});
export type TraceFilter = z.infer<typeof search>;

export interface TraceStore {
  services(range: Range): Promise<string[]>;
  /** Resolves to every span of up to `limit` traces. */
  search(filter: TraceFilter, range: Range, limit: number): Promise<Span[]>;
  /** Resolves to no spans if the id is unknown. */
  trace(id: string): Promise<Span[]>;
  provenance(filter: TraceFilter, range: Range): Provenance;
  linkTo(id: string, range: Range): string;
}

/**
 * These are in seconds from the pivot. A store returns a range's newest traces, so slices are narrow where the onset is
 * likely.
 */
const SLICE_EDGES = [-1800, -900, -480, -240, -120, -60, -30, 0, 30, 60, 120, 300];
const TRACES_PER_SLICE = 15;
const MAX_SERVICES = 3;
const MAX_SPANS = 100_000;
const NO_TRACES = 'No traces matched.';

function slicesOf({ from, to, pivot }: Window): Range[] {
  const edges = SLICE_EDGES.map((seconds) => pivot + seconds * 1000).filter((edge) => edge > from && edge < to);
  const slices: Range[] = [];
  let start = from;
  for (const end of [...edges, to]) {
    slices.push({ from: start, to: end });
    start = end;
  }
  return slices;
}

/**
 * Merges overlapping searches so that each trace counts once. It never cuts a trace, since the engine reads a missing
 * span as a call not made.
 */
function merged(results: Span[][]): Span[] {
  const seen = new Set<string>();
  const spans: Span[] = [];
  for (const result of results) {
    if (spans.length > MAX_SPANS) break;
    for (const span of result) if (!seen.has(span.traceId)) spans.push(span);
    for (const { traceId } of result) seen.add(traceId);
  }
  return spans;
}

function servicesToRead({ service, suspects, query }: Subject, known: string[]): string[] {
  const named = suspects.length ? suspects.map(({ name }) => name) : [service, ...(query?.split(/[^\w-]+/) ?? [])];
  const wanted = known.filter((name) => named.includes(name));
  return (wanted.length || suspects.length ? wanted : known.filter((name) => !/^(?:jaeger|tempo)/.test(name))).slice(
    0,
    MAX_SERVICES,
  );
}

async function survey(store: TraceStore, subject: Subject): Promise<ToolResult> {
  const window = windowOf(subject);
  const services = servicesToRead(subject, await store.services(window));
  if (!services.length)
    return { status: 'empty', note: 'There are no traces of these services.', from: window.from, to: window.to };
  const limit = Math.ceil(TRACES_PER_SLICE / services.length);
  const searches = slicesOf(window).flatMap((slice) =>
    services.map((service) => store.search({ service }, slice, limit)),
  );
  // One trace that is too large to fetch must not fail the rest of the sample.
  const results = await Promise.allSettled(searches);
  const spans = merged(results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : [])));
  const refusal = results.find((result) => result.status === 'rejected')?.reason as Error | undefined;
  if (refusal && !spans.length) throw refusal;
  const gaps = refusal
    ? [{ en: `Some traces could not be read: ${refusal.message}`, zh: `部分链路未能读取：${refusal.message}` }]
    : [];
  const each = services.map((service) => store.provenance({ service }, window));
  const provenance = { ...each[0], query: each.map(({ query }) => query).join('\n') };
  if (!spans.length) return { ...provenance, status: 'empty', note: NO_TRACES };
  return {
    ...provenance,
    status: 'ok',
    excerpt: compare(spans, window.pivot),
    telemetry: { spans, gaps },
    truncated: Boolean(refusal) || spans.length > MAX_SPANS,
  };
}

/** The tools of any store of traces. */
export function traceTools<Settings>(
  storeOf: (context: ToolContext<Settings>) => TraceStore,
): Record<string, Tool<Settings>> {
  return {
    survey_traces: tool({
      description:
        "Samples whole traces through the service, before and after the onset, and compares each service's spans.",
      arguments: z.object({}),
      stages: ['opening', 'closer'],
      run: (_args, context: ToolContext<Settings>) => survey(storeOf(context), context.subject),
    }),
    // A filtered sample would skew the engine's statistics, so these two tools give it no telemetry.
    search_traces: tool({
      description: 'Finds traces of the time being diagnosed.',
      arguments: search,
      async run(filter, context: ToolContext<Settings>) {
        const store = storeOf(context);
        const window = windowOf(context.subject);
        const spans = await store.search(filter, window, TRACES_PER_SLICE);
        const provenance = store.provenance(filter, window);
        return spans.length
          ? { ...provenance, status: 'ok', excerpt: listTraces(spans) }
          : { ...provenance, status: 'empty', note: NO_TRACES };
      },
    }),
    get_trace: tool({
      description: 'Gives one trace as a tree of spans.',
      arguments: z.object({ traceId: z.string().regex(/^[\da-f]{1,32}$/i) }),
      async run({ traceId }, context: ToolContext<Settings>) {
        const store = storeOf(context);
        const spans = await store.trace(traceId);
        const provenance = { query: traceId, link: store.linkTo(traceId, windowOf(context.subject)) };
        return spans.length
          ? { ...provenance, status: 'ok', excerpt: outline(spans) }
          : { ...provenance, status: 'empty', note: 'There is no such trace.' };
      },
    }),
  };
}
