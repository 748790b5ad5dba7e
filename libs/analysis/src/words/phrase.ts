import type { LocalText, Phrase, PhraseParam, Unit } from '@inquest/contracts';
import { fill, FOLLOWING, PLACEHOLDER, render } from './render';
import { codeOf, register } from './templates';

/** A phrase with its words in each language. Nothing reads the words but people. */
export type Worded = Phrase & LocalText;
export type Params = Partial<Phrase['params']>;

export const amount = (value: number, unit: Unit = 'count'): PhraseParam => ({ value, unit });
export const moment = (time: number): PhraseParam => ({ time });
export const textOf = ({ en, zh }: LocalText): LocalText => ({ en, zh });

/** The fields of a finding that say what it found. */
export const statementOf = (said: Worded): Phrase & { text: LocalText } => ({
  code: said.code,
  params: said.params,
  text: textOf(said),
});

/** A phrase inside another is stored without its words. */
function bare(param: PhraseParam): PhraseParam {
  if (Array.isArray(param)) return param.map(bare);
  return typeof param === 'object' && 'code' in param ? { code: param.code, params: param.params } : param;
}

function paramsIn({ en, zh }: LocalText, given: Params): Phrase['params'] {
  const used: Phrase['params'] = {};
  for (const [, name = ''] of (en + zh).matchAll(PLACEHOLDER)) {
    const param = given[name];
    if (param !== undefined) used[name] = bare(param);
  }
  return used;
}

const withWords = (phrase: Phrase): Worded => ({ ...phrase, en: render(phrase, 'en'), zh: render(phrase, 'zh') });

/** Adds a table of templates to the catalogue, and gives the function that words its phrases. */
export function wordsFrom<Code extends string>(
  templates: Record<Code, LocalText>,
): (code: Code, params?: Params) => Worded {
  for (const [code, template] of Object.entries<LocalText>(templates)) register(code, template);
  return (code, params = {}) => withWords({ code, params: paramsIn(templates[code], params) });
}

/** Words that are already written, as a phrase. */
export const verbatim = ({ en, zh }: LocalText): Worded => withWords({ code: 'text', params: { en, zh } });

/** Words a technology's own template. One that was not built in has no code, and is kept as its words. */
export function worded(template: LocalText, given: Params = {}): Worded {
  const code = codeOf(template);
  const params = paramsIn(template, given);
  if (code) return withWords({ code, params });
  return verbatim({
    en: fill(template.en, params, { language: 'en', timeZone: 'UTC' }),
    zh: fill(template.zh, params, { language: 'zh', timeZone: 'UTC' }),
  });
}

/** Several sentences as one phrase, which has the code of the first. */
export function compound(first: Worded, ...rest: (Phrase | null | undefined | false)[]): Worded {
  const following = [first.params[FOLLOWING] ?? [], rest.flatMap((one) => (one ? [bare(one)] : []))].flat();
  if (following.length === 0) return first;
  return withWords({ code: first.code, params: { ...first.params, [FOLLOWING]: following } });
}
