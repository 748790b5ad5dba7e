import { fieldsOf, isFields, listOf, present, tagsOf, textOf, timeOf, Unreadable, type Fields } from './fields';
import { incomingAlertOf, type AlertEvent, type Format } from './format';
import { isHmac } from './hmac';

/** Other tags, such as the user and the browser, describe one event and not the issue. */
function placeOf(tags: unknown): AlertEvent['labels'] {
  const { environment, release, server_name } = tagsOf(tags);
  return present({ environment, release, server_name });
}

/** Cookies are left out, and lists of pairs become objects, in which redaction can tell a secret by its name. */
function contextOf({ request, 'sentry.interfaces.Http': legacy, tags, ...event }: Fields): Fields {
  const { url, method, headers } = fieldsOf(request ?? legacy);
  return { ...event, tags: tagsOf(tags), ...(url != null && { request: { url, method, headers: tagsOf(headers) } }) };
}

function fromIssue(issue: Fields, action: string | null): AlertEvent | null {
  // Older servers call archiving `ignored`.
  const suppressed = action === 'archived' || action === 'ignored';
  if (!suppressed && action !== 'created' && action !== 'unresolved' && action !== 'resolved') return null;
  return {
    identity: present({ sentry: textOf(issue.id) }),
    resolved: action === 'resolved',
    suppressed,
    name: textOf(issue.title),
    severity: textOf(issue.level),
    service: textOf(fieldsOf(issue.project).slug),
    summary: textOf(issue.culprit),
    url: textOf(issue.web_url, issue.permalink),
    startsAt: timeOf(action === 'unresolved' ? issue.lastSeen : issue.firstSeen),
    endsAt: null,
    context: issue,
  };
}

/** An event belongs to an issue, whose resolution then ends it. `plugin` is the envelope of the legacy webhook. */
function fromEvent(event: Fields, plugin: Fields = {}): AlertEvent {
  const linked = /\/issues\/(\d+)/.exec(textOf(event.issue_url, event.web_url) ?? '')?.[1];
  const name = textOf(event.title, fieldsOf(event.metadata).title, plugin.message, event.message, plugin.culprit);
  return {
    identity: present({ sentry: textOf(event.issue_id, linked, plugin.id, listOf(event.hashes)[0], event.event_id) }),
    resolved: false,
    name,
    severity: textOf(event.level, plugin.level),
    service: textOf(plugin.project_slug, plugin.project, tagsOf(event.tags).service),
    summary: textOf(event.culprit, plugin.culprit),
    url: textOf(event.web_url, plugin.url),
    startsAt: timeOf(event.datetime) ?? timeOf(event.timestamp) ?? timeOf(event.received),
    endsAt: null,
    labels: placeOf(event.tags),
    context: contextOf(event),
  };
}

function fromMetricAlert(data: Fields, action: string | null): AlertEvent {
  const alert = fieldsOf(data.metric_alert);
  const rule = fieldsOf(alert.alert_rule);
  return {
    identity: present({ sentry_metric: textOf(rule.id, alert.id, rule.name, alert.title) }),
    resolved: action === 'resolved',
    name: textOf(alert.title, rule.name, data.description_title),
    severity: action === 'resolved' ? null : action,
    awaitsEnd: true,
    service: textOf(listOf(alert.projects)[0], listOf(rule.projects)[0]),
    summary: textOf(data.description_text),
    url: textOf(data.web_url),
    startsAt: timeOf(alert.date_started) ?? timeOf(alert.date_detected),
    endsAt: timeOf(alert.date_closed),
    labels: present({ environment: textOf(rule.environment) }),
    context: data,
  };
}

/** Null for installations, comments and assignments. */
function eventOf(payload: Fields): AlertEvent | null {
  const data = fieldsOf(payload.data);
  const action = textOf(payload.action);
  if (data.metric_alert) return fromMetricAlert(data, action);
  if (data.issue) return fromIssue(fieldsOf(data.issue), action);
  if (data.event ?? data.error) return fromEvent(fieldsOf(data.event ?? data.error));
  return payload.event ? fromEvent(fieldsOf(payload.event), payload) : null;
}

export const sentry: Format = {
  open(payload, { source }) {
    if (!isFields(payload) || !((payload.action && isFields(payload.data)) || (payload.id && payload.event)))
      throw new Unreadable('It has no action and data.');
    return {
      items: [payload],
      read() {
        const event = eventOf(payload);
        if (event && !Object.keys(event.identity).length) throw new Unreadable('It names no issue or alert rule.');
        return event && incomingAlertOf(event, source);
      },
    };
  },

  isSigned: (body, headers, secret) => isHmac(headers['sentry-hook-signature'], body, secret),
};
