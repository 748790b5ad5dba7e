import fc from 'fast-check';
import type { Schema } from '@inquest/gateway';
import { exampleOf, type Fields } from './requests';

const AWKWARD_TEXT = `a\0\ud800'"%_\\:*(&|!<{{值`;
const INHERITED_NAMES = JSON.parse('{"__proto__": "x", "constructor": "x", "toString": "x", "": ""}') as Fields;

/** Values that a schema refuses, and values that it lets through to trouble what comes after it. */
function wrongValues(schema: Schema, url: string): unknown[] {
  const options = schema.anyOf ?? schema.oneOf;
  if (options) return options.flatMap((option) => wrongValues(option, url));
  if (schema.enum || 'const' in schema) return ['constructor'];
  switch ([schema.type].flat()[0]) {
    case 'string':
      if (schema.format === 'uri') return ['nowhere', `${url}/%zz/${AWKWARD_TEXT}`];
      if (schema.format === 'date-time')
        return ['0000-01-01T00:00:00+23:59', '9999-12-31T23:59:59-23:59', '2025-02-30T00:00:00Z'];
      return ['', AWKWARD_TEXT, 'constructor', '9'.repeat(Math.min(schema.maxLength ?? 9000, 9000))];
    case 'integer':
    case 'number':
      return [-1, 2 ** 31, Number.MAX_SAFE_INTEGER, 1e308];
    case 'array':
      return [[], ...wrongValues((schema.items ?? {}) as Schema, url).map((item) => [item, item])];
    case 'object':
      if (schema.properties) return withOneWrongField(schema, () => exampleOf(schema, url) as Fields, url);
      return [INHERITED_NAMES, { [AWKWARD_TEXT]: AWKWARD_TEXT }];
    default:
      return [[{}]];
  }
}

export function withOneWrongField({ properties = {} }: Schema, valid: () => Fields, url: string): Fields[] {
  return Object.entries(properties).flatMap(([field, schema]) =>
    [null, ...wrongValues(schema as Schema, url)].map((value) => ({ ...valid(), [field]: value })),
  );
}

export function wrongBodies(seed: number): (string | Uint8Array<ArrayBuffer>)[] {
  const sample = { seed, numRuns: 3 };
  return [
    '',
    '{"a":',
    '['.repeat(200_000),
    `${'{"a":'.repeat(20_000)}1${'}'.repeat(20_000)}`,
    ...fc.sample(fc.json(), sample),
    ...fc.sample(fc.uint8Array(), sample).map((bytes) => Uint8Array.from(bytes)),
  ];
}
