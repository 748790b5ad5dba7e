import { inEnglish } from './chinese';

const DAY = String.raw`(?:on |last |this |at )?(?:yesterday|today|night|week|morning|\w+day|\d+ days ago)`;
const CLOCK = String.raw`\d{1,2}(?:[:.]\d\d)?(?: ?[ap]m)?`;
const NO_UNIT = String.raw`(?![.\d]*\d| ?(?:%|[mµnk]?s\b|sec|[kmgt]i?b\b|x\b|[qr]ps|cores?\b))`;

/** Each rule rewrites a phrase into one that the parser knows, or removes text that only looks like a time. */
const REWORDINGS: [RegExp, string][] = [
  [/\b\w{2,10}:\/\/\S+|\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?/g, ' '],
  [
    new RegExp(
      String.raw`\b(?:than|compared (?:to|with)|(?:un)?like|same as|vs\.?|versus) ${DAY}(?: (?:morning|afternoon|evening|night))?`,
      'gi',
    ),
    ' ',
  ],
  [/\b(?:at )?(?:around|about|approximately|roughly) (?=\d|noon|midnight)|~ ?(?=\d)/gi, 'at '],
  [/\bat (?=[\d.]+ ?[a-z]+ ago)/gi, ''],
  [new RegExp(String.raw`\bbetween (${CLOCK}|noon|midnight) and `, 'gi'), 'from $1 to '],
  [new RegExp(String.raw`\b(at|since|from|to|until|after|before) (\d\d?)[.h]([0-5]\d)${NO_UNIT}`, 'gi'), '$1 $2:$3'],
  [/\b(\d\d?) o'?clock\b/gi, '$1:00'],
  [/\b(?:at )?noon\b/gi, 'at 12:00'],
  [/\b(?:at )?midnight\b/gi, 'at 00:00'],
  [/\bovernight\b/gi, 'last night'],
  [/\bthe day before yesterday\b/gi, '2 days ago'],
];

const NORMAL = /(?<!\bnot |n't )\b(?:fine|normal|ok|okay|healthy|worked)\b/i;
const PRESENT = /\b(?:now|currently)\b/i;
const LASTING = /\b(?:since|started|starting|began|onwards|still|(?:until|till|to) now)\b/i;
const AFTER = /\bafter (?:at )?(?:\d\d?:\d\d|\d\d? ?[ap]m)/i;
const UP_TO = /\b(?:until|till|before) (?:at )?\d|\bor earlier\b/i;

export interface Clause {
  text: string;
  /** Whether the trouble was at, since or before the time that the clause names. */
  relation: 'at' | 'since' | 'before';
}

/**
 * Lists the clauses of a question that may say when the trouble was, the likeliest first. "It was fine yesterday" is
 * not one.
 */
export function clausesOf(question: string): Clause[] {
  const english = inEnglish(question).replace(/[^\S\n]+/g, ' ');
  const worded = REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), english);
  // A comma within a date, as in "Monday, at 14:00", does not end a clause.
  const texts = worded
    .split(/[;?!\n]|\.(?= |$)|,(?! ?(?:at |from |\d))|\bbut\b|\band (?=now\b)/i)
    .filter((text) => text.trim());
  const isAboutNow = texts.some((text) => PRESENT.test(text) && !LASTING.test(text));
  const goesOn = /\bstill\b/i.test(worded);
  return texts.flatMap((text): Clause[] => {
    if (NORMAL.test(text) && /\b(?:until|till|before|or earlier)\b/i.test(text)) return [{ text, relation: 'since' }];
    if (NORMAL.test(text) && texts.length > 1 && !/^ ?(?:was|were)\b/i.test(text)) return [];
    if (LASTING.test(text) || AFTER.test(text) || goesOn) return [{ text, relation: 'since' }];
    if (isAboutNow && !PRESENT.test(text) && !/\b(?:last|past) (?:\d|hour|few)/i.test(text)) return [];
    return [{ text, relation: UP_TO.test(text) ? 'before' : 'at' }];
  });
}
