import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { InquestError, type HttpOperation, type UploadedFile } from '@inquest/contracts';
import { toStorable } from '@inquest/redaction';
import { parseJson, refuseCostlyJson } from './json-body';

type Fields = Record<string, unknown>;
type Schema = z.core.JSONSchema.JSONSchema;

const CREDENTIAL_HEADERS = ['authorization', 'proxy-authorization', 'cookie'];
const MAX_FORM_PARTS = 1000;
/** Inquest does not control a sender's payload, so this limit is generous: an odd attachment must not lose an alert. */
const MAX_RAW_DEPTH = 100_000;
const schemas = new WeakMap<HttpOperation, Schema>();

export function inputSchema(operation: HttpOperation): Schema {
  const schema = schemas.get(operation) ?? z.toJSONSchema(operation.input, { io: 'input', unrepresentable: 'any' });
  schemas.set(operation, schema);
  return schema;
}

export const hasJsonBody = ({ method, body }: HttpOperation): boolean =>
  body !== 'raw' && method !== 'GET' && method !== 'DELETE';

/** Converts text to the schema's type. Text that does not fit is left as it is, so that validation reports it. */
function coerce(value: string | string[], schema: Schema = {}): unknown {
  const types = [schema, ...(schema.anyOf ?? [])].flatMap(({ type }) => type);
  if (types.includes('array')) return [value].flat().map((item) => coerce(item, schema.items as Schema));
  if (Array.isArray(value)) return value;
  if (types.includes('boolean') && ['true', 'false'].includes(value)) return value === 'true';
  if ((types.includes('integer') || types.includes('number')) && /^-?\d+(\.\d+)?$/.test(value)) return Number(value);
  return toStorable(value);
}

/** Reads a path, a query or a form. An empty value counts as not given, as an empty form field does. */
function fromText(operation: HttpOperation, given: unknown): Fields {
  const { properties = {} } = inputSchema(operation);
  const fields: Fields = {};
  for (const [field, value] of Object.entries(given as Record<string, string | string[]>)) {
    if (value !== '' && Object.hasOwn(properties, field)) fields[field] = coerce(value, properties[field] as Schema);
  }
  return fields;
}

async function fromForm(operation: HttpOperation, bytes: Buffer, contentType: string): Promise<Fields> {
  const form = await new Response(bytes as Uint8Array<ArrayBuffer>, { headers: { 'content-type': contentType } })
    .formData()
    .catch(() => {
      throw new InquestError('INVALID_INPUT', 'The body is not a valid multipart form.');
    });
  const parts = [...form];
  if (parts.length > MAX_FORM_PARTS)
    throw new InquestError('TOO_LARGE', `A form may have at most ${MAX_FORM_PARTS} parts.`);
  const texts: Record<string, string | string[]> = Object.create(null);
  const files: UploadedFile[] = [];
  for (const [field, part] of parts) {
    if (typeof part === 'string') {
      const earlier = texts[field];
      texts[field] = earlier === undefined ? part : [earlier, part].flat();
    } else {
      const base64 = Buffer.from(await part.arrayBuffer()).toString('base64');
      files.push({ name: toStorable(part.name), contentType: part.type, base64 });
    }
  }
  return { ...fromText(operation, texts), ...(files.length > 0 && { files }) };
}

async function fromBody(operation: HttpOperation, { body, headers, query }: FastifyRequest): Promise<Fields> {
  const bytes = (body as Buffer | undefined) ?? Buffer.alloc(0);
  if (operation.body === 'raw') {
    refuseCostlyJson(bytes, MAX_RAW_DEPTH);
    const kept = Object.entries(headers).filter(([name]) => !CREDENTIAL_HEADERS.includes(name));
    return {
      ...fromText(operation, query),
      body: bytes,
      headers: Object.fromEntries(kept.map(([name, value]) => [name, String(value)])),
    };
  }
  if (!hasJsonBody(operation)) return fromText(operation, query);
  const contentType = headers['content-type'] ?? '';
  if (operation.body === 'upload' && /^multipart\//i.test(contentType)) return fromForm(operation, bytes, contentType);
  const json = parseJson(bytes);
  if (typeof json === 'object' && json !== null && !Array.isArray(json)) return json as Fields;
  throw new InquestError('INVALID_INPUT', 'The body must be a JSON object.');
}

/** Gathers an operation's input from the path, the query, the headers and the body. The owning service validates it. */
export async function readInput(operation: HttpOperation, request: FastifyRequest): Promise<Fields> {
  if ((request.headers['content-encoding'] ?? 'identity') !== 'identity') {
    throw new InquestError('UNSUPPORTED_MEDIA_TYPE', 'Send the body without Content-Encoding.');
  }
  const input = { ...(await fromBody(operation, request)), ...fromText(operation, request.params) };
  for (const [field, header] of Object.entries(operation.headers ?? {})) {
    if (request.headers[header]) input[field] = request.headers[header];
  }
  return input;
}
