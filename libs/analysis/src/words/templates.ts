import { TECHNOLOGIES } from '@inquest/catalogue';
import type { LocalText } from '@inquest/contracts';

/** Every sentence that the engine can say, by its code. Stored findings hold these codes, so none may change its meaning. */
const TEMPLATES = new Map<string, LocalText>();
const CODES = new Map<LocalText, string>();

export function register(code: string, template: LocalText): void {
  if (TEMPLATES.has(code)) throw new Error(`Two templates have the code ${code}.`);
  TEMPLATES.set(code, template);
  if (!CODES.has(template)) CODES.set(template, code);
}

export const templateOf = (code: string): LocalText | undefined => TEMPLATES.get(code);
export const codeOf = (template: LocalText): string | undefined => CODES.get(template);

// Words that are in no table carry themselves.
register('text', { en: '{en}', zh: '{zh}' });

const waysToSee = new Map<string, number>();
for (const { id, signals, causes } of TECHNOLOGIES) {
  for (const [signal, { name }] of Object.entries(signals)) register(`${id}.signal.${signal}`, name);
  for (const cause of causes) {
    const way = (waysToSee.get(cause.code) ?? 0) + 1;
    waysToSee.set(cause.code, way);
    for (const part of ['title', 'sentence', 'advice'] as const) {
      register(`${cause.code}.${part}${way > 1 ? `.${way}` : ''}`, cause[part]);
    }
  }
}
