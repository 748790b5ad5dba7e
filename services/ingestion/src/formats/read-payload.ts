import type { AlertFormat, AlertMapping } from '@inquest/contracts';
import type { Reading } from '../alerts/reading';
import { alertmanager } from './alertmanager';
import { parseJson, splitBody, type Body } from './body';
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
const PER_RUN = 1000;

export interface Rejected {
  index: number;
  reason: string;
  item: unknown;
}

export interface Payload extends Pick<Batch, 'subscription'> {
  /** Read as they are asked for, which can throw `Unreadable`. The counts below grow as they are. */
  runs: Iterable<Reading[]>;
  accepted: number;
  rejectedCount: number;
  /** The first few. */
  rejected: Rejected[];
  truncated: number;
  /** The first alert that was accepted with a part of it unread. */
  misread?: Rejected;
}

/** One bad alert loses none of the rest. If all are bad, the first one's fault is thrown. */
export function readBatch(
  { items, read, truncated = 0, subscription }: Batch,
  { count, runs }: { count: number; runs: Iterable<unknown[]> } = { count: items.length, runs: [items] },
): Payload {
  if (count > MAX_ITEMS) throw new Unreadable(`It has ${count} alerts, and the limit is ${MAX_ITEMS}.`);
  let index = -1;
  function readItem(item: unknown): Reading | null {
    index++;
    try {
      const reading = read(item);
      if (reading?.warning) payload.misread ??= { index, reason: reading.warning, item };
      return reading;
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      if (payload.rejectedCount++ < MAX_REPORTED) payload.rejected.push({ index, reason: error.message, item });
      return null;
    }
  }
  function* readRuns(): Iterable<Reading[]> {
    for (const run of runs) {
      const readings = run.map(readItem).filter((reading) => reading !== null);
      payload.accepted += readings.length;
      yield readings;
    }
    if (count && payload.rejectedCount === count) throw new Unreadable(payload.rejected[0]!.reason);
  }
  const payload: Payload = { runs: readRuns(), accepted: 0, rejectedCount: 0, rejected: [], truncated, subscription };
  return payload;
}

/** Throws `Unreadable` when the body as a whole is not of this format. */
export function readPayload(format: AlertFormat, body: Body, source: string, mapping?: AlertMapping | null): Payload {
  const open = (payload: unknown): Batch => FORMATS[format].open(payload, { source, mapping });
  const split = typeof body === 'string' ? undefined : splitBody(body, PER_RUN);
  const batch = split && open(split.outline);
  // The longest list may be something else than the alerts, such as one alert's stack trace.
  return batch && batch.items[0] === split.mark ? readBatch(batch, split) : readBatch(open(parseJson(body)));
}

export const readingsOf = ({ runs }: Payload): Reading[] => [...runs].flat();
