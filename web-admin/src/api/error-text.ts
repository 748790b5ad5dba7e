import { ApiError } from '@inquest/client';
import { useLanguage } from '../i18n';
import { serverText } from '../i18n/server-text';
import { complaintsOf } from './complaints';
import { useText } from './text';

/** No answer at all, or only a proxy's own error page. */
export const isOffline = (error: Error): boolean =>
  error instanceof ApiError ? error.code === 'HTTP_ERROR' && error.status >= 502 : error instanceof TypeError;

/** For what the server says outside an error, such as the result of a test. */
export function useServerText(): (text: string) => string {
  const language = useLanguage();
  return (text) => serverText(text, language);
}

export function useErrorText(): (error: Error) => string {
  const t = useText();
  const say = useServerText();
  return (error) => {
    if (isOffline(error)) return t.offlineHint;
    const complaints = error instanceof ApiError && error.code === 'INVALID_INPUT' ? complaintsOf(error) : [];
    if (complaints.length === 0) return say(error.message);
    return complaints.map(({ field, message }) => (field ? t.ofField(field, say(message)) : say(message))).join(' ');
  };
}
