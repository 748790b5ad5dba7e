import { z } from 'zod';
import type { Span } from '@inquest/analysis';
import { EgressError } from '@inquest/egress';
import { spanGroups, spansOf } from '../../traces/otlp';
import { traceTools, type TraceFilter, type TraceStore } from '../../traces/tools';
import type { ConnectionContext, Connector } from '../../tool/connector';
import { shaped } from '../../tool/reply-shape';
import { exploreLink, grafanaSettings, tenantHeader } from '../grafana/explore';
import { quote } from '@inquest/quoting';
import type { Range } from '../../tool/window';

const settings = z.strictObject(grafanaSettings);
type Settings = z.infer<typeof settings>;
type Context = ConnectionContext<Settings>;

/** Tempo leaves an empty list out, and then sends nothing, or only what the search cost. */
const noMatch = z.union([
  z.strictObject({}),
  z.object({ metrics: z.looseObject({}), traces: z.null().optional(), tagValues: z.null().optional() }),
]);
const servicesReply = z.object({ tagValues: z.array(z.string()) }).or(noMatch.transform(() => ({ tagValues: [] })));
const searchReply = z
  .object({ traces: z.array(z.object({ traceID: z.string() })) })
  .or(noMatch.transform(() => ({ traces: [] })));
const traceReply = z.object({ batches: spanGroups });

const LONGEST_TRACE_MS = 3_600_000;
/**
 * Tempo 3 searches nothing newer than its `query_end_cutoff`, 30 s by default, and refuses a range that lies within it.
 */
const TOO_NEW_MS = 60_000;

/** Without a start and an end, Tempo searches only recent traces. It refuses a range of zero length. */
const between = ({ from, to }: Range): { start: string; end: string } => ({
  start: String(Math.floor(from / 1000)),
  end: String(Math.ceil(Math.max(to, from + 1) / 1000)),
});

function toTraceQl({ service, operation, minDurationMs, failedOnly }: TraceFilter): string {
  const terms = [
    `resource.service.name = ${quote(service)}`,
    operation && `name = ${quote(operation)}`,
    minDurationMs && `duration >= ${minDurationMs}ms`,
    failedOnly && 'status = error',
  ];
  return `{ ${terms.filter(Boolean).join(' && ')} }`;
}

async function services({ http }: Context, range: Range): Promise<string[]> {
  const reply = await http.json('/api/search/tag/service.name/values', { query: between(range) });
  return shaped(servicesReply, reply, 'Tempo').tagValues;
}

async function trace({ http }: Context, id: string, around?: Range): Promise<Span[]> {
  try {
    // With no range, Tempo looks in every block that it keeps.
    const query = around && between({ from: around.from - LONGEST_TRACE_MS, to: around.to + LONGEST_TRACE_MS });
    const reply = await http.json(`/api/traces/${encodeURIComponent(id)}`, { query });
    return spansOf(shaped(traceReply, reply, 'Tempo').batches);
  } catch (error) {
    // A trace that a search has just found must be there.
    if (!around && error instanceof EgressError && error.reply?.status === 404) return [];
    throw error;
  }
}

async function search(context: Context, filter: TraceFilter, range: Range, limit: number): Promise<Span[]> {
  const query = { q: toTraceQl(filter), limit, ...between(range) };
  const reply = await context.http.json('/api/search', { query }).catch((error: unknown) => {
    if (error instanceof EgressError && error.reply?.status === 400 && range.from > Date.now() - TOO_NEW_MS)
      return { traces: [] };
    throw error;
  });
  const { traces } = shaped(searchReply, reply, 'Tempo');
  // A search gives only a few spans of each trace.
  return (await Promise.all(traces.slice(0, limit).map(({ traceID }) => trace(context, traceID, range)))).flat();
}

function storeOf(context: Context): TraceStore {
  const { uiUrl, hasUiUrl } = context;
  const explore = (query: string, range: Range): string =>
    exploreLink(context, 'tempo', [{ query, queryType: 'traceql' }], range);
  return {
    services: (range) => services(context, range),
    trace: (id) => trace(context, id),
    linkTo: (id, range) => (hasUiUrl ? explore(id, range) : `${uiUrl}/api/traces/${id}`),
    search: (filter, range, limit) => search(context, filter, range, limit),
    provenance(filter, { from, to }) {
      const q = toTraceQl(filter);
      const link = hasUiUrl
        ? explore(q, { from, to })
        : `${uiUrl}/api/search?${new URLSearchParams({ q, ...between({ from, to }) })}`;
      return { query: q, from, to, link };
    },
  };
}

export const tempo: Connector<Settings> = {
  settings,
  headers: tenantHeader,
  tools: traceTools(storeOf),
  async test(context) {
    const found = await services(context, { from: Date.now() - 3_600_000, to: Date.now() });
    return `Tempo answered. Services with traces in the last hour: ${found.length}.`;
  },
};
