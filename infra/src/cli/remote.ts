import { createClient, type InquestClient } from '@inquest/client';
import { UsageError } from './command';

export const REMOTE_USAGE =
  'INQUEST_URL is where Inquest runs (by default http://127.0.0.1:7400), and INQUEST_API_KEY the key to call it with.';

export function remoteUrl(): string {
  const url = process.env.INQUEST_URL?.trim() || `http://127.0.0.1:${process.env.INQUEST_PORT || 7400}`;
  if (!/^https?:\/\//i.test(url)) throw new UsageError('INQUEST_URL must begin with http:// or https://.');
  return url.replace(/\/+$/, '');
}

export const notInquest = ({ status, statusText }: Response): Error =>
  new Error(`The server answered ${status} ${statusText}, and not as Inquest does. Check INQUEST_URL.`);

/**
 * Calls Inquest, with errors that help whoever set `INQUEST_URL`. It follows no redirect, which would turn a POST into
 * a GET.
 */
export async function fetchRemote(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, { ...init, redirect: 'manual' }).catch((error: Error) => {
    const { message, code } = (error.cause ?? error) as NodeJS.ErrnoException;
    const advice = 'Check INQUEST_URL, and that it is running.';
    throw new Error(`Cannot reach Inquest at ${remoteUrl()}: ${message || code}. ${advice}`, { cause: error });
  });
  const { ok, status, statusText, headers } = response;
  const location = headers.get('location');
  if (location && !ok)
    throw new Error(`The server answered ${status} ${statusText}, to ${location}. Check INQUEST_URL.`);
  const type = headers.get('content-type') ?? '';
  if (ok && status !== 204 && !/json|event-stream|zip/.test(type)) throw notInquest(response);
  return response;
}

export function remoteClient(): InquestClient {
  const apiKey = process.env.INQUEST_API_KEY?.trim();
  if (!apiKey) throw new UsageError('Set INQUEST_API_KEY. The console makes keys, on your account page.');
  return createClient({ url: remoteUrl(), apiKey, fetch: fetchRemote });
}
