import fc from 'fast-check';
import { InquestError } from '@inquest/contracts';
import { MAX_DEPTH, parseJson, refuseCostlyJson } from './json-body';

const options = { seed: 7400, numRuns: 300 };
const awkward = fc.string({
  unit: fc.constantFrom('[', '{', '}', ']', '"', '\\', '\0', '\ud800', '\udc00', 'u0000', '值'),
});

it('measures nesting exactly, whatever the strings hold', () => {
  const property = fc.property(awkward, fc.integer({ min: MAX_DEPTH - 2, max: MAX_DEPTH + 2 }), (text, depth) => {
    let value: unknown = text;
    for (let level = 0; level < depth; level++) value = level % 2 ? [text, value] : { [text]: value };
    const check = expect(() => refuseCostlyJson(Buffer.from(JSON.stringify(value))));
    (depth > MAX_DEPTH ? check : check.not).toThrow('levels deep');
  });
  fc.assert(property, options);
});

it('changes only what Postgres cannot store, in keys and values', () => {
  const property = fc.property(awkward, (text) => {
    const storable = Buffer.from(text).toString().replaceAll('\0', '\uFFFD');
    expect(parseJson(Buffer.from(JSON.stringify({ [text]: [text] })))).toEqual({ [storable]: [storable] });
  });
  fc.assert(property, options);
});

it('blames the caller for any bytes that it cannot read', () => {
  const property = fc.property(fc.uint8Array(), (bytes) => {
    try {
      parseJson(bytes);
    } catch (error) {
      expect(error).toBeInstanceOf(InquestError);
    }
  });
  fc.assert(property, options);
});
