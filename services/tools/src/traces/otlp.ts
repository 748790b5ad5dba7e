import type { Span } from '@inquest/analysis';
import { readSpans } from '@inquest/snapshot';

/** Tempo and Jaeger 1.31 write ids in base64, where OTLP, and every log line, has hex. */
const toHex = (id: string): string => (/^[\da-f]+$/i.test(id) ? id : Buffer.from(id, 'base64').toString('hex'));

/** The second is what OTLP called `scopeSpans` before it was stable. */
export interface ResourceSpans {
  scopeSpans?: unknown;
  instrumentationLibrarySpans?: unknown;
}

export function spansOf(groups: ResourceSpans[] = []): Span[] {
  const resourceSpans = groups.map(({ instrumentationLibrarySpans: scopeSpans, ...rest }) => ({ scopeSpans, ...rest }));
  return readSpans({ resourceSpans }).map((span) => {
    const parent = toHex(span.parentSpanId ?? '');
    return {
      ...span,
      traceId: toHex(span.traceId),
      spanId: toHex(span.spanId),
      parentSpanId: /^0*$/.test(parent) ? undefined : parent,
    };
  });
}
