import { randomUUID } from 'node:crypto';
import type { Entry, OpenApi, Schema } from '@inquest/gateway';
import { EXAMPLES, FIXTURES, type Fixture, type World } from './fixtures';

export type Fields = Record<string, unknown>;

export interface Route extends Entry {
  method: string;
  path: string;
  /** Every parameter and every field of the body, as one object. */
  input: Schema;
  /** By the name of its path parameter. */
  fixtures: Record<string, Fixture & { key: string }>;
}

export interface Answer {
  status: number;
  text: string;
}

const PATIENCE_MS = 30_000;

function fixturesOf(path: string): Route['fixtures'] {
  const entries = [...path.matchAll(/\{(\w+)\}/g)].map(({ 0: whole, 1: name, index }) => {
    const key = path.slice(0, index + whole.length);
    if (!FIXTURES[key]) throw new Error(`${path} has no fixture. Add '${key}' to FIXTURES in e2e/routes/fixtures.ts.`);
    return [name, { ...FIXTURES[key], key }];
  });
  return Object.fromEntries(entries);
}

export function routesOf({ paths }: OpenApi): Route[] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, entry]) => {
      const body = entry.requestBody?.content['application/json']?.schema;
      const input: Schema = {
        type: 'object',
        properties: {
          ...body?.properties,
          ...Object.fromEntries(entry.parameters.map(({ name, schema }) => [name, schema])),
        },
        required: [
          ...(body?.required ?? []),
          ...entry.parameters.filter(({ required }) => required).map(({ name }) => name),
        ],
      };
      return { ...entry, method: method.toUpperCase(), path, input, fixtures: fixturesOf(path) };
    }),
  );
}

/** The least that a schema accepts. Every address in it is the local stand-in's. */
export function exampleOf(schema: Schema, url: string): unknown {
  const { type, format, properties = {}, required = [] } = schema;
  const [option] = schema.anyOf ?? schema.oneOf ?? [];
  if (option) return exampleOf(option, url);
  if (schema.enum || 'const' in schema) return schema.enum?.[0] ?? schema.const;
  switch ([type].flat()[0]) {
    case 'string':
      return format === 'uri'
        ? url
        : format === 'date-time'
          ? new Date().toISOString()
          : randomUUID().slice(0, schema.maxLength);
    case 'integer':
    case 'number':
      return schema.minimum ?? 1;
    case 'boolean':
      return false;
    case 'array':
      return Array.from({ length: schema.minItems ?? 0 }, () => exampleOf(schema.items as Schema, url));
    default:
      return Object.fromEntries(required.map((field) => [field, exampleOf(properties[field] as Schema, url)]));
  }
}

export async function validInput({ input, operationId, fixtures }: Route, world: World): Promise<Fields> {
  const ids = Object.entries(fixtures).map(([name, { key }]) => [name, world.ids[key]]);
  return {
    ...(exampleOf(input, world.sourceUrl) as Fields),
    ...Object.fromEntries(ids),
    ...(await EXAMPLES[operationId]?.(world)),
  };
}

const asText = (value: unknown): string =>
  Buffer.from(typeof value === 'string' ? value : String(JSON.stringify(value))).toString();

/** `body` replaces the one that `input` would give. */
export async function send(
  { inquest }: World,
  route: Route,
  key: string | null,
  input: Fields,
  body?: string | Uint8Array<ArrayBuffer>,
): Promise<Answer> {
  const fields = new Map(Object.entries(input));
  const headers = new Headers(key ? { authorization: `Bearer ${key}` } : {});
  const query = new URLSearchParams();
  let { path } = route;
  for (const { name, in: where } of route.parameters.filter(({ name }) => fields.has(name))) {
    const value = fields.get(name);
    if (where === 'path') path = path.replace(`{${name}}`, encodeURIComponent(asText(value)));
    else if (where === 'header') headers.set(name, encodeURIComponent(asText(value)));
    else for (const item of [value].flat()) query.append(name, asText(item));
    fields.delete(name);
  }
  const response = await fetch(`${inquest.url}${path}?${query}`, {
    method: route.method,
    headers,
    body: route.requestBody && (body ?? JSON.stringify(Object.fromEntries(fields))),
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch((cause: unknown) => {
    throw new Error(`${route.method} ${route.path} did not answer ${JSON.stringify(input).slice(0, 300)}`, { cause });
  });
  return { status: response.status, text: await response.text() };
}
