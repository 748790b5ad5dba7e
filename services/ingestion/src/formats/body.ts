import { randomUUID } from 'node:crypto';
import { Unreadable } from './fields';

/** A large one stays in bytes, since text and objects would take several times the room. */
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

const [QUOTE, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT, COMMA] = Buffer.from('"\\[]{},');

interface List {
  count: number;
  /** Where its brackets are, and the commas that part it into runs. */
  cuts: number[];
}

function longestList(bytes: Uint8Array, perRun: number): List | undefined {
  const lengthOf = (list?: List): number => (list ? list.cuts.at(-1)! - list.cuts[0]! : 0);
  const open: (List | undefined)[] = [];
  let longest: List | undefined;
  for (let at = 0, inString = false; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) inString = !inString;
    else if (inString) at += byte === BACKSLASH ? 1 : 0;
    else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT)
      open.push(byte === OPEN_ARRAY ? { count: 1, cuts: [at] } : undefined);
    else if (byte === COMMA) {
      const list = open.at(-1);
      if (list && list.count++ % perRun === 0) list.cuts.push(at);
    } else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) {
      const list = open.pop();
      if (list?.cuts.push(at) && list.count > perRun && lengthOf(list) > lengthOf(longest)) longest = list;
    }
  }
  return longest;
}

export interface SplitBody {
  /** The JSON, with `mark` as the only item of its longest list. */
  outline: unknown;
  mark: string;
  count: number;
  /** The items of that list. Each run is parsed when it is asked for. */
  runs: Iterable<unknown[]>;
}

/** Undefined when it has no list of more than one run, or when what is around that list is not JSON. A broken list throws. */
export function splitBody(bytes: Uint8Array, perRun: number): SplitBody | undefined {
  const list = longestList(bytes, perRun);
  if (!list) return undefined;
  const { count, cuts } = list;
  const parse = (text: string): unknown => {
    try {
      return JSON.parse(text);
    } catch {
      return undefined;
    }
  };
  const runAt = (at: number): unknown[] => {
    const run = parse(`[${decode(bytes.subarray(cuts[at - 1]! + 1, cuts[at]))}]`);
    if (!run) throw new Unreadable(`It is not valid JSON (between bytes ${cuts[at - 1]} and ${cuts[at]}).`);
    return run as unknown[];
  };
  function* runs(): Iterable<unknown[]> {
    for (let at = 1; at < cuts.length; at++) yield runAt(at);
  }
  const mark = randomUUID();
  const outline = parse(`${decode(bytes.subarray(0, cuts[0]! + 1))}"${mark}"${decode(bytes.subarray(cuts.at(-1)))}`);
  if (!outline) return undefined;
  // A refusal must store nothing, so every run is parsed once before the first is handed out.
  for (let at = 1; at < cuts.length; at++) runAt(at);
  return { outline, mark, count, runs: runs() };
}
