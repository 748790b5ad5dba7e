import { fingerprintOf } from '../alerts/fingerprint';
import type { IncomingAlert } from '../alerts/incoming-alert';
import { fieldsOf, isFields, labelsOf, present, textOf, timeOf, Unreadable, type Fields } from './fields';
import type { Batch, Format } from './format';

function statusOf(said: unknown, endsAt: number | null): IncomingAlert['status'] {
  const word = typeof said === 'string' ? said.toLowerCase() : null;
  if (word === 'firing' || word === 'resolved') return word;
  // Prometheus posts no status: an end in the past is its way to resolve.
  return !isFields(said) && endsAt !== null && endsAt <= Date.now() ? 'resolved' : 'firing';
}

const READ = new Set(['labels', 'annotations', 'startsAt', 'endsAt', '__proto__']);

function contextOf(item: Fields, shared: Fields): Fields {
  const context: Fields = {};
  for (const name in item) if (!READ.has(name)) context[name] = item[name];
  return Object.assign(context, shared);
}

/** One alert of a webhook, of Alertmanager's API or of Prometheus's. */
export function readLabelled(item: unknown, source: string, groupStatus?: unknown, shared: Fields = {}): IncomingAlert {
  if (!isFields(item)) throw new Unreadable('It is not an object.');
  const { labels: given, annotations, startsAt, endsAt } = item;
  const labels = labelsOf(given);
  if (!Object.keys(labels).length) throw new Unreadable('It has no labels, and so no identity.');
  const end = timeOf(endsAt);
  const status = statusOf(item.status ?? groupStatus, end);
  const start = timeOf(startsAt ?? item.activeAt);
  return {
    fingerprint: fingerprintOf(labels),
    status,
    startsAt: start,
    endsAt: status === 'resolved' ? end : null,
    stableStart: start !== null,
    labels,
    annotations: labelsOf(annotations),
    context: contextOf(item, shared),
    source,
    group: undefined,
    truncated: 0,
  };
}

export function openGroup(payload: unknown, source: string): Batch {
  const { alerts, status, receiver, externalURL, groupKey, groupLabels, truncatedAlerts } = fieldsOf(payload);
  const items: unknown = Array.isArray(payload) ? payload : alerts;
  if (!Array.isArray(items)) throw new Unreadable('It has no list named "alerts".');
  const truncated = Number.isInteger(truncatedAlerts) ? Math.max(0, Math.min(Number(truncatedAlerts), 1e9)) : 0;
  // These are copied to every alert, so a long one would multiply the payload's size.
  const short = (value: unknown): string | null => (typeof value === 'string' && value.length < 2000 ? value : null);
  const shared = {
    ...present({ receiver: short(receiver), externalURL: short(externalURL), groupKey: short(groupKey) }),
    ...(truncated && { truncatedAlerts: truncated }),
  };
  // A route with no group_by puts everything in one group, which says nothing about how the alerts are related.
  const key = Object.keys(fieldsOf(groupLabels)).length ? textOf(short(groupKey)) : null;
  const group = key ? fingerprintOf({ key }) : undefined;
  return {
    items,
    truncated,
    read: (item) => Object.assign(readLabelled(item, source, status, shared), { group, truncated }),
  };
}

export const alertmanager: Format = { open: (payload, { source }) => openGroup(payload, source) };
