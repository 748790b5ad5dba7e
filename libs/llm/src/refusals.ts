import { EgressError, readUpTo } from '@inquest/egress';
import { boundedStream } from './bounded-stream';

interface ErrorBody {
  error?: string | { message?: unknown; code?: unknown; metadata?: { raw?: unknown } };
  message?: unknown;
  detail?: unknown;
}

const MAX_LENGTH = 10_000;
/** The limit for a reply that is not streamed. The largest real ones, which hold embeddings, take a few MB. */
const MAX_MB = 32;
/** Gemini wraps its errors in a list. */
const IS_ERROR = /^\s*\[?\s*\{\s*"error"\s*:\s*[{"]/;

function parsed(text: string): ErrorBody {
  try {
    return ([JSON.parse(text)].flat()[0] as ErrorBody | null) ?? {};
  } catch {
    return {};
  }
}

/**
 * The SDK reads only `error.message`, under a failing status. Older vLLM puts the message at the top, OpenRouter keeps
 * the provider's own words apart, and gateways send errors with a 200.
 */
export async function withPlainError(response: Response): Promise<Response> {
  if (response.ok && !response.headers.get('content-type')?.includes('json'))
    return new Response(response.body?.pipeThrough(boundedStream()), response);
  const { text, whole } = await readUpTo(response, MAX_MB * 2 ** 20);
  if (response.ok && !whole) throw new EgressError('too_large', `its reply is over the limit of ${MAX_MB} MB.`);
  if (response.ok && !IS_ERROR.test(text)) return new Response(text, response);
  const body = parsed(text);
  const error = typeof body.error === 'object' ? body.error : { message: body.error };
  const message = [error?.message ?? body.message ?? body.detail ?? text, error?.metadata?.raw]
    .flatMap((part) => (typeof part === 'string' ? part : (JSON.stringify(part) ?? [])))
    .join(': ')
    .slice(0, MAX_LENGTH);
  const code = Number(error?.code);
  const status = response.ok ? (code >= 400 && code < 600 ? code : 502) : response.status;
  return new Response(JSON.stringify({ error: { message } }), { status, headers: response.headers });
}

/** Ways in which endpoints differ, each known by the refusal that it gives. */
const QUIRKS = {
  // OpenAI's reasoning models refuse `max_tokens`, which is the only one that Ollama reads. vLLM names both when a
  // prompt is too long.
  max_completion_tokens: /use \W?max_completion_tokens/i,
  no_stream_options: /stream_options/,
  no_stream:
    /verified to stream|\bstream(?:ing)?\W{0,3} (?:[\w ]{0,24} )?(?:is not|does not|doesn't|isn't|not) (?:currently )?(?:support|allow|enabl|availab)|(?:not|n't) support\w* (?:\w+ ){0,4}stream(?:ing)?\b|unsupported \w+: \W?stream\b/i,
  no_temperature: /temperature/i,
  no_tools: new RegExp(
    [
      'enable-auto-tool-choice', // vLLM
      'requires --jinja', // llama.cpp, with a 500
      'that support tool use', // OpenRouter, with a 404
      'tools with reasoning_effort', // GPT-5.4 and later call tools here only if they may not think
      "(?:does not|doesn't) support (?:tools|function)",
      '(?:tools?|function)[ _]?(?:call(?:ing|s)?|use)? (?:is|are) not (?:supported|enabled)',
    ].join('|'),
    'i',
  ),
  // Each provider takes its own part of JSON Schema, and one MCP tool outside it would fail every call.
  odd_schema: /schema conversion failed|invalid schema for function|function_declarations|input_schema/i,
};
export type Quirk = keyof typeof QUIRKS;

/** Returns the endpoint's error message, if it answered at all. */
function refusalIn(error: unknown): string {
  const { status, message } = error as { status?: number; message: string };
  return status ? message : '';
}

export function quirkIn(error: unknown, known: string[]): Quirk | undefined {
  return (Object.keys(QUIRKS) as Quirk[]).find(
    (quirk) => !known.includes(quirk) && QUIRKS[quirk].test(refusalIn(error)),
  );
}

const TOO_LONG =
  /too (?:large|long)|context (?:length|size|window)|maximum model length|less than \d+ tokens|exceeds the maximum number of tokens/i;

/** OpenAI also calls a request too large when it is over a limit on tokens a minute. */
export const saysTooLong = (error: unknown): boolean =>
  (error as { status?: number }).status !== 429 && TOO_LONG.test(refusalIn(error));

/** The window, if a refusal names it. These are the words of OpenAI and vLLM, llama.cpp, Anthropic and Gemini. */
export function windowIn(error: unknown): number | null {
  const said =
    /maximum (?:context|model) length (?:is|of) (?:only )?(\d+)|context size \((\d+)|> (\d+) maximum|tokens allowed \((\d+)/i.exec(
      refusalIn(error),
    );
  return said ? Math.min(Number(said.slice(1).find(Boolean)), 2 ** 30) : null;
}
