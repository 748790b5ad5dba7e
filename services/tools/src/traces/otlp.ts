import type { Span } from '@inquest/analysis';
import { readSpans } from '@inquest/snapshot';

/** Tempo writes ids in base64, where OTLP, and every log line, has hex. */
const toHex = (id: string): string => (/^[\da-f]+$/i.test(id) ? id : Buffer.from(id, 'base64').toString('hex'));

export function spansOf(resourceSpans: unknown[] = []): Span[] {
  return readSpans(Buffer.from(JSON.stringify({ resourceSpans }))).map((span) => ({
    ...span,
    traceId: toHex(span.traceId),
    spanId: toHex(span.spanId),
    parentSpanId: span.parentSpanId && toHex(span.parentSpanId),
  }));
}
