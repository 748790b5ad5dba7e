import { ApiError } from '@inquest/client';
import { useLanguage } from '../i18n';
import { serverText } from '../i18n/server-text';
import { fieldErrorsOf } from './field-errors';
import { useText } from './text';

/** No answer at all, or only a proxy's own error page. */
export const isOffline = (error: Error): boolean =>
  error instanceof ApiError ? error.code === 'HTTP_ERROR' && error.status >= 502 : error instanceof TypeError;

/** Translates text that the server sends outside an error, such as the result of a test. */
export function useServerText(): (text: string) => string {
  const language = useLanguage();
  return (text) => serverText(text, language);
}

export function useErrorText(): (error: Error) => string {
  const t = useText();
  const say = useServerText();
  return (error) => {
    if (isOffline(error)) return t.offlineHint;
    const fieldErrors = error instanceof ApiError && error.code === 'INVALID_INPUT' ? fieldErrorsOf(error) : [];
    if (fieldErrors.length === 0) return say(error.message);
    return fieldErrors.map(({ field, message }) => (field ? t.ofField(field, say(message)) : say(message))).join(' ');
  };
}
