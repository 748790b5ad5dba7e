import type { Labels } from '@inquest/contracts';

export type Fields = Record<string, unknown>;

/** Says why a payload, or one alert in it, cannot be read. */
export class Unreadable extends Error {}

const MAX_LABELS = 200;

export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Teams name a template's fields themselves, so `event_id`, `EventID` and `EVENT.ID` are one name. */
export const spellingOf = (name: string): string => name.toLowerCase().replace(/[_. -]/g, '');

/** A Datadog or Zabbix variable that the sender left as it was. */
const UNEXPANDED = /^(?:\$[A-Z_]+|\{\$?[A-Z][A-Z0-9_.]+\}|\*UNKNOWN\*)$/;

/** Returns the first of these values that is a non-empty text, number or boolean. */
export function textOf(...values: unknown[]): string | null {
  for (const value of values) {
    const text = ['string', 'number', 'boolean'].includes(typeof value) ? String(value).trim() : '';
    if (text && !UNEXPANDED.test(text)) return text;
  }
  return null;
}

const GO_ZERO = '0001-01-01T00:00:00Z';
let last: { value: unknown; time: number | null } = { value: null, time: null };
const LAST_TIME = Date.UTC(9999, 0);
const DATE = /^(\d{4})[-./](\d\d)[-./](\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?(?: ?UTC)?$/i;
/** RFC 2822, as in the Date header of a mail or of HTTP. */
const MAIL_DATE =
  /^(?:[a-z]{3}, *)?\d\d? [a-z]{3} \d{4} \d\d:\d\d(?::\d\d)?( +(?:[+-]\d{4}|UTC?|GMT|Z|[ECMP][SD]T))?(?: \([^()]*\))?$/i;

/**
 * Reads RFC 3339, RFC 2822, or a count of seconds, milliseconds, microseconds or nanoseconds. A time with no zone is UTC, never
 * this host's. Go's zero time, which stands for "none", gives null.
 */
export function timeOf(value: unknown): number | null {
  if ((typeof value !== 'string' && typeof value !== 'number') || value === GO_ZERO) return null;
  // The last result is cached, because the alerts of one rule share a start time.
  if (value !== last.value) last = { value, time: parseTime(value) };
  return last.time;
}

function parseDate(text: string): number {
  const parts = DATE.exec(text);
  if (parts) return Date.parse(`${parts[1]}-${parts[2]}-${parts[3]}T${parts[4]}${parts[5] ?? 'Z'}`);
  const mail = MAIL_DATE.exec(text);
  return mail ? Date.parse(mail[1] ? text : `${text} GMT`) : NaN;
}

/** Whether this was meant as a time but `timeOf` cannot read it. Zero and Go's zero time mean "none". */
export const isUnreadTime = (text: string | null): boolean =>
  text !== null && timeOf(text) === null && !/^(?:0|0001-01-01T.*)$/.test(text);

function parseTime(value: string | number): number | null {
  let time = Number(value);
  if (time > 0) {
    if (time < 1e11) time *= 1000;
    while (time > LAST_TIME && time < 1e20) time /= 1000;
  } else time = parseDate(String(value));
  return time >= 1000 && time < LAST_TIME ? Math.floor(time) : null;
}

/** Numbers and booleans become text. Anything else is dropped, since no label can hold it. */
export function labelsOf(value: unknown): Labels {
  const fields = fieldsOf(value);
  const values = Object.values(fields);
  if (values.length > MAX_LABELS)
    throw new Unreadable(`It has ${values.length} labels or annotations, and the limit is ${MAX_LABELS}.`);
  if (values.every((each) => typeof each === 'string')) return fields as Labels;
  return Object.fromEntries(
    Object.entries(fields)
      .filter(([, each]) => ['string', 'number', 'boolean'].includes(typeof each))
      .map(([name, each]) => [name, String(each)]),
  );
}

function pairOf(tag: unknown): [string | null, string | null] {
  if (Array.isArray(tag)) return [textOf(tag[0]), textOf(tag[1])];
  if (isFields(tag)) return [textOf(tag.name, tag.Name, tag.key, tag.tag), textOf(tag.value, tag.Value)];
  const [name, ...rest] = (textOf(tag) ?? '').split(':');
  return [textOf(name), rest.length ? textOf(rest.join(':')) : 'true'];
}

/** Zabbix's `{EVENT.TAGSJSON}` is a list inside a text. */
function splitTags(text: string): unknown[] {
  try {
    return text.startsWith('[') ? listOf(JSON.parse(text)) : text.split(',');
  } catch {
    return text.split(',');
  }
}

/** Reads an object, `a:1,b:2`, or a list of `a:1`, of pairs or of `{name, value}`. */
export function tagsOf(tags: unknown): Labels {
  if (isFields(tags)) return labelsOf(tags);
  const pairs = (typeof tags === 'string' ? splitTags(tags) : listOf(tags)).slice(0, MAX_LABELS).map(pairOf);
  return Object.fromEntries(pairs.filter(([name, value]) => name && value));
}

/** Drops what has no value. */
export function present(texts: Record<string, string | null | undefined>): Labels {
  return Object.fromEntries(Object.entries(texts).filter((entry): entry is [string, string] => !!entry[1]));
}
