import { z } from 'zod';
import type { Span } from '@inquest/analysis';
import { readSpans } from '@inquest/snapshot';

/** Tempo and Jaeger 1.31 write ids in base64, whereas OTLP and log lines use hex. */
const toHex = (id: string): string => (/^[\da-f]+$/i.test(id) ? id : Buffer.from(id, 'base64').toString('hex'));

const scopes = z.array(z.looseObject({})).optional();

/** The second list is what OTLP called `scopeSpans` before it was stable. */
export const spanGroups = z.array(
  z.object({ resource: z.looseObject({}), scopeSpans: scopes, instrumentationLibrarySpans: scopes }),
);

export function spansOf(groups: z.infer<typeof spanGroups> = []): Span[] {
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
