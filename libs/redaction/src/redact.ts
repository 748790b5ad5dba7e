import { ESCAPE, findBehindEscapes } from './escapes';
import { isPlaceholder, isSecretName, REDACTED } from './names';
import { findByRules, HINTS } from './rules';
import { hideSpans } from './spans';
import { findInTables } from './tables';

const MAX_DEPTH = 64;
const MAX_ERROR_LENGTH = 500;
/** Hiding every occurrence of a shorter secret would garble the text, and the gaps would reveal the secret. */
const MIN_SECRET_LENGTH = 4;
/** A weak password, such as `service`, must not rename the fields that code reads. */
const LONGEST_FIELD_NAME = 15;
const MAX_PLAIN_NAMES = 10_000;
/** Postgres refuses both a NUL and half of a surrogate pair. */
const UNSTORABLE = /[\0\p{Surrogate}]/gu;

/** Most labels and log lines do not match this, so they cost only one scan. */
const MAY_NEED_REDACTION = new RegExp([...HINTS, ESCAPE.source, String.raw`[\0\ud800-\udfff]`].join('|'), 'i');

/**
 * Lists each secret as it is, and as it would be encoded in a URL, a JSON string or a header. The longest come first.
 */
function spellingsOf(secrets: readonly string[]): string[] {
  if (!secrets.length) return [];
  const spellings = secrets
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .map(toStorable)
    .flatMap((secret) => [
      secret,
      encodeURIComponent(secret),
      JSON.stringify(secret).slice(1, -1),
      Buffer.from(secret).toString('base64').replace(/=+$/, ''),
    ]);
  return [...new Set(spellings)].sort((a, b) => b.length - a.length);
}

/**
 * Leaves out the secrets that are a plain word or a short number, such as `prometheus`. Ordinary data is full of those,
 * so hiding them would rename metrics and services, and the gaps would reveal the secret.
 */
export function distinctive(secrets: readonly string[]): string[] {
  return secrets.filter((secret) => !/^(?:[A-Z]?[a-z]{1,13}|[A-Z]{1,13}|\d{1,6})$/.test(secret));
}

/** Replaces the characters that Postgres refuses. Call it after cutting a string, which can split a surrogate pair. */
export function toStorable(text: string): string {
  return text.replace(UNSTORABLE, '\uFFFD');
}

const hideAll = (text: string, spellings: string[]): string =>
  spellings.reduce((rest, spelling) => rest.replaceAll(spelling, REDACTED), text);

function redactText(text: string, spellings: string[]): string {
  if (!MAY_NEED_REDACTION.test(text) && !spellings.some((spelling) => text.includes(spelling))) return text;
  const rest = hideAll(toStorable(text), spellings);
  return hideSpans(rest, findByRules(rest).concat(findBehindEscapes(rest, findByRules), findInTables(rest)));
}

/** Field names repeat from item to item, so the harmless ones are cached. */
const plainNames = new Set<string>();

function isPlainName(name: string): boolean {
  if (plainNames.has(name)) return true;
  if (name.length > LONGEST_FIELD_NAME || isSecretName(name) || MAY_NEED_REDACTION.test(name)) return false;
  if (/^(?:[vV]alue|__proto__)$/.test(name)) return false;
  if (plainNames.size >= MAX_PLAIN_NAMES) plainNames.clear();
  plainNames.add(name);
  return true;
}

/** Hides what looks like a secret, and each of `secrets` wherever it appears. */
export function redact(text: string, secrets: readonly string[] = []): string {
  return redactText(text, spellingsOf(secrets));
}

/**
 * Recognises a header written as `[name, value]`. It must be an item of a list, since `required: ['token', 'user']` is
 * no header.
 */
const isSecretPair = (item: unknown): item is [string, unknown] =>
  Array.isArray(item) && item.length === 2 && typeof item[0] === 'string' && isSecretName(item[0]);

/** When `secret` is `deep`, everything nested inside is secret too, as in OTLP's `{key, value: {stringValue}}`. */
function walk(value: unknown, spellings: string[], depth: number, secret: boolean | 'deep'): unknown {
  if (typeof value === 'string') return secret && !isPlaceholder(value) ? REDACTED : redactText(value, spellings);
  if (typeof value === 'number' && secret) return REDACTED;
  if (typeof value !== 'object' || value === null) return value;
  if (depth >= MAX_DEPTH) return '[nested too deeply]';
  if (Array.isArray(value))
    return value.map((item) =>
      !secret && isSecretPair(item)
        ? [redactText(item[0], spellings), walk(item[1], spellings, depth + 2, 'deep')]
        : walk(item, spellings, depth + 1, secret),
    );
  if (Object.prototype.toString.call(value) !== '[object Object]') return value;

  const fields = value as Record<string, unknown>;
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(fields)) {
    if (secret !== 'deep' && isPlainName(key)) {
      copy[key] = walk(fields[key], spellings, depth + 1, false);
      continue;
    }
    const pairName = (key === 'value' || key === 'Value') && (fields.name ?? fields.key ?? fields.Name ?? fields.Key);
    const hidden =
      secret === 'deep' || (typeof pairName === 'string' && isSecretName(pairName)) ? 'deep' : isSecretName(key);
    const item = walk(fields[key], spellings, depth + 1, hidden);
    if (key === '__proto__') Object.defineProperty(copy, key, { value: item, enumerable: true, writable: true });
    else copy[redactText(key, key.length > LONGEST_FIELD_NAME ? spellings : [])] = item;
  }
  return copy;
}

/**
 * Returns a redacted copy of JSON-like data. A field with a secret's name loses its value, whatever that looks like.
 */
export function redactDeep<Value>(value: Value, secrets: readonly string[] = []): Value {
  return walk(value, spellingsOf(secrets), 0, false) as Value;
}

/** Makes an error's message safe to store and show: redacted, on one line, and at most 500 characters. */
export function scrubError(error: unknown, secrets: readonly string[] = []): string {
  const { message, redacted } = Object(error) as { message?: unknown; redacted?: unknown };
  // Hiding a password such as `wrong` in Inquest's own sentence would garble it, and the gap would reveal the password.
  const hidden = redacted === true ? distinctive(secrets) : secrets;
  const text = redact(typeof message === 'string' && message ? message : String(error), hidden)
    .replace(/\s+/g, ' ')
    .trim();
  return text.length > MAX_ERROR_LENGTH ? `${toStorable(text.slice(0, MAX_ERROR_LENGTH - 1))}…` : text;
}

/** Hides only `secrets`, for a reader who must see everything else exactly as it is. */
export function hideSecrets<Value extends object>(value: Value, secrets: readonly string[]): Value {
  const spellings = spellingsOf(secrets);
  return JSON.parse(JSON.stringify(value), (_key, item: unknown) =>
    typeof item === 'string' ? hideAll(item, spellings) : item,
  ) as Value;
}
