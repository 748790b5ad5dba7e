import type { Reading } from '../alerts/reading';
import { fieldsOf, isFields, present, textOf, timeOf, Unreadable, type Fields } from './fields';
import { readingOf, type Format } from './format';
import { isHmac } from './hmac';

function readEvent(event: Fields, source: string): Reading | null {
  const type = textOf(event.event_type) ?? '';
  const data = fieldsOf(event.data);
  // Notes, responders, services and pings come to the same address. Three refusals would disable the subscription.
  if (!type.startsWith('incident.') || (data.type ?? 'incident') !== 'incident') return null;
  const resolved = type === 'incident.resolved';
  if (!resolved && data.status === 'resolved') return null;
  const id = textOf(data.id);
  if (!id) throw new Unreadable('event.data.id is missing.');
  const [created, occurred] = [timeOf(data.created_at), timeOf(event.occurred_at)];
  return readingOf(
    {
      identity: { pagerduty: id },
      resolved,
      name: textOf(data.title, data.summary),
      severity: textOf(fieldsOf(data.priority).summary),
      service: textOf(fieldsOf(data.service).summary),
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
    if (messages) throw new Unreadable('It is a V2 webhook. Subscribe with a V3 webhook.');
    if (!isFields(event) || !event.event_type) throw new Unreadable('It has no event.event_type.');
    return { items: [event], read: () => readEvent(event, source) };
  },

  isSigned: (body, headers, secret) =>
    (headers['x-pagerduty-signature'] ?? '')
      .split(',', 10)
      .some((each) => isHmac(/^\s*v1=(.*)/.exec(each)?.[1], body, secret)),
};
