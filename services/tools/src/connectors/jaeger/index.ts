import { z } from 'zod';
import type { Span } from '@inquest/analysis';
import { EgressError, type QueryParameters } from '@inquest/egress';
import { spansOf } from '../../traces/otlp';
import { traceTools, type TraceFilter, type TraceStore } from '../../traces/tools';
import type { ConnectionContext, Connector } from '../connector';
import type { Range } from '../window';

const settings = z.strictObject({});
type Settings = z.infer<typeof settings>;
type Context = ConnectionContext<Settings>;

async function services({ http }: Context): Promise<string[]> {
  return (await http.json<{ services?: string[] }>('/api/v3/services')).services ?? [];
}

async function traces({ http }: Context, path: string, query?: QueryParameters): Promise<Span[]> {
  try {
    return spansOf(
      (await http.json<{ result?: { resourceSpans?: unknown[] } }>(path, { query })).result?.resourceSpans,
    );
  } catch (error) {
    // No match is a 404 too. Only its message tells it from a wrong path.
    if (
      error instanceof EgressError &&
      error.reply?.status === 404 &&
      /no traces found|trace not found/i.test(error.reply.body)
    )
      return [];
    throw error;
  }
}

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

function storeOf(context: Context): TraceStore {
  return {
    services: () => services(context),
    search: (filter, range, limit) => traces(context, '/api/v3/traces', parametersOf(filter, range, limit)),
    trace: (id) => traces(context, `/api/v3/traces/${id}`),
    linkTo: (id) => `${context.uiUrl}/trace/${id}`,
    provenance({ service, operation, minDurationMs, failedOnly }, { from, to }) {
      const terms = new URLSearchParams({
        service,
        ...(operation && { operation }),
        ...(minDurationMs && { minDuration: `${minDurationMs}ms` }),
        ...(failedOnly && { tags: FAILED }),
      });
      return {
        query: String(terms),
        from,
        to,
        link: `${context.uiUrl}/search?${terms}&lookback=custom&start=${from * 1000}&end=${to * 1000}`,
      };
    },
  };
}

export const jaeger: Connector<Settings> = {
  settings,
  tools: traceTools(storeOf),
  test: async (context) => `Jaeger answered. Services with traces: ${(await services(context)).length}.`,
};
