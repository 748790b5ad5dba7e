import type { IncomingAlert } from '../alerts/incoming-alert';
import { fieldsOf, isFields, present, textOf, timeOf, Unreadable, type Fields } from './fields';
import { incomingAlertOf, type Format } from './format';
import { isHmac } from './hmac';

const nameOf = (reference: unknown): string | null => textOf(fieldsOf(reference).summary, fieldsOf(reference).name);

/** A V2 message as a V3 event. Its `webhook` is left out, since that repeats the address and the key. */
function fromV2(message: unknown): Fields {
  const { id, event, created_on, incident, log_entries } = fieldsOf(message);
  if (!isFields(incident)) throw new Unreadable('It has no incident.');
  const event_type = event === 'incident.resolve' ? 'incident.resolved' : event;
  return { id, event_type, occurred_at: created_on ?? incident.last_status_change_at, data: incident, log_entries };
}

function readEvent(event: Fields, source: string): IncomingAlert | null {
  const type = textOf(event.event_type) ?? '';
  const data = fieldsOf(event.data);
  // Notes, responders, services and pings come to the same address. Three refusals would disable the subscription.
  if (!type.startsWith('incident.') || (data.type ?? 'incident') !== 'incident') return null;
  const resolved = type === 'incident.resolved';
  if (!resolved && data.status === 'resolved') return null;
  const id = textOf(data.id);
  if (!id) throw new Unreadable('event.data.id is missing.');
  const created = timeOf(data.created_at);
  const occurred = timeOf(event.occurred_at);
  return incomingAlertOf(
    {
      identity: { pagerduty: id },
      resolved,
      name: textOf(data.title, data.summary),
      severity: nameOf(data.priority),
      impliedSeverity: data.urgency === 'high' ? 'critical' : undefined,
      awaitsEnd: true,
      service: nameOf(data.service),
      url: textOf(data.html_url),
      startsAt: resolved ? created : type === 'incident.reopened' ? occurred : (created ?? occurred),
      endsAt: occurred,
      labels: present({ urgency: textOf(data.urgency) }),
      context: event,
    },
    source,
  );
}

export const pagerduty: Format = {
  open(payload, { source }) {
    const { event, messages } = fieldsOf(payload);
    if (Array.isArray(messages)) return { items: messages, read: (message) => readEvent(fromV2(message), source) };
    if (!isFields(event) || !event.event_type) throw new Unreadable('It has no event.event_type.');
    return { items: [event], read: () => readEvent(event, source) };
  },

  isSigned: (body, headers, secret) =>
    (headers['x-pagerduty-signature'] ?? '')
      .split(',', 10)
      .some((each) => isHmac(/^\s*v1=(.*)/.exec(each)?.[1], body, secret)),
};
