import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { ToolOutcome } from '@inquest/contracts';
import { newId } from '@inquest/db';
import { redact, redactDeep, scrubError, toStorable } from '@inquest/redaction';
import type { Provenance, ToolResult } from '../tool/connector';

const MAX_EXCERPT = 4000;
const MAX_QUERY = 20_000;
const MAX_TEXT = 1_000_000;
const MAX_TELEMETRY_MB = 64;
/** This is longer than any secret, so that a secret which spans a cut is still recognised. */
const OVERLAP = 20_000;

/** The end of a call: the reply to the step, and what is stored for it. */
export interface Ending {
  status: 'ok' | 'empty' | 'failed' | 'outcome_unknown';
  outcome: ToolOutcome;
  result?: { id: string; text: string; telemetry: Buffer | null };
}

export const NO_PROVENANCE = { query: null, from: null, to: null, link: null };

const cut = (text: string, max: number): string =>
  text.length > max ? `${toStorable(text.slice(0, max - 1))}…` : text;
const isoOf = (time?: number): string | null => (time === undefined ? null : new Date(time).toISOString());

export function failure(auditId: string, error: string, durationMs = 0): Ending {
  return {
    status: 'failed',
    outcome: { ...NO_PROVENANCE, auditId, durationMs, status: 'failed', error, retryable: false },
  };
}

export function unknownOutcome(auditId: string, reason: string, durationMs = 0): Ending {
  const error = scrubError(
    `Outcome unknown: the write may or may not have run, and will not be tried again. ${reason}`,
  );
  return { ...failure(auditId, error, durationMs), status: 'outcome_unknown' };
}

/** Redacts a result and limits its size. Everything that is stored from a tool goes through here. */
export async function toEnding(
  auditId: string,
  result: ToolResult,
  durationMs: number,
  { secrets, dataSecrets }: Record<'secrets' | 'dataSecrets', string[]>,
): Promise<Ending> {
  const clean = (text: string, max: number): string => cut(redact(text.slice(0, max + OVERLAP), dataSecrets), max);
  const { query, from, to, link }: Provenance = result;
  const call = {
    auditId,
    durationMs,
    query: query === undefined ? null : clean(query, MAX_QUERY),
    from: isoOf(from),
    to: isoOf(to),
    // A link holds the query in an encoding that the redactor cannot read. So if the query has a secret, the link is
    // dropped.
    link: link && redact(query ?? '', dataSecrets) === (query ?? '') ? redact(link, dataSecrets) : null,
  };
  if (result.status === 'empty')
    return { status: 'empty', outcome: { ...call, status: 'empty', note: clean(result.note, MAX_EXCERPT) } };
  if (result.status === 'failed') {
    const error = scrubError(result.error.slice(0, OVERLAP), secrets);
    return { status: 'failed', outcome: { ...call, status: 'failed', error, retryable: result.retryable } };
  }

  const json = result.telemetry && JSON.stringify(redactDeep(result.telemetry, dataSecrets));
  if (json && json.length > MAX_TELEMETRY_MB * 1024 * 1024)
    return failure(auditId, `The result is over the limit of ${MAX_TELEMETRY_MB} MB. Ask for less.`, durationMs);
  const whole = result.text ?? result.excerpt;
  const stored = {
    id: newId(),
    text: clean(whole, MAX_TEXT),
    telemetry: json ? await promisify(gzip)(json) : null,
  };
  const excerpt = result.text === undefined ? cut(stored.text, MAX_EXCERPT) : clean(result.excerpt, MAX_EXCERPT);
  const truncated = Boolean(result.truncated) || whole.length > MAX_TEXT;
  return {
    status: 'ok',
    outcome: {
      ...call,
      status: 'ok',
      resultId: stored.id,
      excerpt,
      ...(result.series && { series: redactDeep(result.series, dataSecrets) }),
      hasTelemetry: Boolean(json),
      truncated,
    },
    result: stored,
  };
}
