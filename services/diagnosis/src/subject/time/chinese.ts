/** Rewrites the Chinese words for times as English ones, so that one reader serves both, and questions that mix them. */

const DIGITS = '零一二三四五六七八九';
const NUMBER = '\\d{1,4}|[零一二两三四五六七八九十]{1,3}';
const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
const UNITS: Record<string, string> = { 分钟: 'minutes', 小时: 'hours', 钟头: 'hours', 天: 'days', 周: 'weeks' };
const DURATION = `(${NUMBER}|几|半) ?个?(半)? ?(${Object.keys(UNITS).join('|')})`;
/** "一点" also means "a little", so it is a time only beside another word of time. */
const BEFORE_ONE = '(?<=[晨午晚夜早天到至从]|晚上|早上|夜里)';
const AFTER_ONE = `(?=半|钟|整|多|左右|到|至|开始|以[来后]|(?:${NUMBER}) ?分)`;

/** Up to 99, which is all that a time needs. */
function numberOf(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  const digits = (part: string): number =>
    Number([...part.replace('两', '二')].map((digit) => DIGITS.indexOf(digit)).join(''));
  const [tens = '', ones] = text.split('十');
  return ones === undefined ? digits(tens) : 10 * (digits(tens) || 1) + digits(ones);
}

function durationOf(amount: string, half: string | undefined, unit: string): string {
  const count = amount === '半' ? 0.5 : amount === '几' ? 3 : numberOf(amount) + (half ? 0.5 : 0);
  return `${count} ${UNITS[unit]}`;
}

function clockOf(hour: string, fraction?: string, minute?: string): string {
  const minutes = { 半: 30, 一刻: 15, 三刻: 45 }[fraction ?? ''] ?? numberOf(minute ?? '0');
  return `at ${numberOf(hour)}:${String(minutes).padStart(2, '0')}`;
}

/** A function is given the pattern's groups. One that did not match is undefined. */
type Rule = [pattern: string, english: string | ((...groups: [string, string, string]) => string)];

/** In order: a longer phrase comes before those that it holds. */
const RULES: Rule[] = [
  [`(?:最近|过去|近)的? ?${DURATION}`, (...duration) => `last ${durationOf(...duration)}`],
  [`${DURATION}[之以]?内`, (...duration) => `last ${durationOf(...duration)}`],
  [`${DURATION}[之以]?前`, (...duration) => `${durationOf(...duration)} ago`],
  [
    `(?:(\\d{4}) ?年 ?)?(${NUMBER}) ?月 ?(${NUMBER}) ?[日号]`,
    (year, month, day) => `on ${numberOf(day)} ${MONTHS[numberOf(month) - 1] ?? ''} ${year ?? ''}`,
  ],
  ['上?个?周末', 'weekend'],
  [
    '(上)?[本这]?个?(?:周|星期|礼拜)([一二三四五六日天])(?!直)',
    (last, day) => `${WEEKDAYS[day === '日' || day === '天' ? 6 : numberOf(day) - 1]}${last ? ' last week' : ''}`,
  ],
  ['上个?(?:周|星期)', 'last week'],
  ['[本这]个?(?:周|星期)', 'this week'],
  [
    `(?:${BEFORE_ONE}|(?=一点${AFTER_ONE})|(?!一点))(?<![第这那\\d.十])(${NUMBER}) ?[点點]钟?(?:(半|[一三]刻)|(\\d\\d(?!\\d)|(?:${NUMBER})(?= ?分)|[一二三四五]?十[一二三四五六七八九]?) ?分?)?`,
    clockOf,
  ],
  ['大前天', '3 days ago'],
  ['前天', '2 days ago'],
  ['前晚', '2 days ago night'],
  ['昨[晚夜]', 'last night'],
  ['昨[天日]', 'yesterday'],
  ['今[晚夜]', 'tonight'],
  ['今[早晨]', 'this morning'],
  ['今[天日]', 'today'],
  ['明[天早晚]|后天', 'tomorrow'],
  ['凌晨|半夜', 'small hours'],
  ['早[上晨]|上午', 'morning'],
  ['中午', 'lunchtime'],
  ['下午', 'afternoon'],
  ['傍晚', 'evening'],
  ['晚上|夜[里间]|深夜', 'night'],
  ['北京时间', 'UTC+8'],
  ['(?<=\\d|\\d )(?:[到至~～])|[到至](?= ?(?:[a-zA-Z]|\\d))', 'to'],
  [
    '(?<=(?:\\d|ago|day|night|morning|afternoon|evening|hours) {0,2})(?:左右|多)?(?:开始|起|以来|[之以]?后)|至今|到现在',
    'onwards',
  ],
  ['(?<=\\d {0,2})[之以]?前', 'or earlier'],
  ['[比和跟与像](?= ?(?:yesterday|last|\\d days|[A-Z][a-z]+day))', 'than'],
  ['现在|目前', 'now'],
  ['仍然?|还在|还是', 'still'],
  ['(?<![不否])正常(?![吗么])|没问题|好好的', 'fine'],
  ['[，。；？！]|但是?', ','],
];

export function inEnglish(question: string): string {
  return RULES.reduce(
    (text, [pattern, english]) =>
      text.replace(
        new RegExp(pattern, 'g'),
        (_match, first: string, second: string, third: string) =>
          ` ${typeof english === 'string' ? english : english(first, second, third)} `,
      ),
    question.replace(/(?<=\d)：/g, ':'),
  );
}
