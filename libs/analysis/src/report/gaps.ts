import type { LocalText } from '@inquest/contracts';
import type { AnyInput, AnyTelemetry } from '../telemetry';
import type { Concern } from '../topology/concern';
import { MINUTE } from '../window';
import { moment, textOf } from '../words/phrase';
import { say } from './words';

/** Metrics that end this long before the trouble was noticed may not show it, as where they come five minutes apart. */
const STALE = 2 * MINUTE;

const hasSignals = ({ metrics, spans, logs, cluster }: AnyTelemetry): boolean =>
  Boolean(metrics?.length || spans?.length || logs?.length || cluster);

/** What the analysis could not see, so that a reader does not take silence for health. */
export function gapsOf({ telemetry, noticedAt, until }: AnyInput): LocalText[] {
  const gaps = telemetry.flatMap(({ gaps = [] }) => gaps);
  for (const signal of telemetry.flatMap(({ truncated = [] }) => truncated)) {
    gaps.push(say('gap.truncated', { signal: say(`gap.${signal}`) }));
  }
  if (!telemetry.some(hasSignals)) gaps.push(say('gap.nothing'));
  let first = Infinity;
  let last = -Infinity;
  for (const { times } of telemetry.flatMap(({ metrics = [] }) => metrics)) {
    first = Math.min(first, times[0] ?? first);
    last = Math.max(last, times.at(-1) ?? last);
  }
  if (first <= last && (last < noticedAt - STALE || first > (until ?? noticedAt))) {
    gaps.push(say('gap.uncovered', { time: moment(noticedAt), first: moment(first), last: moment(last) }));
  }
  return [...new Map(gaps.map((gap) => [gap.en, textOf(gap)])).values()];
}

/** Why no cause could be named, if other things were seen and the one in question was not. */
export function blindSpotOf({ telemetry }: AnyInput, { name, own }: Concern): LocalText[] {
  if (!name || own.length || !telemetry.some(hasSignals)) return [];
  return [textOf(say('gap.unseen', { name }))];
}
