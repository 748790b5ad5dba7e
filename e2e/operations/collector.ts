import { buffer } from 'node:stream/consumers';
import { parse } from 'protobufjs';
import { serveLocally, type LocalServer } from '@inquest/testing';

// The fields of OTLP's trace messages that the tests read.
const Export = parse(`syntax = "proto3";
  message Export { repeated ResourceSpans resources = 1; }
  message ResourceSpans { Resource resource = 1; repeated ScopeSpans scopes = 2; }
  message Resource { repeated Attribute attributes = 1; }
  message Attribute { string key = 1; Value value = 2; }
  message Value { string text = 1; }
  message ScopeSpans { repeated Span spans = 2; }
  message Span { bytes trace = 1; bytes id = 2; bytes parent = 4; string name = 5; }`).root.lookupType('Export');

type Span = Record<'service' | 'name' | 'trace' | 'id' | 'parent', string>;

const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex');

/** Takes OTLP over HTTP, as an OpenTelemetry collector does. */
export async function startCollector(): Promise<LocalServer & { spans: Span[] }> {
  const spans: Span[] = [];
  const server = await serveLocally(async (request, response) => {
    if (request.url !== '/v1/traces') return response.writeHead(404).end();
    for (const { resource, scopes } of Export.decode(await buffer(request)).resources) {
      const service = resource.attributes.find(({ key }) => key === 'service.name').value.text;
      for (const { trace, id, parent, name } of scopes.flatMap((scope) => scope.spans))
        spans.push({ service, name, trace: hex(trace), id: hex(id), parent: hex(parent) });
    }
    response.end();
  });
  return { ...server, spans };
}
