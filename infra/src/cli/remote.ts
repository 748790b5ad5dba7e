import { createClient, type InquestClient } from '@inquest/client';
import { UsageError } from './command';

export const REMOTE_USAGE =
  'INQUEST_URL is where Inquest runs (by default http://127.0.0.1:7400), and INQUEST_API_KEY the key to call it with.';

export const remoteUrl = (): string =>
  (process.env.INQUEST_URL || `http://127.0.0.1:${process.env.INQUEST_PORT || 7400}`).replace(/\/+$/, '');

/** `fetch` says only "fetch failed", and keeps the reason in its cause. */
export const fetchRemote: typeof fetch = (input, init) =>
  fetch(input, init).catch((error: Error) => {
    throw new Error(
      `Cannot reach Inquest at ${remoteUrl()}: ${((error.cause ?? error) as Error).message}. Check INQUEST_URL, and that it is running.`,
      { cause: error },
    );
  });

export function remoteClient(): InquestClient {
  const apiKey = process.env.INQUEST_API_KEY;
  if (!apiKey) throw new UsageError('Set INQUEST_API_KEY. The console makes keys, on your account page.');
  return createClient({ url: remoteUrl(), apiKey, fetch: fetchRemote });
}
