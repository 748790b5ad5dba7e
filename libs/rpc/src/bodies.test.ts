import { packInput, unpackInput } from './bodies';
import { HeldPieces } from './held-pieces';

const MB = 2 ** 20;
const textOf = ({ body, ...rest }) => JSON.stringify([Buffer.isBuffer(body) ? body.toString('hex') : body, rest]);

it.each([
  ['lines', { body: '{\n"a": 1}\n', note: 'x\ny' }],
  ['an empty body', { body: '' }],
  ['a NUL', { body: 'a\0b' }],
  ['an object', { body: { a: '\n' } }],
  ['nothing', {}],
  ['characters that a piece cuts in two', { one: '😀'.repeat(MB), two: `x${'😀'.repeat(MB)}` }],
  ['many bytes', { body: Buffer.alloc(2 * MB + 1, '值\0'), format: 'generic' }],
])('carries %s unchanged, and holds nothing afterwards', async (_, input) => {
  const held = new HeldPieces();
  const pieces = held.until(Date.now() + 600_000);
  const overTheWire = { ...pieces, put: (id, text) => pieces.put(id, JSON.parse(JSON.stringify(text))) };
  const fill = async (piece) => held.fill(piece, Date.now() + 600_000);
  const { body, bytes } = await packInput(overTheWire, fill, input);
  expect(textOf(await unpackInput(pieces, body, bytes && held.takeBytes(bytes.id))) === textOf(input)).toBe(true);
  expect(held.isEmpty).toBe(true);
});

it('drops the pieces of a call that never came', async () => {
  jest.useFakeTimers();
  const held = new HeldPieces();
  const pieces = held.until(Date.now() + 1000);
  await pieces.put('a', 'text');
  jest.advanceTimersByTime(1000);
  jest.useRealTimers();
  await expect(pieces.take('a')).rejects.toMatchObject({ code: 'UNAVAILABLE' });
});
