import type { Subject } from '@inquest/contracts';

/** A time range in milliseconds since the epoch. The end is not included. */
export interface Range {
  from: number;
  to: number;
}

export interface Window extends Range {
  /** The onset. Until that is known, it is the time at which the problem was noticed. */
  pivot: number;
  /** The baseline ends at this time. */
  quietUntil: number;
}

const MAX_SPAN = 24 * 3_600_000;
/** An alert is pending for some minutes before it fires, so that time is left out of the baseline. */
const LEAD_IN = 10 * 60_000;

/** Gives the window in which to read logs and traces: at most 24 hours, around the onset. */
export function windowOf(subject: Subject): Window {
  const start = Date.parse(subject.from);
  const end = Date.parse(subject.to);
  const pivot = Math.min(Math.max(Date.parse(subject.onset ?? subject.noticedAt), start), end);
  const from = Math.max(start, Math.min(pivot - MAX_SPAN / 2, end - MAX_SPAN));
  return {
    from,
    to: Math.min(end, from + MAX_SPAN),
    pivot,
    quietUntil: Math.max(pivot - LEAD_IN, Math.floor((from + pivot) / 2)),
  };
}
