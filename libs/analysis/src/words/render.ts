import type { Language, Phrase, PhraseParam } from '@inquest/contracts';
import { formatValue } from '../units';
import { joinChinese } from './spacing';
import { templateOf } from './templates';

/** `{name}`, or with a style: `{time:date}` gives the date too, `{list:all}` leaves nothing out, and `{list:and}` ends in "and". */
export const PLACEHOLDER = /\{([\w.]+)(?::(date|all|and))?\}/g;
/** Any phrase may have this parameter: the sentences that come after its own. */
export const FOLLOWING = 'following';

const NAMES_LISTED = 5;

interface Reader {
  language: Language;
  timeZone: string;
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** Text is stored, and read in many zones, so a time names its own. */
function timeOf(time: number, withDate: boolean, timeZone: string): string {
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat('en-US', {
      timeZone,
      timeZoneName: 'short',
      hourCycle: 'h23',
      year: 'numeric',
      month: '2-digit',
      day: '2-digit',
      hour: '2-digit',
      minute: '2-digit',
      second: '2-digit',
    });
  formats.set(timeZone, format);
  const parts = Object.fromEntries(format.formatToParts(time).map(({ type, value }) => [type, value]));
  const { year, month, day, hour, minute, second, timeZoneName } = parts;
  return withDate
    ? `${year}-${month}-${day} ${hour}:${minute} ${timeZoneName}`
    : `${hour}:${minute}:${second} ${timeZoneName}`;
}

function listOf(items: string[], language: Language, style: string | undefined): string {
  const some = items.slice(0, NAMES_LISTED);
  const more = items.length - some.length;
  if (language === 'zh') return some.join('、') + (more ? ` 等 ${items.length} 个` : '');
  if (style === 'and' && !more) return new Intl.ListFormat('en-GB').format(some);
  return some.join(', ') + (more ? ` and ${more} more` : '');
}

function show(param: PhraseParam | undefined, style: string | undefined, reader: Reader): string {
  const { language, timeZone } = reader;
  if (param === undefined) return language === 'zh' ? '（未获取）' : '(not obtained)';
  if (typeof param !== 'object') return String(param);
  if (Array.isArray(param)) {
    const items = param.map((item) => show(item, undefined, reader));
    return style === 'all' ? items.join('; ') : listOf(items, language, style);
  }
  if ('time' in param) return timeOf(param.time, style === 'date', timeZone);
  if ('unit' in param) return formatValue(param.value, param.unit);
  return render(param, language, timeZone);
}

const SPACED_PLACEHOLDER = new RegExp(`( ?)${PLACEHOLDER.source}( ?)`, 'g');

/** In Chinese, whether a space stands beside a parameter depends on what it turns out to be: a name, or more Chinese. */
export function fill(template: string, params: Phrase['params'], reader: Reader): string {
  if (reader.language !== 'zh')
    return template.replace(PLACEHOLDER, (_whole, name: string, style?: string) => show(params[name], style, reader));
  let text = '';
  let from = 0;
  let pending = '';
  for (const match of template.matchAll(SPACED_PLACEHOLDER)) {
    const [whole, before = '', name = '', style, after = ''] = match;
    const literal = template.slice(from, match.index);
    text = joinChinese(text, literal, pending);
    text = joinChinese(text, show(params[name], style, reader), before || (literal ? '' : pending));
    pending = after;
    from = match.index + whole.length;
  }
  return joinChinese(text, template.slice(from), pending);
}

/** Puts a phrase into words. It throws if no table has its code. */
export function render({ code, params }: Phrase, language: Language, timeZone = 'UTC'): string {
  const template = templateOf(code);
  if (!template) throw new Error(`No template has the code ${code}.`);
  const reader = { language, timeZone };
  const following = [params[FOLLOWING] ?? []].flat().map((sentence) => show(sentence, undefined, reader));
  return [fill(template[language], params, reader), ...following].join(language === 'zh' ? '' : ' ');
}
