import type { Span } from '@inquest/analysis';
import { serveLocally, type LocalServer } from '../local-server';

export function toOtlp(spans: Span[], encoding: 'hex' | 'base64'): object[] {
  const id = (hex = ''): string => Buffer.from(hex, 'hex').toString(encoding);
  const named = encoding === 'base64';
  return spans.map(({ service, traceId, spanId, parentSpanId, name, start, duration, error }) => ({
    resource: { attributes: [{ key: 'service.name', value: { stringValue: service } }] },
    scopeSpans: [
      {
        spans: [
          {
            traceId: id(traceId),
            spanId: id(spanId),
            parentSpanId: id(parentSpanId),
            name,
            kind: named ? 'SPAN_KIND_SERVER' : 2,
            startTimeUnixNano: `${start}000000`,
            endTimeUnixNano: `${start + duration}000000`,
            status: error ? { code: named ? 'STATUS_CODE_ERROR' : 2 } : {},
          },
        ],
      },
    ],
  }));
}

const servicesIn = (spans: Span[]): string[] => [...new Set(spans.map(({ service }) => service))];

function newestTraces(spans: Span[], service: string, from: number, to: number, limit: number): string[] {
  const matching = spans.filter((span) => span.service === service && span.start >= from && span.start <= to);
  return [...new Set(matching.sort((a, b) => b.start - a.start).map(({ traceId }) => traceId))].slice(0, limit);
}

function serveJson(
  answer: (path: string, parameters: URLSearchParams) => [status: number, body: unknown] | undefined,
): Promise<LocalServer> {
  return serveLocally(({ url = '/' }, response) => {
    const { pathname, searchParams } = new URL(url, 'http://traces');
    const [status, body] = answer(pathname, searchParams) ?? [404, '404 page not found'];
    response.writeHead(status).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
}

/**
 * Jaeger's API v3, where no match is a 404. It searches by service and time, and like most releases ignores attributes.
 */
export function startJaeger(spans: Span[]): Promise<LocalServer> {
  const refuse = (httpCode: number, message: string): [number, unknown] => [httpCode, { error: { httpCode, message } }];
  return serveJson((path, parameters) => {
    if (path === '/api/v3/services') return [200, { services: servicesIn(spans) }];
    const [matched, id] = /^\/api\/v3\/traces(?:\/(\w+))?$/.exec(path) ?? [];
    if (!matched) return undefined;
    let ids = id ? [id] : [];
    if (!id) {
      const from = Date.parse(parameters.get('query.start_time_min') ?? '');
      const to = Date.parse(parameters.get('query.start_time_max') ?? '');
      if (!from || !to) return refuse(400, 'query.start_time_min and query.start_time_max are required');
      const service = parameters.get('query.service_name');
      if (service !== null) ids = newestTraces(spans, service, from, to, Number(parameters.get('query.search_depth')));
    }
    const found = spans.filter(({ traceId }) => ids.includes(traceId));
    return found.length ? [200, { result: { resourceSpans: toOtlp(found, 'hex') } }] : refuse(404, 'No traces found');
  });
}

const TEMPO_END_CUTOFF_S = 30;
/** Tempo limits a trace's size in bytes. This stand-in counts spans instead. */
const TEMPO_MAX_SPANS = 1000;

/** Tempo 3's search and trace API, with ids in base64, and none of their leading zeros in a search. */
export function startTempo(spans: Span[]): Promise<LocalServer> {
  return serveJson((path, parameters) => {
    if (path === '/api/search/tag/service.name/values') return [200, { tagValues: servicesIn(spans) }];
    if (path === '/api/search') {
      const [, service] =
        /^\{ resource\.service\.name = ("(?:[^"\\]|\\.)*")(?: && [^{}]+)? \}$/.exec(parameters.get('q') ?? '') ?? [];
      const start = Number(parameters.get('start'));
      const end = Math.min(Number(parameters.get('end')), Date.now() / 1000 - TEMPO_END_CUTOFF_S);
      if (!service) return [400, 'invalid TraceQL query'];
      if (end <= start) return [400, 'http parameter start must be before end'];
      const ids = newestTraces(
        spans,
        JSON.parse(service) as string,
        start * 1000,
        end * 1000,
        Number(parameters.get('limit') ?? 20),
      );
      return [
        200,
        { ...(ids.length > 0 && { traces: ids.map((id) => ({ traceID: id.replace(/^0+/, '') })) }), metrics: {} },
      ];
    }
    const [, id] = /^\/api\/traces\/(\w+)$/.exec(path) ?? [];
    const found = spans.filter(({ traceId }) => traceId === id?.padStart(32, '0'));
    if (found.length > TEMPO_MAX_SPANS) return [422, 'trace exceeds max size'];
    return found.length ? [200, { batches: toOtlp(found, 'base64') }] : undefined;
  });
}
