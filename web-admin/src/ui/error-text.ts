import { ApiError } from '@inquest/client';
import { useCommonText } from './text';

/** No answer at all, or only a proxy's own error page. */
export const isOffline = (error: Error): boolean =>
  error instanceof ApiError ? error.code === 'HTTP_ERROR' && error.status >= 502 : error instanceof TypeError;

export function useErrorText(): (error: Error) => string {
  const t = useCommonText();
  return (error) => (isOffline(error) ? t.offlineHint : error.message);
}
