import type { IncomingAlert } from '../alerts/incoming-alert';
import {
  fieldsOf,
  isFields,
  listOf,
  present,
  spellingOf,
  tagsOf,
  textOf,
  timeOf,
  Unreadable,
  type Fields,
} from './fields';
import { incomingAlertOf, type Format } from './format';

/** Such as `[P2] [Triggered on {host:web-1}] `. Other brackets, such as `[prod]`, are part of the monitor's name. */
const PREFIX =
  /^\s*\[(?:(P[1-5])|((?:Re-)?(?:Triggered|Warn|No data|Recovered|Renotify|Warn Recovered))(?: on \{(.*?)\})?|(TEST))\]/i;

interface Title {
  name: string;
  priority?: string;
  transition?: string;
  scope?: string;
  test?: 'true';
}

function readTitle(text: string): Title {
  const title: Title = { name: text.slice(0, 2000) };
  for (let match; (match = PREFIX.exec(title.name)); title.name = title.name.slice(match[0].length)) {
    title.priority ??= match[1];
    title.transition ??= match[2];
    title.scope ??= match[3];
    if (match[4] === 'TEST') title.test = 'true';
  }
  return { ...title, name: title.name.trim() };
}

/** The default template names the monitor and its group only in a link, after the message, which may link to others. */
function readLink(body: string): { monitor?: string; scope?: string } {
  const links = [...body.matchAll(/\/monitors[/#](\d+)(\?[^\s)]*)?/g)];
  const monitor = links.at(-1)?.[1];
  const query = links.findLast((link) => link[1] === monitor && link[2]?.includes('group='))?.[2];
  return { monitor, scope: new URLSearchParams(query).get('group') ?? undefined };
}

function readEvent(payload: Fields, source: string): IncomingAlert {
  // The body is a template that each team writes, so `alert_id`, `alertId` and `ALERT_ID` all occur.
  const fields = new Map(Object.entries(payload).map(([key, value]) => [spellingOf(key), value]));
  const text = (...names: string[]): string | null => textOf(...names.map((name) => fields.get(name)));
  const title = readTitle(text('title', 'eventtitle', 'alerttitle') ?? '');
  const body = text('textonlymsg', 'body', 'eventmsg', 'eventmessage', 'message', 'text') ?? '';
  const link = readLink(body);
  const monitor = text('alertid', 'monitorid', 'monitor') ?? link.monitor;
  if (!monitor && !title.name) throw new Unreadable('It has neither a title nor an alert_id.');

  const scope =
    text('alertscope', 'scopes', 'scope') ??
    textOf(listOf(fields.get('scopes')).join(','), title.scope, link.scope) ??
    '';
  const host = text('hostname', 'host');
  const group = scope.split(',').map((tag) => tag.trim());
  const transition = text('alerttransition', 'transition') ?? title.transition ?? text('alerttype', 'alertstatus');
  const resolved = /^(?:(?:warn )?recovered|success|ok)$/i.test(transition ?? '');
  const time = timeOf(text('date', 'dateposix', 'lastupdated'));
  const priority = [text('alertpriority'), text('priority'), title.priority].find((each) => /^P\d$/i.test(each ?? ''));
  const { test } = title;
  return incomingAlertOf(
    {
      // A test names the real monitor, whose alert it must neither start nor end.
      identity: present({ datadog: monitor ?? title.name, scope: group.sort().join(',') || host, test }),
      resolved,
      name: title.name || `Monitor ${monitor}`,
      severity: text('severity') ?? priority,
      impliedSeverity: /^(?:(?:re-)?triggered|error|alert)$/i.test(transition ?? '') ? 'critical' : undefined,
      awaitsEnd: true,
      reminder: /^re(?:-|notify)/i.test(transition ?? ''),
      summary: body.replaceAll('%%%', '').trim(),
      url: text('link', 'url'),
      startsAt: resolved ? null : time,
      endsAt: time,
      labels: {
        ...tagsOf(fields.get('tags')),
        ...tagsOf(group.filter((tag) => tag !== '*')),
        ...present({ host, test }),
      },
      context: payload,
    },
    source,
  );
}

export const datadog: Format = {
  open(payload, { source }) {
    if (!isFields(payload)) throw new Unreadable('It is not an object.');
    return { items: [payload], read: (item) => readEvent(fieldsOf(item), source) };
  },
};
