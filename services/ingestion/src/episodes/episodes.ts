import { FLAP_MS } from '@inquest/grouping';
import type { Reading } from '../alerts/reading';

export type State = 'firing' | 'resolved' | 'stale';
export type Reason = 'silenced' | 'unheard' | 'superseded' | 'absent';

/** What deciding needs of a stored alert. Times are in milliseconds. */
export interface Episode {
  id: string;
  fingerprint: string;
  episodeAt: number;
  state: State;
  /** Set when Inquest ended it, and its sender did not. */
  reason: Reason | null;
  rank: number;
  startsAt: number | null;
  endsAt: number | null;
  seenAt: number;
  /** The latest start that its sender gave, when that is after the first. */
  refiredAt: number | null;
  polledBy: string[];
  partial: boolean;
  incidentId: string | null;
  /** Its sender speaks only when something changes, so silence means that it still fires. */
  awaitsEnd: boolean;
  /** Tells a repeat with new annotations from one without. */
  annotationsDigest: string | null;
  /** A person has resolved its incident while it fires. */
  dismissed?: boolean;
}

export type Decision =
  | { action: 'ignore' }
  | { action: 'repeat' | 'revive' | 'resolve' | 'silence'; episode: Episode }
  /** A new episode, which is live. */
  | { action: 'open'; episodeAt: number }
  /** An episode that was already over when it was first heard of. */
  | { action: 'record'; episodeAt: number };

/** How many of an identity's episodes are compared. News of an older one changes nothing. */
export const REMEMBERED = 10;
/** Alertmanager stops retrying at its next flush, five minutes by default. After that, "firing" is news. */
const RETRY_MS = 10 * 60_000;

/** Alertmanager keeps the earlier start of two Prometheus replicas, which are up to one evaluation apart. */
const SHIFT_MS = 2 * 60_000;
/** A start that is further ahead of its arrival than this comes from a wrong clock. */
const SKEW_MS = 30_000;
/** An alarm that fires anew after this long has ended meanwhile, though its sender did not say so. */
const LONG_SILENCE_MS = 25 * 3_600_000;

const IGNORE: Decision = { action: 'ignore' };

/** Such a start says nothing of which episode came first. */
const isDatedAhead = ({ startsAt, episodeAt, seenAt }: Episode): boolean =>
  startsAt !== null && startsAt > Math.min(episodeAt, seenAt) + SKEW_MS;

/** By the sender's clock. */
const lastFiredAt = ({ startsAt, refiredAt }: Episode): number => Math.max(startsAt ?? 0, refiredAt ?? 0);

/** Whether this can be the episode's own start, which its sender has moved. */
function isShifted(start: number, episode: Episode): boolean {
  const first = episode.startsAt ?? episode.episodeAt;
  return Math.abs(start - first) < SHIFT_MS || (start > first && start <= lastFiredAt(episode));
}

export const isLongSilent = ({ state, awaitsEnd, seenAt }: Episode, now: number): boolean =>
  state === 'firing' && awaitsEnd && now - seenAt > LONG_SILENCE_MS;

/** Alertmanager keeps the start of an alert that it let expire, so an ended episode can prove to be alive. */
function backAgain(episode: Episode, now: number): Decision {
  const since = now - episode.seenAt;
  if (!episode.reason && since < RETRY_MS) return IGNORE;
  return since < FLAP_MS ? { action: 'revive', episode } : { action: 'open', episodeAt: now };
}

const goesOn = (episode: Episode, now: number): Decision =>
  episode.state === 'firing' ? { action: 'repeat', episode } : backAgain(episode, now);

/** For a sender that gives the time of each event, or none. Undefined when the event starts a new episode. */
function placeEvent({ startsAt, poll, reminder }: Reading, latest: Episode, now: number): Decision | undefined {
  const corrected = startsAt !== null && isDatedAhead(latest) && startsAt < Number(latest.startsAt);
  if (latest.state === 'firing') {
    const fresh = startsAt === null ? now - latest.seenAt > FLAP_MS : startsAt > lastFiredAt(latest) || corrected;
    const anew = fresh && !poll && !reminder && (latest.dismissed || isLongSilent(latest, now));
    return anew ? undefined : { action: 'repeat', episode: latest };
  }
  if (latest.reason) return (startsAt ?? now) > (latest.endsAt ?? Infinity) ? undefined : backAgain(latest, now);
  // An end that is not before its own arrival is by Inquest's clock or by a wrong one, so no event is compared with it.
  const end = latest.endsAt !== null && latest.endsAt < latest.seenAt ? latest.endsAt : 0;
  return startsAt === null || startsAt > Math.max(end, lastFiredAt(latest)) || corrected ? undefined : IGNORE;
}

/** For a sender that gives an episode's start in every resend. Undefined when this is a new episode. */
function placeStart(reading: Reading, latest: Episode, episodes: Episode[], now: number): Decision | undefined {
  const start = reading.startsAt ?? now;
  if (latest.startsAt === start) return goesOn(latest, now);
  const live = latest.state === 'firing';
  const retried = now - latest.seenAt < RETRY_MS;
  if (episodes.some(({ startsAt }) => startsAt === start)) return live || retried ? IGNORE : undefined;
  if (start > (latest.startsAt ?? latest.episodeAt)) {
    const moved = start <= lastFiredAt(latest) || (live && !latest.dismissed && isShifted(start, latest));
    return moved ? goesOn(latest, now) : undefined;
  }
  if (isDatedAhead(latest) && (!live || latest.dismissed)) return undefined;
  // A poll shows only what is firing now.
  if (live || reading.poll || isShifted(start, latest)) return goesOn(latest, now);
  if (!retried) return undefined;
  return episodes.length >= REMEMBERED ? IGNORE : { action: 'record', episodeAt: start };
}

/** Polls show a silenced alert until it really ends. So one that has an incident keeps it, and comes back to it if it flaps. */
function isFollowedInSilence({ poll }: Reading, latest: Episode | undefined, now: number): boolean {
  if (!poll || !latest) return false;
  return latest.state === 'firing' || (latest.reason === 'absent' && now - latest.seenAt < FLAP_MS);
}

function decideFiring(reading: Reading, episodes: Episode[], now: number): Decision {
  const [latest] = episodes;
  if (reading.suppressed && !isFollowedInSilence(reading, latest, now))
    return latest?.state === 'firing' ? { action: 'silence', episode: latest } : IGNORE;
  const episodeAt = Math.min(reading.startsAt ?? now, now);
  if (!latest) return { action: 'open', episodeAt };
  const placed = reading.stableStart ? placeStart(reading, latest, episodes, now) : placeEvent(reading, latest, now);
  return placed ?? { action: 'open', episodeAt: Math.max(episodeAt, latest.episodeAt + 1) };
}

/** Before this, no end can be the episode's. With no start of its own, it began at some time before it was received. */
function earliestEndOf(episode: Episode): number {
  if (isDatedAhead(episode)) return Math.min(episode.episodeAt, episode.seenAt) - SKEW_MS;
  return episode.startsAt ?? (episode.endsAt ? episode.episodeAt : 0);
}

const isResolvedBySender = ({ state, reason }: Episode): boolean => state === 'resolved' && !reason;

function decideResolved({ startsAt, endsAt, stableStart }: Reading, episodes: Episode[], now: number): Decision {
  // With no time of its own, a resolution is about the latest episode, whatever that one's clock said.
  const end = endsAt ?? Infinity;
  const [latest] = episodes;
  const same = stableStart ? episodes.find((episode) => episode.startsAt === startsAt) : undefined;
  if (same) {
    if (isResolvedBySender(same)) return IGNORE;
    const outlasts = latest?.state === 'firing' && endsAt !== null && endsAt > lastFiredAt(latest);
    return { action: 'resolve', episode: outlasts ? latest : same };
  }
  const episode = episodes.find((each) => earliestEndOf(each) <= end);
  const record: Decision = { action: 'record', episodeAt: Math.min(startsAt ?? end, now) };
  if (!episode) return episodes.length >= REMEMBERED ? IGNORE : record;
  // It has fired again since, and that event overtook this one.
  if (end < (episode.refiredAt ?? 0)) return IGNORE;
  if (isDatedAhead(episode) && endsAt !== null && episodes.some((each) => each.endsAt === endsAt)) return IGNORE;
  const ended = episode.endsAt ?? episode.seenAt;
  if (stableStart && startsAt !== null) {
    // Grafana can give the end as the start too.
    const overlaps = episode.state !== 'resolved' || startsAt <= ended;
    if (overlaps && (startsAt === endsAt || isShifted(startsAt, episode)))
      return isResolvedBySender(episode) ? IGNORE : { action: 'resolve', episode };
    if (startsAt > (episode.startsAt ?? episode.episodeAt)) return record;
  }
  if (!isResolvedBySender(episode)) return { action: 'resolve', episode };
  // A later end, with no start before the known one, is of an episode whose firing is still on its way.
  return (stableStart && end < ended) || (endsAt !== null && (startsAt ?? end) > ended) ? record : IGNORE;
}

/** What a reading means, given the episodes of its identity, the latest first. */
export function decide(reading: Reading, episodes: Episode[], now: number): Decision {
  return (reading.status === 'firing' ? decideFiring : decideResolved)(reading, episodes, now);
}
