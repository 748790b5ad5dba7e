import type { Span } from './spans';

const ENTITIES: Record<string, string> = { quot: '"', apos: "'", amp: '&', lt: '<', gt: '>', nbsp: ' ' };

/** Matches escapes and markup that can hide between a secret's name and its value, or stand for a punctuation mark. */
export const ESCAPE = new RegExp(
  [
    // A colour code, as it is or as JSON, a shell or syslog spells it.
    String.raw`(?:\x1b|\\{1,4}(?:u001b|x1b|033|e)|#033)\[[\d;]{0,24}m`,
    '</?(?:b|i|em|strong|code|span)>',
    String.raw`(?:%(?:25){0,2}|\\{1,4}(?:u00|x))(?<hex>[2-7][\da-f])`,
    String.raw`&(?:#(?<decimal>\d\d)|#x(?<entityHex>[2-7][\da-f])|(?<entity>quot|apos|amp|lt|gt|nbsp));`,
    String.raw`\\{1,7}(?<sign>[/_=:])`,
    // In a form's body, a plus sign is a space.
    String.raw`(?<space>\u00a0|\u3000|\+(?<=%3A\+))`,
  ].join('|'),
  'gi',
);

function meaningOf({ hex, entityHex, decimal, entity, sign, space }: Record<string, string | undefined>): string {
  const code = hex ?? entityHex;
  if (code) return String.fromCharCode(parseInt(code, 16));
  if (decimal) return String.fromCharCode(Number(decimal));
  if (entity) return ENTITIES[entity.toLowerCase()] ?? '';
  return space ? ' ' : (sign ?? '');
}

/** Searches the text with its escapes decoded, and returns the positions of the matches in the original text. */
export function findBehindEscapes(text: string, find: (plain: string) => Span[]): Span[] {
  if (text.search(ESCAPE) < 0) return [];
  // These record where each character of the decoded text starts and ends in the original.
  const starts = new Uint32Array(text.length);
  const ends = new Uint32Array(text.length);
  let plain = '';
  let position = 0;
  const copyUpTo = (end: number): void => {
    for (let at = position; at < end; at++) {
      starts[plain.length + at - position] = at;
      ends[plain.length + at - position] = at + 1;
    }
    plain += text.slice(position, end);
  };
  for (const { 0: escape, index, groups = {} } of text.matchAll(ESCAPE)) {
    copyUpTo(index);
    position = index + escape.length;
    starts[plain.length] = index;
    ends[plain.length] = position;
    plain += meaningOf(groups);
  }
  copyUpTo(text.length);
  return find(plain).map(({ start, end }) => ({ start: starts[start] ?? 0, end: ends[end - 1] ?? text.length }));
}
