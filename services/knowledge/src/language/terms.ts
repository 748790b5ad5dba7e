import { stem } from 'porter2';
import { GLOSSARY } from './glossary';
import { COMMON_WORDS, HAN_STOP_WORDS, STOP_WORDS, SYNONYMS } from './vocabulary';

export interface Token {
  term: string;
  /** This word and the one before it, written as one, so that `StatefulSet` matches `statefulset`. */
  joined?: string;
  /** Two Chinese characters that may or may not be a word. */
  guessed?: boolean;
}

const HAN = /\p{Script=Han}/u;
const LETTER = String.raw`(?:(?!\p{Script=Han})[\p{L}\p{N}\p{M}])`;
const WORD = new RegExp(String.raw`\p{Script=Han}+|${LETTER}+(?:[_-]+${LETTER}+)*`, 'gu');
/** `HTTP5xxErrors` has HTTP, 5xx and Errors; `PGsDown` has PGs and Down. */
const PART = /[kK]8[sS]|\d(?:xx|XX)|\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{N}+/gu;
const IDENTIFIER = /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|\p{N}\p{Lu}\p{Ll}|[\p{L}\p{N}]_\p{L}/u;
const KNOWN_HAN = new RegExp(
  `(${[...GLOSSARY.keys(), ...HAN_STOP_WORDS].sort((a, b) => b.length - a.length).join('|')})`,
);
/** Anything longer is a hash or encoded data. */
const MAX_WORD_LENGTH = 100;

const CANONICAL = new Map(SYNONYMS.flatMap((group) => group.map((word) => [stem(word), stem(group[0] ?? word)])));

function termOf(word: string): string {
  const stemmed = stem(word);
  return CANONICAL.get(stemmed) ?? stemmed;
}

export const COMMON_TERMS = new Set(COMMON_WORDS.map(termOf));

/** Known terms become English; what lies between them becomes overlapping pairs of characters, which needs no dictionary. */
function hanTokens(run: string): Token[] {
  return run.split(KNOWN_HAN).flatMap((piece, at): Token[] => {
    if (at % 2) return (GLOSSARY.get(piece) ?? []).map((word) => ({ term: termOf(word) }));
    const characters = [...piece];
    return characters.slice(1).map((character, before) => ({ term: characters[before] + character, guessed: true }));
  });
}

function latinTokens(word: string): Token[] {
  if (word.length > MAX_WORD_LENGTH) return [];
  const parts = (word.match(PART) ?? []).map((part) => part.toLowerCase());
  return parts.flatMap((part, at): Token[] => {
    // Of bare numbers, only HTTP's error statuses say anything.
    if (STOP_WORDS.has(part) || (/^\d+$/.test(part) && !/^[45][0-2]\d$/.test(part))) return [];
    if (!at) return part.length > 1 ? [{ term: termOf(part) }] : [];
    return [{ term: termOf(part), joined: termOf(parts[at - 1] + part) }];
  });
}

const remembered = new Map<string, Token[]>();

function tokensOfWord(word: string): Token[] {
  if (HAN.test(word)) return hanTokens(word);
  let tokens = remembered.get(word);
  if (!tokens) {
    if (remembered.size > 50_000) remembered.clear();
    // In V8, a matched substring keeps its whole text in memory. A copy lets that text be freed.
    const copy = Buffer.from(word).toString();
    remembered.set(copy, (tokens = latinTokens(copy)));
  }
  return tokens;
}

const wordsOf = (text: string): string[] => text.normalize('NFKC').match(WORD) ?? [];

/** With `joinWords`, neighbouring words are joined too, so that `file system` matches `filesystem`. */
export function tokenize(text: string, joinWords = false): Token[] {
  const words = wordsOf(text);
  return words.flatMap((word, at) => {
    const tokens = tokensOfWord(word);
    const [first, ...rest] = tokens;
    if (!joinWords || !at || !first || HAN.test(word + words[at - 1])) return tokens;
    return [{ ...first, joined: termOf((words[at - 1] + word).toLowerCase()) }, ...rest];
  });
}

export const termsOf = (text: string): string[] => tokenize(text).map(({ term }) => term);

/** Finds the words that are written like identifiers, such as `DiskFillingUp` and `http_requests_total`. */
export const identifiersIn = (text: string): string[] =>
  wordsOf(text).filter((word) => word.length <= MAX_WORD_LENGTH && IDENTIFIER.test(word));

/** The same for `DiskFull`, `disk-full` and `Disk full`. */
export const nameKey = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');

/** FNV-1a, cut to the 30 bits that V8 keeps unboxed. The index holds these and no strings. */
export function hashOf(term: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) hash = Math.imul(hash ^ term.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 30)) & 0x3fffffff;
}

/** A whole name is indexed as a term of its own, separate from its words. */
export const hashOfName = (name: string): number => hashOf(`=${nameKey(name)}`);
