import { Unreadable } from './fields';

/** A large body arrives as bytes. */
export type Body = string | Uint8Array;

export const decode = (body: Body): string => (typeof body === 'string' ? body : new TextDecoder().decode(body));

export function parseJson(body: Body): unknown {
  const text = decode(body).trim();
  if (!text) throw new Unreadable('It is empty.');
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the text, which may hold a secret.
    const position = /at position (\d+)/.exec((error as Error).message)?.[1];
    throw new Unreadable(`It is not valid JSON${position ? ` (at character ${position})` : ''}.`);
  }
}
