import type { AlertFormat, AlertMapping } from '@inquest/contracts';
import type { IncomingAlert } from '../alerts/incoming-alert';
import { alertmanager } from './alertmanager';
import { parseJson, type Body } from './body';
import { cloudwatch } from './cloudwatch';
import { datadog } from './datadog';
import { Unreadable } from './fields';
import type { Batch, Format } from './format';
import { generic } from './generic';
import { grafana } from './grafana';
import { pagerduty } from './pagerduty';
import { sentry } from './sentry';

export const FORMATS: Record<AlertFormat, Format> = {
  alertmanager,
  grafana,
  pagerduty,
  datadog,
  cloudwatch,
  sentry,
  generic,
};

/**
 * A payload of 64 MB never holds this many real alerts. The limit bounds the work that a list of tiny items can cause.
 */
const MAX_ITEMS = 500_000;
const MAX_REPORTED = 20;

export interface Rejected {
  index: number;
  reason: string;
  item: unknown;
}

export interface Payload extends Pick<Batch, 'subscription'> {
  incomingAlerts: IncomingAlert[];
  accepted: number;
  rejectedCount: number;
  /** Only the first few rejected alerts are listed. */
  rejected: Rejected[];
  truncated: number;
  /** The first alert that was accepted with a part of it unread. */
  misread?: Rejected;
}

/**
 * An unreadable alert does not stop the others from being read. If all are unreadable, the first one's error is thrown.
 */
export function readBatch({ items, read, truncated = 0, subscription }: Batch): Payload {
  if (items.length > MAX_ITEMS) throw new Unreadable(`It has ${items.length} alerts, and the limit is ${MAX_ITEMS}.`);
  const payload: Payload = { incomingAlerts: [], accepted: 0, rejectedCount: 0, rejected: [], truncated, subscription };
  for (const [index, item] of items.entries()) {
    try {
      const incoming = read(item);
      if (incoming?.warning) payload.misread ??= { index, reason: incoming.warning, item };
      if (incoming) payload.incomingAlerts.push(incoming);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      if (payload.rejectedCount++ < MAX_REPORTED) payload.rejected.push({ index, reason: error.message, item });
    }
  }
  payload.accepted = payload.incomingAlerts.length;
  const [first] = payload.rejected;
  if (first && payload.rejectedCount === items.length) throw new Unreadable(first.reason);
  return payload;
}

/** Throws `Unreadable` when the body as a whole is not of this format. */
export function readPayload(format: AlertFormat, body: Body, source: string, mapping?: AlertMapping | null): Payload {
  return readBatch(FORMATS[format].open(parseJson(body), { source, mapping }));
}
