import type { Input } from '@inquest/contracts';
import { refuse } from '../subject/request';

const DAY_MS = 86_400_000;
const USUAL_DAYS = 14;
const MAX_DAYS = 92;

export function rangeOf(asked: Input<'startBacktest'>, now: number): { from: Date; to: Date } {
  const to = Math.min(asked.to ? Date.parse(asked.to) : now, now);
  const from = asked.from ? Date.parse(asked.from) : to - USUAL_DAYS * DAY_MS;
  if (from >= now) refuse('from', 'must be in the past');
  if (from >= to) refuse('from', 'must be before `to`');
  if (from < DAY_MS) refuse(asked.from ? 'from' : 'to', 'must be after 1970');
  if (to - from > MAX_DAYS * DAY_MS) refuse('from', `the time range may be ${MAX_DAYS} days at most`);
  return { from: new Date(from), to: new Date(to) };
}
