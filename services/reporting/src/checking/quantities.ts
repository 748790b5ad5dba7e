export type Dimension = 'time' | 'bytes' | 'share' | 'cores' | 'rate' | 'factor' | 'plain';

export interface Quantity {
  text: string;
  at: number;
  /** The number as it is written, before its unit's scale is applied. */
  written: number;
  dimension: Dimension;
  /**
   * The factors that convert it to seconds, bytes, percent or cores. A megabyte has two, a decimal and a binary one.
   */
  scales: number[];
  /** How far the true figure may be from `written`. */
  slack: number;
  bound: 'over' | 'under' | null;
  /** Whether the sentence gives it as the earlier value, the later one, or the change between them. */
  role: 'before' | 'after' | 'change' | null;
}

const bytes = (power: number, binary: boolean): number[] => (binary ? [1024 ** power] : [1024 ** power, 1000 ** power]);

/** A spelling comes before any shorter one that is its prefix. */
const UNITS: [pattern: string, dimension: Dimension, scales: number[]][] = [
  ['percentage points?|points?|pp|个百分点|%|％|percent|per cent|pct', 'share', [1]],
  [
    '(?:req(?:uest)?s?|ops|calls|errors|failures|次|个)?(?: ?/ ?s(?:ec)?| per second| a second|/秒|每秒)|rps|qps',
    'rate',
    [1],
  ],
  ['millicores?|mcores?|毫核', 'cores', [1e-3]],
  ['(?:v?cpu )?cores?|vcpus?|个?核', 'cores', [1]],
  ['[µμu]s|microseconds?|微秒', 'time', [1e-6]],
  ['ms|msecs?|milliseconds?|毫秒', 'time', [1e-3]],
  ['seconds?|secs?|s|秒钟?', 'time', [1]],
  ['minutes?|mins?|分钟', 'time', [60]],
  ['hours?|hrs?|h|个?小时', 'time', [3600]],
  ['days?|d|天', 'time', [86_400]],
  ...['k|kilo', 'm|mega', 'g|giga', 't|tera'].flatMap((prefix, index): typeof UNITS => [
    [`${prefix[0]}ib?`, 'bytes', bytes(index + 1, true)],
    [`${prefix[0]}b|${prefix.slice(2)}bytes?`, 'bytes', bytes(index + 1, false)],
  ]),
  ['bytes?|b|字节', 'bytes', [1]],
  ['m', 'cores', [1e-3]],
  ['k|thousand', 'plain', [1e3]],
  ['million', 'plain', [1e6]],
  ['万', 'plain', [1e4]],
  ['[x×]|times|fold|多?倍', 'factor', [1]],
];

const EN = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const ZH = '零一二三四五六七八九';
const MULTIPLES: [RegExp, number][] = [
  [/^(doubl|twice|翻)/i, 2],
  [/^tripl/i, 3],
  [/^quadrupl/i, 4],
  [/^(halv|一半|减半)/i, 0.5],
];
const DIGITS = '\\d{1,3}(?:,\\d{3})+(?:\\.\\d+)?|\\d+(?:\\.\\d+)?(?:e[+-]?\\d+)?';
const UNIT = UNITS.map(([pattern]) => `(${pattern})`).join('|');
/** "One" and "一" are also articles, so a number in words counts only before a unit or in "N of M". */
export const QUANTITY = new RegExp(
  `(?<![\\w.])(${DIGITS}|(?:${EN.join('|')}|[${ZH}两十]+)(?=[ -]?(?:${UNITS.map(([pattern]) => pattern).join('|')})(?![a-z]))|(?:${EN.filter((word) => word !== 'one').join('|')})\\b)(?:[ -]?(?:${UNIT})(?![a-z]))?|\\b(?:doubl|tripl|quadrupl|halv)(?:ed?|es|ing)\\b|\\btwice\\b|翻了?一?[倍番]|减半`,
  'gi',
);

const HEDGE =
  '(?:about|around|roughly|approximately|approx\\.?|nearly|almost|some|close to|near|just|only|~|≈|大?约为?|大概|将近|接近|近|仅)';
const OVER = '(?:over|above|more than|at least|exceed\\w*|upwards of|past|>|超过了?|高于|至少|逾)';
const UNDER = '(?:under|below|less than|at most|<|不到|不足|低于)';
const LEAD = `(?: ?(?:${HEDGE}|${OVER}|${UNDER}|an?|the|its|well|of|was|is|normal|baseline|usual|typical|average|level|了|的|正常|平时|原来|此前|之前|基线|水平))* ?$`;
const endsWith = (pattern: string, lead = ' ?$'): RegExp => new RegExp(`(?:${pattern})${lead}`, 'i');
const CUES = {
  rough: endsWith(HEDGE),
  over: endsWith(OVER),
  under: endsWith(UNDER),
  before: endsWith(
    '\\b(?:from|baseline|normally|usually|typically|previously|normal|usual)|从|由|原本|平时|此前|之前|基线|正常',
    `[为是在只有:]*${LEAD}`,
  ),
  after: endsWith(
    '\\b(?:(?<!compared |close |relative )to|reach\\w*|hit\\w*|now(?: at)?)|→|->|(?<!不)到|至|达|目前|现在|当前',
    `[为是在已]*${LEAD}`,
  ),
  change: endsWith('\\bby|(?:增加|上升|增长|上涨|升高|提高|下降|降低|减少)', LEAD),
};

function valueOf(word: string): number {
  if (/\d/.test(word)) return Number(word.replaceAll(',', ''));
  if (/[a-z]/i.test(word)) return EN.indexOf(word.toLowerCase());
  const digit = (character?: string): number | undefined =>
    character ? ZH.indexOf(character.replace('两', '二')) : undefined;
  const [tens, ones] = word.split('十');
  return ones === undefined ? (digit(tens) ?? NaN) : (digit(tens) ?? 1) * 10 + (digit(ones) ?? 0);
}

/** The tolerance is half of the last significant digit. "800" may be 797 rounded, but "1000" is not 1400. */
function slackOf(digits: string, value: number, rough: boolean): number {
  const decimals = /\.(\d+)/.exec(digits)?.[1]?.length ?? 0;
  const zeros = decimals ? 0 : (/0+$/.exec(String(value))?.[0].length ?? 0);
  const rounding = Math.max(0.5 * 10 ** -decimals, Math.min(0.5 * 10 ** zeros, 0.05 * value));
  return Math.max(rounding, value * (rough ? 0.12 : 0.005));
}

export function quantitiesIn(text: string): Quantity[] {
  const quantities = [...text.matchAll(QUANTITY)].map((match): Quantity => {
    const [whole, digits] = match;
    const before = text.slice(Math.max(0, match.index - 48), match.index);
    const after = text.slice(match.index + whole.length, match.index + whole.length + 8);
    const [, dimension, scales] = digits
      ? (UNITS.find((_, index) => match[index + 2]) ?? ['', /每秒约? ?$/.test(before) ? 'rate' : 'plain', [1]])
      : (['', 'factor', [1]] as const);
    const written = digits ? valueOf(digits) : (MULTIPLES.find(([pattern]) => pattern.test(whole))?.[1] ?? NaN);
    const rough = !digits || CUES.rough.test(before) || /^ ?(左右|上下|or so)/.test(after);
    const bound =
      CUES.over.test(before) || /^ ?(以上|多(?!个)|\+)/.test(after) || whole.includes('多')
        ? 'over'
        : CUES.under.test(before) || /^ ?以[下内]/.test(after)
          ? 'under'
          : null;
    const role = (['before', 'after', 'change'] as const).find((cue) => CUES[cue].test(before)) ?? null;
    return {
      text: whole,
      at: match.index,
      written,
      dimension,
      scales: [...scales],
      slack: slackOf(digits ?? '', written, rough),
      bound,
      role,
    };
  });
  // In "from 20 to 797 ms" the unit belongs to both.
  return quantities.map((quantity, index) => {
    const next = quantities[index + 1];
    const shares =
      next &&
      quantity.dimension === 'plain' &&
      quantity.scales[0] === 1 &&
      /^ ?(to|→|->|-|–|[\p{Script=Han}]{0,2}[到至]) ?$/u.test(text.slice(quantity.at + quantity.text.length, next.at));
    return shares ? { ...quantity, dimension: next.dimension, scales: next.scales } : quantity;
  });
}
