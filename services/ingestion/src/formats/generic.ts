import type { AlertMapping } from '@inquest/contracts';
import { nameOf, UNNAMED, type IncomingAlert } from '../alerts/incoming-alert';
import {
  isFields,
  isUnreadTime,
  labelsOf,
  present,
  spellingOf,
  tagsOf,
  textOf,
  timeOf,
  Unreadable,
  type Fields,
} from './fields';
import { incomingAlertOf, type Format } from './format';
import { PLAIN, PRESETS } from './presets';

/** A name, an index in brackets, or a quoted name in brackets for one that holds a dot. */
const STEP = /\["([^"]*)"\]|\[(\d+)\]|[^.[\]]+/g;

const spellings = new WeakMap<object, Map<string, unknown>>();

/** A field with exactly this name is preferred to one that differs only in case or punctuation. */
function fieldOf(fields: object, name: string): unknown {
  if (Object.hasOwn(fields, name)) return (fields as Fields)[name];
  let bySpelling = spellings.get(fields);
  if (!bySpelling) {
    bySpelling = new Map(Object.entries(fields).map(([key, value]) => [spellingOf(key), value]));
    spellings.set(fields, bySpelling);
  }
  return bySpelling.get(spellingOf(name));
}

function follow(root: unknown, path: string): unknown {
  let value = root;
  for (const [name, quoted, index] of path.trim().replace(/^\$\./, '').matchAll(STEP)) {
    if (typeof value !== 'object' || value === null) return undefined;
    value = fieldOf(value, quoted ?? index ?? name);
  }
  return value;
}

const valuesAt = (root: unknown, paths?: string): unknown[] =>
  paths?.split('|').map((path) => follow(root, path)) ?? [];

function readMapped(item: Fields, own: AlertMapping | null | undefined, source: string): IncomingAlert | null {
  // The preset's severities and `awaitsEnd` apply even when an admin has given a mapping.
  const preset = PRESETS.find(({ fits }) => fits(item)) ?? PLAIN;
  const mapping = own ?? preset.mapping;
  const text = (paths?: string): string | null => textOf(...valuesAt(item, paths));
  const status = text(mapping.status)?.toLowerCase();
  const isIn = (words: string[]): boolean => words.some((word) => word.toLowerCase() === status);
  const resolved = isIn(mapping.resolved);
  if (!resolved && mapping.firing && !isIn(mapping.firing)) return null;

  const id = text(mapping.id);
  const name = text(mapping.name);
  const service = text(mapping.service);
  const labels = {
    ...tagsOf(valuesAt(item, mapping.tags).find(Boolean)),
    ...present(Object.fromEntries(Object.entries(mapping.labels).map(([label, paths]) => [label, text(paths)]))),
  };
  if (!id && !name && !Object.keys(labels).length)
    throw new Unreadable(`It has no name at "${mapping.name}", and no id or labels. Check the mapping.`);
  const severity = text(mapping.severity);
  const incoming = incomingAlertOf(
    {
      // Two senders may both count their alerts from 1.
      identity: id ? { sender: source, id } : { ...labels, ...present({ alertname: name, service }) },
      resolved,
      name,
      service,
      severity: severity && (preset.severities?.[Number(severity)] ?? severity),
      awaitsEnd: preset.awaitsEnd && !!mapping.status,
      summary: text(mapping.summary),
      url: text(mapping.url),
      startsAt: timeOf(text(mapping.startsAt)),
      endsAt: timeOf(text(mapping.endsAt)),
      labels,
      annotations: labelsOf(valuesAt(item, mapping.annotations).find(Boolean)),
      context: item,
    },
    source,
  );
  // An id or a host is not enough, because much JSON that is not an alert has one. A resolve needs no name, because it
  // opens nothing.
  if (!own && preset === PLAIN && !resolved && nameOf(incoming.labels, incoming.annotations) === UNNAMED)
    throw new Unreadable(`It has no name at "${mapping.name}", and no summary. Add one, or give its sender a mapping.`);
  const unread = [mapping.startsAt, mapping.endsAt].find((paths) => isUnreadTime(text(paths)));
  if (unread)
    incoming.warning = `The time at "${unread}" cannot be read, so the time of arrival stands in. Send RFC 3339, RFC 2822 or Unix time.`;
  return incoming;
}

export const generic: Format = {
  open(payload, { source, mapping }) {
    const listed = valuesAt(payload, mapping ? mapping.items : 'alerts').find(Array.isArray);
    if (mapping?.items && !listed) throw new Unreadable(`It has no list at "${mapping.items}".`);
    return {
      items: listed ?? (Array.isArray(payload) ? payload : [payload]),
      read(item) {
        if (!isFields(item)) throw new Unreadable('It is not an object.');
        return readMapped(item, mapping, source);
      },
    };
  },
};
