import { DateTime } from 'luxon';
import { periodOf } from './calendar';
import { clausesOf, type Clause } from './clause';
import { momentAgo, periodUpToNow, type Period } from './look-back';
import { mentionsIn } from './mention';

export interface Range {
  from: Date;
  /** Null means until now. */
  to: Date | null;
  /** The time that was named, if the range is only the minutes around it. */
  moment?: Date;
}

/** In minutes. "At 14:00" means around then, and "3 hours ago" is less exact. */
const AROUND = { before: 5, after: 15 };
const HOURS_AGO = { before: 30, after: 30 };
const BEFORE = { before: 60, after: 0 };

const widened = ({ from, to }: Period, { before, after }: typeof AROUND): Period => ({
  from: from.minus({ minutes: before }),
  to: to.plus({ minutes: after }),
});

function periodIn({ text, relation }: Clause, now: DateTime): (Period & { moment?: DateTime }) | undefined {
  const mentions = mentionsIn(text, now);
  const { start, end } = mentions;
  const recent = start.clock ? undefined : periodUpToNow(text, now);
  if (recent) return relation === 'since' ? { ...recent, to: now } : recent;
  const moment = start.clock ? undefined : momentAgo(text, now);
  const period = moment ? { from: moment, to: moment } : periodOf(mentions, now);
  if (!period || (end && !moment)) return period;
  if (relation === 'since') return { ...period, to: now };
  if (!moment && !start.clock) return period;
  if (relation === 'before') return widened(period, BEFORE);
  if (moment && now.diff(moment).as('hours') >= 1) return widened(period, HOURS_AGO);
  return { ...widened(period, AROUND), moment: period.from };
}

/** The past range that a question names, in English or Chinese, such as "yesterday at 14:00" or "in the last 2 hours". */
export function rangeIn(question: string, instant: Date, timeZone: string): Range | null {
  const now = DateTime.fromJSDate(instant, { zone: timeZone });
  for (const clause of clausesOf(question)) {
    const period = periodIn(clause, now);
    if (!period || period.from >= now || period.from >= period.to) continue;
    const { from, to, moment } = period;
    return {
      from: from.toJSDate(),
      to: to < now ? to.toJSDate() : null,
      ...(moment && moment < now && { moment: moment.toJSDate() }),
    };
  }
  return null;
}
