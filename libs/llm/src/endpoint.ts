import type OpenAI from 'openai';
import { InquestError, type Credentials } from '@inquest/contracts';
import type { Model } from '@inquest/db';
import { EgressError, secretsOf, type Egress } from '@inquest/egress';
import { scrubError } from '@inquest/redaction';
import { withPlainError } from './refusals';

const RETRIES = 2;
const HEADERS = { accept: 'application/json', 'content-type': 'application/json' };

/** Azure's classic deployments take the key in a header of their own. */
export function credentialsFor(baseUrl: string, apiKey: string): Credentials {
  return new URL(baseUrl).searchParams.has('api-version')
    ? { headers: { 'api-key': apiKey } }
    : { bearerToken: apiKey };
}

export async function clientFor(
  { baseUrl, ca, privileged }: Model,
  credentials: Credentials,
  egress: Egress,
): Promise<OpenAI> {
  const { OpenAI: Client } = await import('openai');
  const url = new URL(baseUrl);
  const fetch = egress.fetch({ url: baseUrl, credentials, ca, privileged });
  return new Client({
    baseURL: url.origin + url.pathname.replace(/\/(chat\/completions|embeddings)\/?$/, ''),
    defaultQuery: Object.fromEntries(url.searchParams),
    apiKey: 'unused',
    maxRetries: RETRIES,
    // The SDK's log would print a chunk that it cannot parse, without redacting it.
    logLevel: 'off',
    // The guarded fetch adds the credentials. The SDK's own headers may hold some from this process's environment.
    fetch: async (input, init) => withPlainError(await fetch(input, { ...init, headers: HEADERS })),
  });
}

export function callFailure(error: unknown, { name }: Model, credentials: Credentials): InquestError {
  if (error instanceof InquestError) return error;
  const { cause, status } = error as { cause?: unknown; status?: number };
  const said = scrubError(cause instanceof EgressError ? cause : error, secretsOf(credentials));
  return new InquestError(
    'LLM_CALL_FAILED',
    `The model ${name} ${status ? 'answered' : 'failed:'} ${said}`.slice(0, 500),
  );
}
