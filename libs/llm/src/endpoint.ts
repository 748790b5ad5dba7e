import type OpenAI from 'openai';
import { InquestError, type Credentials } from '@inquest/contracts';
import type { Model } from '@inquest/db';
import { EgressError, secretsOf, type Egress } from '@inquest/egress';
import { scrubError } from '@inquest/redaction';

const RETRIES = 2;

/** Azure's classic deployments take the key in a header of their own. */
export function credentialsFor(baseUrl: string, apiKey: string): Credentials {
  return new URL(baseUrl).searchParams.has('api-version')
    ? { headers: { 'api-key': apiKey } }
    : { bearerToken: apiKey };
}

/** Gemini wraps its errors in a list, in which the SDK finds no message. */
async function withPlainError(response: Response): Promise<Response> {
  if (response.ok) return response;
  const text = (await response.text()).slice(0, 10_000).trim();
  return new Response(/^\[\s*\{[^]*\}\s*\]$/.test(text) ? text.slice(1, -1) : text, response);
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
    // The guarded fetch adds the credentials. These keep the SDK from taking any from the environment.
    apiKey: 'unused',
    organization: null,
    project: null,
    defaultHeaders: { authorization: null },
    maxRetries: RETRIES,
    fetch: async (input, init) => withPlainError(await fetch(input, init)),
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
