import { randomUUID } from 'node:crypto';

/** Where the pieces of a large body wait between their sender and their reader. */
export interface Pieces {
  put(id: string, text: string): Promise<unknown>;
  take(id: string): Promise<string>;
}

export interface InPieces {
  id: string;
  /** It counts characters for text, and bytes for a buffer. */
  size: number;
}

export interface BytesPiece extends InPieces {
  at: number;
  base64: string;
}

export type Body = { json: string } | InPieces;

/** A larger message would block every other call on its socket, so a larger body is sent in pieces, one at a time. */
const PIECE_SIZE = 2 ** 20;

/**
 * A text `body`, such as a webhook's, follows the JSON on the next line. Escaping it twice would slow a storm of
 * alerts.
 */
function writeInput(input: unknown): string {
  const { body } = Object(input) as { body?: unknown };
  if (typeof body !== 'string') return JSON.stringify(input);
  return `${JSON.stringify({ ...(input as object), body: undefined })}\n${body}`;
}

function readInput(text: string): unknown {
  const end = text.indexOf('\n');
  return end < 0 ? JSON.parse(text) : { ...(JSON.parse(text.slice(0, end)) as object), body: text.slice(end + 1) };
}

export async function pack(pieces: Pieces, json: string): Promise<Body> {
  if (json.length <= PIECE_SIZE) return { json };
  const id = randomUUID();
  for (let at = 0; at < json.length; at += PIECE_SIZE) await pieces.put(`${id}/${at}`, json.slice(at, at + PIECE_SIZE));
  return { id, size: json.length };
}

export async function unpack(pieces: Pieces, body: Body): Promise<string> {
  if ('json' in body) return body.json;
  let json = '';
  for (let at = 0; at < body.size; at += PIECE_SIZE) json += await pieces.take(`${body.id}/${at}`);
  return json;
}

/** A large buffer is sent as bytes, because turning it into text would make several copies of it. */
export async function packInput(
  pieces: Pieces,
  fill: (piece: BytesPiece) => Promise<unknown>,
  input: unknown,
): Promise<{ body: Body; bytes?: InPieces }> {
  const { body } = Object(input) as { body?: unknown };
  const packWith = (text?: string): Promise<Body> => pack(pieces, writeInput({ ...(input as object), body: text }));
  if (!Buffer.isBuffer(body)) return { body: await pack(pieces, writeInput(input)) };
  if (body.length <= PIECE_SIZE) return { body: await packWith(body.toString()) };
  const bytes = { id: randomUUID(), size: body.length };
  for (let at = 0; at < body.length; at += PIECE_SIZE)
    await fill({ ...bytes, at, base64: body.toString('base64', at, at + PIECE_SIZE) });
  return { body: await packWith(), bytes };
}

export async function unpackInput(pieces: Pieces, body: Body, bytes?: Buffer): Promise<unknown> {
  const input = readInput(await unpack(pieces, body));
  return bytes ? { ...(input as object), body: bytes } : input;
}
