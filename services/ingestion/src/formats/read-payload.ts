import type { AlertFormat, AlertMapping } from '@inquest/contracts';
import type { Reading } from '../alerts/reading';
import { alertmanager } from './alertmanager';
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

/** More than 64 MB of real alerts ever hold. It bounds the work that a list of tiny items can cause. */
const MAX_ITEMS = 500_000;
const MAX_REPORTED = 20;

export interface Payload extends Pick<Batch, 'subscription'> {
  readings: Reading[];
  /** The first few. */
  rejected: { index: number; reason: string; item: unknown }[];
  rejectedCount: number;
  truncated: number;
}

export function parseJson(body: string): unknown {
  const text = body.trim();
  if (!text) throw new Unreadable('It is empty.');
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's own message quotes the text, which may hold a secret.
    const position = /at position (\d+)/.exec((error as Error).message)?.[1];
    throw new Unreadable(`It is not valid JSON${position ? ` (at character ${position})` : ''}.`);
  }
}

/** One bad alert loses none of the rest. */
export function readBatch({ items, read, truncated = 0, subscription }: Batch): Payload {
  if (items.length > MAX_ITEMS) throw new Unreadable(`It has ${items.length} alerts, and the limit is ${MAX_ITEMS}.`);
  const payload: Payload = { readings: [], rejected: [], rejectedCount: 0, truncated, subscription };
  items.forEach((item, index) => {
    try {
      const reading = read(item);
      if (reading) payload.readings.push(reading);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      if (payload.rejectedCount++ < MAX_REPORTED) payload.rejected.push({ index, reason: error.message, item });
    }
  });
  return payload;
}

/** Throws `Unreadable` when nothing in the body can be read. */
export function readPayload(format: AlertFormat, body: string, source: string, mapping?: AlertMapping | null): Payload {
  const batch = FORMATS[format].open(parseJson(body), { source, mapping });
  const payload = readBatch(batch);
  if (payload.rejectedCount && payload.rejectedCount === batch.items.length)
    throw new Unreadable(payload.rejected[0]!.reason);
  return payload;
}
