import { EXPORTER, serviceOfAlert } from '@inquest/catalogue';
import { InquestError, type AlertInput, type Input } from '@inquest/contracts';
import { redactDeep } from '@inquest/redaction';
import type { Range } from './time/asked-time';

/** What a diagnostic is about, as it is stored. */
export interface Asked {
  query: string | null;
  alert: AlertInput | null;
  relatedAlerts: AlertInput[];
  service: string | null;
  from: Date | null;
  to: Date | null;
  noticedAt: Date;
}

const MAX_RANGE_DAYS = 7;
const TITLE_LENGTH = 200;

const firstSubject = (...names: (string | undefined)[]): string | undefined =>
  names.find((name) => name && !EXPORTER.test(name));

export function alertTitle(alert: AlertInput): string {
  const name = alert.name ?? alert.labels.alertname ?? alert.summary ?? alert.annotations.summary ?? 'Alert';
  const { pod, persistentvolumeclaim, job_name, node, instance, service, job } = alert.labels;
  const where =
    serviceOfAlert(alert) ??
    firstSubject(pod, persistentvolumeclaim, job_name, node) ??
    instance ??
    service ??
    firstSubject(job);
  return where ? `${name} · ${where}` : name;
}

export function titleOf({ alert, query, service }: Asked): string {
  return (query ?? (alert ? alertTitle(alert) : (service ?? 'Snapshot')))
    .replace(/\s+/g, ' ')
    .slice(0, TITLE_LENGTH)
    .replace(/\p{Surrogate}/u, '');
}

export function askedOfAlert(alert: AlertInput, relatedAlerts: AlertInput[], now: Date): Asked {
  const startsAt = Date.parse(alert.startsAt ?? '');
  // Senders write the year 1 for "unknown", and their clocks may run ahead.
  const noticedAt = startsAt > 0 && startsAt < now.getTime() ? new Date(startsAt) : now;
  return {
    ...redactDeep({ query: null, alert, relatedAlerts, service: serviceOfAlert(alert) }),
    from: null,
    to: null,
    noticedAt,
  };
}

export function refuse(field: string, message: string): never {
  throw new InquestError('INVALID_INPUT', `${field}: ${message}`, { errors: [{ field, message }] });
}

export const isTooLong = (from: Date, to: Date): boolean => to.getTime() - from.getTime() > MAX_RANGE_DAYS * 86_400_000;

/** The range that a question names, if any. The parser is loaded at first use. */
export async function namedRange(query: string, now: Date, timeZone: string): Promise<Range | null> {
  const { IANAZone } = await import('luxon');
  if (!IANAZone.isValidZone(timeZone)) refuse('timeZone', 'must be an IANA zone, such as Europe/Berlin');
  return (await import('./time/asked-time')).rangeIn(query, now, timeZone);
}

export async function askedOf(
  { query, alert, service, timeZone, ...range }: Input<'startDiagnostic'>,
  now: Date,
): Promise<Asked> {
  if (!query && !alert && !service) refuse('query', 'give a question, an alert or a service');
  if (alert && !alert.name && !alert.summary && !Object.keys({ ...alert.labels, ...alert.annotations }).length)
    refuse('alert', 'has no name, labels or annotations');
  const given = { from: range.from ? new Date(range.from) : null, to: range.to ? new Date(range.to) : null };
  const named = await namedRange(query && !alert && !given.from && !given.to ? query : '', now, timeZone);
  const { from, to } = named ?? given;
  const end = to && to < now ? to : now;
  if (from && from >= end) refuse('from', to && from >= to ? 'must be before `to`' : 'must be in the past');
  if ((from ?? end).getTime() <= 0) refuse(from ? 'from' : 'to', 'must be after 1970');
  if (from && isTooLong(from, end))
    refuse(named ? 'query' : 'from', `the time range may be ${MAX_RANGE_DAYS} days at most`);

  const base = alert ? askedOfAlert(alert, [], now) : { alert: null, relatedAlerts: [], service: null, noticedAt: end };
  // An alert that began inside the range says more about the time than the range does.
  const inRange = base.noticedAt <= end && (!from || (alert?.startsAt && base.noticedAt >= from));
  return {
    ...base,
    ...redactDeep({ query: query || null, service: service ?? base.service }),
    from,
    to,
    noticedAt: inRange ? base.noticedAt : (named?.moment ?? from ?? end),
  };
}
