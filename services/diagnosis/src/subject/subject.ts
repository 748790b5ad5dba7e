import type { AlertInput, Analysis, AllowedResources, Subject } from '@inquest/contracts';
import type { Diagnostic, Prisma } from '@inquest/db';

const MINUTE = 60_000;
/** Long enough for a baseline before an alert whose rule waits 15 or 30 minutes. */
const LOOK_BACK = 60 * MINUTE;
/** What happens much later than an alert is its aftermath, and would drown the onset. */
const LOOK_AHEAD = 30 * MINUTE;
/** A follow-up often asks how things stand now. */
const REPLY_LOOK_AHEAD = 23 * 60 * MINUTE;
/** A closer look costs queries for each suspect, and the cause is rarely ranked lower than this. */
const CLOSER_SUSPECTS = 3;

export function focusOf(analysis: Analysis | null): Pick<Subject, 'onset' | 'suspects' | 'unsuspected'> {
  const suspects = (analysis?.excused ? [analysis.excused] : analysis?.suspects)
    ?.slice(0, CLOSER_SUSPECTS)
    .map(({ kind, name, labels }) => ({ kind, name, labels }));
  return { onset: analysis?.onset ?? null, suspects: suspects ?? [], unsuspected: analysis?.unsuspected };
}

/** The moment that a question names, as in "at 14:00". Its range is the time around that. */
export const namedMoment = ({ alert, from, noticedAt }: Diagnostic): Date | null =>
  !alert && from && noticedAt > from ? noticedAt : null;

/** The time that is diagnosed: the range that was asked about, or the part of it in which the trouble was found. */
export function timeOf(diagnostic: Diagnostic): Pick<Diagnostic, 'noticedAt' | 'from' | 'to'> {
  const { troubleFrom, troubleTo, from, to } = diagnostic;
  if (troubleFrom) return { noticedAt: troubleFrom, from: troubleFrom, to: troubleTo };
  return from && namedMoment(diagnostic) ? { noticedAt: from, from, to } : diagnostic;
}

export function subjectOfRun(
  diagnostic: Diagnostic,
  { kind, priority, startedAt }: { kind: string; priority?: string; startedAt: Date },
  analysis: Analysis | null,
): Subject {
  const { query, service } = diagnostic;
  const { noticedAt, from, to } = timeOf(diagnostic);
  const lookAhead = kind === 'reply' ? REPLY_LOOK_AHEAD : LOOK_AHEAD;
  const end = Math.min(startedAt.getTime(), to?.getTime() ?? (from ? Infinity : noticedAt.getTime() + lookAhead));
  // A long range gets a baseline of its own length.
  const start = Math.min(noticedAt.getTime(), end) - Math.max(LOOK_BACK, from ? end - from.getTime() : 0);
  const alert = diagnostic.alert as AlertInput | null;
  return {
    alert,
    query,
    service,
    noticedAt: noticedAt.toISOString(),
    from: new Date(start).toISOString(),
    to: new Date(end).toISOString(),
    past: end < startedAt.getTime() - MINUTE || (kind !== 'reply' && alert?.status === 'resolved'),
    askedAt: startedAt.toISOString(),
    ...(priority === 'backtest' && { backtest: true }),
    ...focusOf(analysis),
  };
}

export function scopeOf({ shared }: Diagnostic, allowedIds: Prisma.JsonValue): AllowedResources {
  return { personal: !shared, allowedIds: allowedIds as string[] | null };
}
