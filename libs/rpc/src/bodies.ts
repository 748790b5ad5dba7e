import { randomUUID } from 'node:crypto';

/** Where the pieces of a large body wait between their sender and their reader. */
export interface Pieces {
  put(id: string, text: string): Promise<unknown>;
  take(id: string): Promise<string>;
}

export interface InPieces {
  id: string;
  /** In characters for text, and in bytes for bytes. */
  size: number;
}

export type Body = { json: string } | InPieces;

/** A larger message would hold up every other call on its socket, so more goes in pieces, one after another. */
const PIECE_SIZE = 2 ** 20;

/** A text `body`, such as a webhook's, follows the JSON on the next line. Escaping it twice would slow a storm of alerts. */
function writeInput(input: unknown): string {
  const { body } = Object(input) as { body?: unknown };
  if (typeof body !== 'string') return JSON.stringify(input);
  return `${JSON.stringify({ ...(input as object), body: undefined })}\n${body}`;
}

function readInput(text: string): unknown {
  const end = text.indexOf('\n');
  return end < 0 ? JSON.parse(text) : { ...(JSON.parse(text.slice(0, end)) as object), body: text.slice(end + 1) };
}

async function putAll(pieces: Pieces, size: number, slice: (from: number, to: number) => string): Promise<InPieces> {
  const id = randomUUID();
  for (let at = 0; at < size; at += PIECE_SIZE) await pieces.put(`${id}/${at}`, slice(at, at + PIECE_SIZE));
  return { id, size };
}

async function takeAll(pieces: Pieces, { id, size }: InPieces, use: (text: string, at: number) => void): Promise<void> {
  for (let at = 0; at < size; at += PIECE_SIZE) use(await pieces.take(`${id}/${at}`), at);
}

export async function pack(pieces: Pieces, json: string): Promise<Body> {
  return json.length <= PIECE_SIZE ? { json } : putAll(pieces, json.length, (from, to) => json.slice(from, to));
}

export async function unpack(pieces: Pieces, body: Body): Promise<string> {
  if ('json' in body) return body.json;
  let json = '';
  await takeAll(pieces, body, (text) => (json += text));
  return json;
}

/** Many bytes stay bytes, since turning them into text would make several copies of them. */
export async function packInput(pieces: Pieces, input: unknown): Promise<{ body: Body; bytes?: InPieces }> {
  const { body } = Object(input) as { body?: unknown };
  const packWith = (text?: string): Promise<Body> => pack(pieces, writeInput({ ...(input as object), body: text }));
  if (!Buffer.isBuffer(body)) return { body: await pack(pieces, writeInput(input)) };
  if (body.length <= PIECE_SIZE) return { body: await packWith(body.toString()) };
  const bytes = await putAll(pieces, body.length, (from, to) => body.toString('base64', from, to));
  return { body: await packWith(), bytes };
}

export async function unpackInput(pieces: Pieces, body: Body, bytes?: InPieces): Promise<unknown> {
  const input = readInput(await unpack(pieces, body));
  if (!bytes) return input;
  const whole = Buffer.alloc(bytes.size);
  await takeAll(pieces, bytes, (text, at) => whole.write(text, at, 'base64'));
  return { ...(input as object), body: whole };
}
