import type { Language } from '@inquest/contracts';
import { SERVER_CHINESE } from './server-chinese';

/** The server's message about a field is written to follow the field's name, as in "must be a number". */
function asSentence(text: string): string {
  if (!/^(?:must|is|has|needs|may|give|type|the|there|everyone) /.test(text)) return text;
  const whole = /^(?:must|is|has|needs|may) /.test(text)
    ? `This ${text}`
    : text.charAt(0).toUpperCase() + text.slice(1);
  return whole.replace(/\.?$/, '.');
}

function inChinese(sentence: string): string {
  const bare = sentence.replace(/\.$/, '');
  const known = SERVER_CHINESE.find(([english]) => english.test(bare));
  return known ? `${bare.replace(...known)}。` : `${asSentence(sentence)} `;
}

/** What the server said, as whole sentences in the reader's language. One with no translation stays as it is. */
export function serverText(text: string, language: Language): string {
  if (language === 'en') return asSentence(text);
  return text
    .split(/(?<=\.) /)
    .map(inChinese)
    .join('')
    .trim();
}
