import { z } from 'zod';
import {
  diagnosticEvent,
  errorStatuses,
  httpOperations,
  problem,
  SERVICES,
  type HttpOperation,
} from '@inquest/contracts';
import { hasJsonBody, inputSchema } from '../http/input';

export type Schema = z.core.JSONSchema.JSONSchema;
type Content = Record<string, { schema: Schema }>;

export interface Parameter {
  name: string;
  in: 'path' | 'query' | 'header';
  required: boolean;
  schema: Schema;
}

export interface Entry {
  operationId: string;
  summary: string;
  tags: string[];
  security: Record<string, []>[];
  'x-permission': string;
  parameters: Parameter[];
  requestBody?: { required: boolean; content: Content };
  responses: Record<string, { description: string; content?: Content }>;
}

export interface OpenApi {
  openapi: string;
  info: { title: string; version: string; description: string };
  tags: { name: string }[];
  paths: Record<string, Record<string, Entry>>;
  components: { schemas: Record<string, Schema>; securitySchemes: Record<string, object> };
}

const SIGNED_IN: Entry['security'] = [{ apiKey: [] }];
const WEBHOOK: Entry['security'] = [...SIGNED_IN, { keyAsPassword: [] }, { keyInAddress: [] }];
const FILE: Schema = { type: 'string', format: 'binary' };
const COMPONENTS = '#/components/schemas/';
const ref = (name: string): Schema => ({ $ref: COMPONENTS + name });
const PROBLEM = { description: 'An error', content: { 'application/problem+json': { schema: ref('Problem') } } };

/** Replies gain fields over time, so a generated client must not refuse the ones that it does not know. */
const outputSchema = (schema: z.ZodType): Schema =>
  z.toJSONSchema(schema, {
    unrepresentable: 'any',
    override: ({ jsonSchema }) =>
      void (jsonSchema.additionalProperties === false && delete jsonSchema.additionalProperties),
  });

/** Moves a schema's own definitions to `components`, where its references can still find them. */
function place(schema: Schema, prefix: string, components: Record<string, Schema>): Schema {
  const {
    $schema: _,
    $defs = {},
    ...rest
  } = JSON.parse(JSON.stringify(schema), (key, value: unknown) => {
    if (key === '$ref' && typeof value === 'string') return value.replace('#/$defs/', COMPONENTS + prefix);
    // Zod writes out the pattern of each format and the range of every integer, which only add noise.
    if (Math.abs(value as number) === Number.MAX_SAFE_INTEGER) return undefined;
    return (value as Schema | null)?.format === 'date-time' ? { ...(value as Schema), pattern: undefined } : value;
  }) as Schema;
  for (const [name, definition] of Object.entries($defs)) components[prefix + name] = definition as Schema;
  return rest;
}

function describeInput(operation: HttpOperation, input: Schema): Pick<Entry, 'parameters' | 'requestBody'> {
  const parameters: Parameter[] = [];
  const properties: Record<string, Schema> = {};
  for (const [field, schema] of Object.entries(input.properties ?? {}) as [string, Schema][]) {
    const header = operation.headers?.[field];
    const required = input.required?.includes(field) ?? false;
    if (operation.path.includes(`{${field}}`)) parameters.push({ name: field, in: 'path', required: true, schema });
    else if (header) parameters.push({ name: header, in: 'header', required, schema });
    else if (hasJsonBody(operation)) properties[field] = schema;
    else if (operation.body !== 'raw' || !['body', 'headers'].includes(field))
      parameters.push({ name: field, in: 'query', required, schema });
  }
  if (operation.body === 'raw') {
    const content = { 'application/json': { schema: { description: "The sender's own payload" } } };
    return { parameters, requestBody: { required: true, content } };
  }
  if (!Object.keys(properties).length) return { parameters };
  const required = (input.required ?? []).filter((field) => field in properties);
  const schema: Schema = { type: 'object', properties, required };
  const form: Schema = { ...schema, properties: { ...properties, files: { type: 'array', items: FILE } } };
  const content = {
    'application/json': { schema },
    ...(operation.body === 'upload' && { 'multipart/form-data': { schema: form } }),
  };
  return { parameters, requestBody: { required: required.length > 0, content } };
}

function describe(operation: HttpOperation, components: Record<string, Schema>): Entry {
  const { name, summary, owner, permission, status = 200, download, output, body } = operation;
  const content: Content = download
    ? { 'application/octet-stream': { schema: FILE } }
    : { 'application/json': { schema: place(outputSchema(output), `${name}Output`, components) } };
  return {
    operationId: name,
    summary,
    tags: [owner],
    security: permission === 'public' ? [] : body === 'raw' ? WEBHOOK : SIGNED_IN,
    'x-permission': permission,
    ...describeInput(operation, place(inputSchema(operation), `${name}Input`, components)),
    responses: { [status]: { description: 'Success', content }, default: PROBLEM },
  };
}

const STREAM: Entry = {
  operationId: 'streamDiagnostic',
  summary: 'Follow a diagnosis as server-sent events',
  tags: ['diagnosis'],
  security: SIGNED_IN,
  'x-permission': 'diagnostics:read',
  parameters: [
    { name: 'id', in: 'path', required: true, schema: { type: 'string' } },
    { name: 'last-event-id', in: 'header', required: false, schema: { type: 'integer', minimum: 0 } },
  ],
  responses: {
    200: { description: "Each message's data", content: { 'text/event-stream': { schema: ref('DiagnosticEvent') } } },
    204: { description: 'Nothing is running, and the caller has every event' },
    default: PROBLEM,
  },
};

export function openApi(version: string): OpenApi {
  const schemas: Record<string, Schema> = {};
  const codes = z.string().meta({ examples: Object.keys(errorStatuses) });
  schemas.Problem = place(outputSchema(problem.extend({ code: codes })), 'Problem', schemas);
  schemas.DiagnosticEvent = place(outputSchema(diagnosticEvent), 'DiagnosticEvent', schemas);
  const paths: OpenApi['paths'] = {};
  for (const operation of httpOperations()) {
    (paths[operation.path] ??= {})[operation.method.toLowerCase()] = describe(operation, schemas);
  }
  paths['/v1/diagnostics/{id}/stream'] = { get: STREAM };
  return {
    openapi: '3.1.0',
    info: {
      title: 'Inquest API',
      version,
      description:
        'Send an API key as "Authorization: Bearer <key>". Lists take limit and cursor, and give items and nextCursor. Errors are RFC 9457 problems with a stable code.',
    },
    tags: SERVICES.map((name) => ({ name })),
    paths,
    components: {
      schemas,
      securitySchemes: {
        apiKey: { type: 'http', scheme: 'bearer' },
        keyAsPassword: { type: 'http', scheme: 'basic', description: 'Any user name, with the key as its password' },
        keyInAddress: {
          type: 'apiKey',
          in: 'query',
          name: 'key',
          description: 'Only for a key whose one scope is alerts:ingest',
        },
      },
    },
  };
}
