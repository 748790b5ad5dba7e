import type { IncomingAlert } from '../alerts/incoming-alert';
import { openGroup } from './alertmanager';
import { fieldsOf, labelsOf, present, textOf, timeOf, type Fields } from './fields';
import { incomingAlertOf, type Format } from './format';
import { isHmac } from './hmac';

/** Grafana signs again on each retry, so an older signature is a replay. */
const MAX_AGE_MS = 5 * 60_000;

/** Dashboard alerts, from before Grafana 9. One rule is one alert, however many series match. */
function readLegacy(payload: Fields, source: string): IncomingAlert | null {
  const state = textOf(payload.state)?.toLowerCase();
  if (state === 'pending' || state === 'paused') return null;
  const name = textOf(payload.ruleName, payload.title);
  const url = textOf(payload.ruleUrl);
  const server = url && URL.canParse(url) ? new URL(url).host : null;
  return incomingAlertOf(
    {
      identity: present({ grafana: textOf(payload.ruleId, name), org: textOf(payload.orgId), server }),
      resolved: state === 'ok',
      awaitsEnd: true,
      name,
      summary: textOf(payload.message),
      url,
      startsAt: null,
      endsAt: null,
      labels: labelsOf(payload.tags),
      context: payload,
    },
    source,
  );
}

export const grafana: Format = {
  open(payload, { source }) {
    const fields = fieldsOf(payload);
    if (fields.alerts || !(fields.ruleName || fields.ruleId)) return openGroup(payload, source);
    return { items: [payload], read: () => readLegacy(fields, source) };
  },

  isSigned(body, headers, secret) {
    const timestamp = headers['x-grafana-alerting-timestamp'];
    if (timestamp && Math.abs(Date.now() - (timeOf(timestamp) ?? 0)) > MAX_AGE_MS) return false;
    return isHmac(headers['x-grafana-alerting-signature'], body, secret, timestamp && `${timestamp}:`);
  },
};
