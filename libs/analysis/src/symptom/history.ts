import type { Entity } from '@inquest/contracts';
import { type Signal, stepOf } from '../metrics/signals';
import type { SystemView } from '../system-view';
import { countUpTo, median } from '../statistics';

export interface TimeRange {
  since: number;
  until: number;
}

/** The look-back often holds earlier faults, which are neither normal nor the present one. */
export interface History {
  /** Whether the alert's condition held at that time, or the service's requests were plainly bad. */
  wasTroubled: (time: number) => boolean;
  /** Whether that was in an incident that had ended before the one in question. */
  wasEarlierIncident: (time: number) => boolean;
}

/** Plainly bad is this many times the median, and this much more: a share of the requests, or seconds. */
const FACTOR = 4;
const MARGIN = { errors: 0.05, latency: 0.03 };
/** Trouble that pauses for fewer steps than this is one incident. */
const PAUSE = 3;

function badRanges({ attribution, role, times, values }: Signal): TimeRange[] {
  const { category, unit, factor, inverted } = role;
  const margin =
    category === 'errors' && unit === 'ratio'
      ? MARGIN.errors
      : category === 'latency' && unit === 'seconds'
        ? MARGIN.latency
        : 0;
  if (!margin || attribution === 'outbound' || inverted) return [];
  const bad = FACTOR * median(values) + margin / factor;
  return times.flatMap((until, index) =>
    (values[index] ?? 0) > bad ? [{ since: times[index - 1] ?? until, until }] : [],
  );
}

function joined(ranges: TimeRange[], pause: number): TimeRange[] {
  const incidents: TimeRange[] = [];
  for (const { since, until } of ranges.toSorted((a, b) => a.since - b.since)) {
    const open = incidents.at(-1);
    if (open && since - open.until < pause) open.until = Math.max(open.until, until);
    else incidents.push({ since, until });
  }
  return incidents;
}

function testOf(ranges: TimeRange[]): (time: number) => boolean {
  const starts = ranges.map(({ since }) => since);
  return (time) => time <= (ranges[countUpTo(starts, time) - 1]?.until ?? -Infinity);
}

/** `streaks` are the times at which the alert's condition held. Only a connector's signals are fine enough to part incidents by. */
export function historyOf(
  streaks: TimeRange[],
  signals: Signal[],
  own: Entity[],
  { window, graph }: SystemView,
): History {
  const live = signals.find(({ series }) => series.technology);
  const step = live ? stepOf(live.times) : 0;
  // A probe, a proxy or a store sees only some of the incidents, so then any service's count.
  const watched = new Set(own.flatMap((entity) => (entity.kind === 'service' ? [entity, ...graph.below(entity)] : [])));
  const ranges = live
    ? [...streaks, ...signals.filter(({ entity }) => !watched.size || watched.has(entity)).flatMap(badRanges)]
    : [];
  const incidents = joined(ranges, PAUSE * step);
  // A person comes to ask some minutes after the trouble, so with none at that time, the last may still be meant.
  const present = incidents.find(({ since, until }) => until >= window.from - step && since <= window.to + step);
  const earlier = incidents.filter(({ until }) => until < (present?.since ?? window.from - window.grace));
  const widened = earlier.map(({ since, until }) => ({ since: since - step, until: until + step }));
  return { wasTroubled: testOf(incidents), wasEarlierIncident: testOf(widened) };
}
