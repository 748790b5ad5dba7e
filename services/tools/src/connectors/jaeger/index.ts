import { z } from 'zod';
import type { Span } from '@inquest/analysis';
import { EgressError, type QueryParameters } from '@inquest/egress';
import { parseJson } from '../../logs/line';
import { spanGroups, spansOf } from '../../traces/otlp';
import { traceTools, type TraceFilter, type TraceStore } from '../../traces/tools';
import type { ConnectionContext, Connector } from '../../tool/connector';
import { shaped } from '../../tool/reply-shape';
import type { Range } from '../../tool/window';
import { exploreLink } from '../grafana/explore';
import { proxiedUid } from '../grafana/proxy';

const settings = z.strictObject({});
type Settings = z.infer<typeof settings>;
type Context = ConnectionContext<Settings>;

/** Protobuf's JSON leaves an empty list out. */
const servicesReply = z
  .object({ services: z.array(z.string()).nullable() })
  .or(z.strictObject({}).transform(() => ({ services: [] })));
const tracesReply = z.object({ result: z.strictObject({ resourceSpans: spanGroups.optional() }) });

async function services({ http }: Context): Promise<string[]> {
  return shaped(servicesReply, await http.json('/api/v3/services'), 'Jaeger').services ?? [];
}

async function traces({ http }: Context, path: string, query?: QueryParameters): Promise<Span[]> {
  try {
    const { text } = await http.request(path, { query });
    // Jaeger 1.31 sends a line for each trace, and none for no match. Later ones send one line.
    return text
      .split('\n')
      .filter(Boolean)
      .flatMap((line) => spansOf(shaped(tracesReply, parseJson(line), 'Jaeger').result.resourceSpans));
  } catch (error) {
    // When nothing matches, Jaeger answers 404 or 500. Only the message tells that apart from a wrong path.
    if (error instanceof EgressError && /no traces found|trace not found/i.test(error.reply?.body ?? '')) return [];
    throw error;
  }
}

/** How many of the newest traces are scanned for failures when the server cannot filter them. */
const MAX_SCANNED = 200;
const FAILED = JSON.stringify({ error: 'true' });

function parametersOf(
  { service, operation, minDurationMs, failedOnly }: TraceFilter,
  { from, to }: Range,
  limit: number,
): QueryParameters {
  return {
    'query.service_name': service,
    'query.operation_name': operation,
    'query.duration_min': minDurationMs && `${minDurationMs}ms`,
    'query.attributes': failedOnly ? FAILED : undefined,
    'query.start_time_min': new Date(from).toISOString(),
    'query.start_time_max': new Date(to).toISOString(),
    // Older servers know the limit only by the first name.
    'query.num_traces': limit,
    'query.search_depth': limit,
  };
}

const idsOf = (spans: Span[]): Set<string> => new Set(spans.map(({ traceId }) => traceId));

async function search(context: Context, filter: TraceFilter, range: Range, limit: number): Promise<Span[]> {
  const find = (failedOnly: boolean, most: number): Promise<Span[]> =>
    traces(context, '/api/v3/traces', parametersOf({ ...filter, failedOnly }, range, most));
  if (!filter.failedOnly) return find(false, limit);
  const failedIn = (spans: Span[]): Set<string> =>
    idsOf(spans.filter(({ error, service }) => error && service === filter.service));

  // Only recent servers filter by attribute. Most others ignore the filter, and the oldest refuse it.
  const filtered = await find(true, limit).catch((error: unknown) => {
    if (error instanceof EgressError && error.reply?.status === 400) return null;
    throw error;
  });
  if (filtered && failedIn(filtered).size === idsOf(filtered).size) return filtered;
  const newest = await find(false, MAX_SCANNED);
  const failed = [...failedIn(newest)].slice(0, limit);
  if (!failed.length && idsOf(newest).size >= MAX_SCANNED)
    throw new Error(`This Jaeger cannot search for failures, and none of its newest ${MAX_SCANNED} traces failed.`);
  return newest.filter(({ traceId }) => failed.includes(traceId));
}

function storeOf(context: Context): TraceStore {
  const explore = (query: object, range: Range): string | undefined =>
    proxiedUid(context.http.baseUrl) && exploreLink(context, 'jaeger', [query], range);
  return {
    services: () => services(context),
    search: (filter, range, limit) => search(context, filter, range, limit),
    trace: (id) => traces(context, `/api/v3/traces/${id}`),
    linkTo: (id, range) => explore({ query: id }, range) ?? `${context.uiUrl}/trace/${id}`,
    provenance({ service, operation, minDurationMs, failedOnly }, { from, to }) {
      const terms = new URLSearchParams({
        service,
        ...(operation && { operation }),
        ...(minDurationMs && { minDuration: `${minDurationMs}ms` }),
        ...(failedOnly && { tags: FAILED }),
      });
      const search = { ...Object.fromEntries(terms), queryType: 'search', tags: failedOnly ? 'error=true' : undefined };
      return {
        query: String(terms),
        from,
        to,
        link:
          explore(search, { from, to }) ??
          `${context.uiUrl}/search?${terms}&lookback=custom&start=${from * 1000}&end=${to * 1000}`,
      };
    },
  };
}

export const jaeger: Connector<Settings> = {
  settings,
  tools: traceTools(storeOf),
  test: async (context) => `Jaeger answered. Services with traces: ${(await services(context)).length}.`,
};
