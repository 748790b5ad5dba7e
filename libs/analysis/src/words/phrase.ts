import type { Language, LocalText, Phrase, PhraseParam, Unit } from '@inquest/contracts';
import { formatValue } from '../units';
import { clock } from '../wording';

/** A phrase with its words in each language. Nothing reads the words but people. */
export type Worded = Phrase & LocalText;
export type Params = Phrase['params'];

const PLACEHOLDER = /\{([\w.]+)\}/g;
const NAMES_LISTED = 5;

export const amount = (value: number, unit: Unit = 'count'): PhraseParam => ({ value, unit });
export const moment = (time: number): PhraseParam => ({ time });

function listOf(items: string[], language: Language): string {
  const some = items.slice(0, NAMES_LISTED);
  const more = items.length - some.length;
  if (language === 'zh') return some.join('、') + (more ? ` 等 ${items.length} 个` : '');
  return some.join(', ') + (more ? ` and ${more} more` : '');
}

function show(param: PhraseParam | undefined, language: Language): string {
  if (param === undefined) return language === 'zh' ? '（未获取）' : '(not obtained)';
  if (typeof param !== 'object') return String(param);
  if (Array.isArray(param)) {
    const items = param.map((item) => show(item, language));
    return listOf(items, language);
  }
  if ('time' in param) return clock(param.time);
  if ('unit' in param) return formatValue(param.value, param.unit);
  return (param as Worded)[language];
}

/** Fills a template's placeholders. A list reads "a, b and 3 more", and a parameter may be a worded phrase itself. */
export function worded(code: string, template: LocalText, params: Params = {}): Worded {
  const fill = (language: Language): string =>
    template[language].replace(PLACEHOLDER, (_whole, name: string) => show(params[name], language));
  return { code, params, en: fill('en'), zh: fill('zh') };
}

/** Gives the function that words the phrases of one table of templates. */
export function wordsFrom<Code extends string>(
  templates: Record<Code, LocalText>,
): (code: Code, params?: Params) => Worded {
  return (code, params) => worded(code, templates[code], params);
}

export const textOf = ({ en, zh }: LocalText): LocalText => ({ en, zh });
