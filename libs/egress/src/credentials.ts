import { unescape } from 'node:querystring';
import type { CredentialKinds, Credentials } from '@inquest/contracts';
import { isSecretName } from '@inquest/redaction';

/** Call this before storing: it moves the `user:password@` of a URL into the credentials. */
export function separateCredentials<Given extends { url: string; credentials?: Credentials | undefined }>(
  given: Given,
): Given & { credentials?: Credentials | undefined } {
  const url = new URL(given.url);
  if (!url.username && !url.password) return given;
  const basic = { username: unescape(url.username), password: unescape(url.password) };
  url.username = url.password = '';
  return { ...given, url: url.href, credentials: { basic, ...given.credentials } };
}

export function headersOf({ bearerToken, basic, headers }: Credentials = {}): Record<string, string> {
  return {
    ...(basic && { authorization: `Basic ${Buffer.from(`${basic.username}:${basic.password}`).toString('base64')}` }),
    ...(bearerToken && { authorization: `Bearer ${bearerToken}` }),
    ...Object.fromEntries(Object.entries(headers ?? {}).map(([name, value]) => [name.toLowerCase(), value])),
  };
}

/** These headers name a tenant or a format. Their values, such as `production`, also appear in ordinary data. */
const PLAIN_HEADER = /^(?:accept|content-type|user-agent)$|org-?id|tenant|account-?id|project|region|version/i;
const PLAIN_WORD = /^[a-z]{1,12}$/;

/** Lists the secrets to redact, so that a credential is not stored when a server echoes it. */
export function secretsOf(credentials: Credentials = {}): string[] {
  const { bearerToken, basic, headers, clientCertificate, aws, google, azure } = credentials;
  const values = Object.entries(headers ?? {})
    .filter(([name, value]) => isSecretName(name) || !(PLAIN_HEADER.test(name) || PLAIN_WORD.test(value)))
    .flatMap(([, value]) => [value, value.replace(/^\w+ +/, '')]);
  const pair = basic && `${basic.username}:${basic.password}`;
  const ofClouds = [aws?.secretAccessKey, aws?.sessionToken, google?.serviceAccountKey, azure?.clientSecret];
  return [bearerToken, pair, basic?.password, clientCertificate?.key, ...ofClouds, ...values].filter(
    (value) => value !== undefined,
  );
}

export function kindsOf(credentials: Credentials = {}): CredentialKinds {
  return (Object.keys(credentials) as CredentialKinds).filter((kind) => credentials[kind] !== undefined);
}
