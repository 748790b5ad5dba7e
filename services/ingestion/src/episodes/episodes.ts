import { FLAP_MS } from '@inquest/grouping';
import type { IncomingAlert } from '../alerts/incoming-alert';

export type State = 'firing' | 'resolved' | 'stale';
export type Reason = 'silenced' | 'unheard' | 'superseded' | 'absent';

/** One period during which an alert fired, with the stored fields that `decide` reads. Times are in milliseconds. */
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
  /** The sender reports only changes, so the alert is still firing until an end arrives. */
  awaitsEnd: boolean;
  /** A hash of the annotations, which shows whether a repeat has changed them. */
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

/** An incoming alert is compared with this many of its latest episodes, and is ignored if it is about an older one. */
export const REMEMBERED = 10;
/** Alertmanager stops retrying at its next flush, five minutes by default. After that, "firing" is not a retry. */
const RETRY_MS = 10 * 60_000;

/** Alertmanager keeps the earlier start of two Prometheus replicas, which are up to one evaluation apart. */
const SHIFT_MS = 2 * 60_000;
/** A start that is further ahead of its arrival than this comes from a wrong clock. */
const SKEW_MS = 30_000;
/** An alarm that fires again after this long must have ended in between, even though its sender did not say so. */
const LONG_SILENCE_MS = 25 * 3_600_000;

const IGNORE: Decision = { action: 'ignore' };

/** Whether the start is in the future. Such a start cannot show which episode came first. */
const isDatedAhead = ({ startsAt, episodeAt, seenAt }: Episode): boolean =>
  startsAt !== null && startsAt > Math.min(episodeAt, seenAt) + SKEW_MS;

/** When the episode last fired, by the sender's clock. */
const lastFiredAt = ({ startsAt, refiredAt }: Episode): number => Math.max(startsAt ?? 0, refiredAt ?? 0);

/** Whether this may be the start of the same episode, slightly moved by its sender. */
function isShifted(start: number, episode: Episode): boolean {
  const first = episode.startsAt ?? episode.episodeAt;
  return Math.abs(start - first) < SHIFT_MS || (start > first && start <= lastFiredAt(episode));
}

export const isLongSilent = ({ state, awaitsEnd, seenAt }: Episode, now: number): boolean =>
  state === 'firing' && awaitsEnd && now - seenAt > LONG_SILENCE_MS;

/** Alertmanager keeps the start of an alert that it let expire, so an ended episode can prove to be alive. */
function refire(episode: Episode, now: number): Decision {
  const since = now - episode.seenAt;
  if (!episode.reason && since < RETRY_MS) return IGNORE;
  return since < FLAP_MS ? { action: 'revive', episode } : { action: 'open', episodeAt: now };
}

const continueEpisode = (episode: Episode, now: number): Decision =>
  episode.state === 'firing' ? { action: 'repeat', episode } : refire(episode, now);

/**
 * Decides for a sender that gives the time of each event, or no time. Returns undefined when the event starts a new
 * episode.
 */
function placeEvent({ startsAt, poll, reminder }: IncomingAlert, latest: Episode, now: number): Decision | undefined {
  const corrected = startsAt !== null && isDatedAhead(latest) && startsAt < Number(latest.startsAt);
  if (latest.state === 'firing') {
    const fresh = startsAt === null ? now - latest.seenAt > FLAP_MS : startsAt > lastFiredAt(latest) || corrected;
    const anew = fresh && !poll && !reminder && (latest.dismissed || isLongSilent(latest, now));
    return anew ? undefined : { action: 'repeat', episode: latest };
  }
  if (latest.reason) return (startsAt ?? now) > (latest.endsAt ?? Infinity) ? undefined : refire(latest, now);
  // An end time that is not before its arrival came from Inquest's clock or from a wrong clock, so events are not
  // compared with it.
  const end = latest.endsAt !== null && latest.endsAt < latest.seenAt ? latest.endsAt : 0;
  return startsAt === null || startsAt > Math.max(end, lastFiredAt(latest)) || corrected ? undefined : IGNORE;
}

/**
 * Decides for a sender that repeats an episode's start in every resend. Returns undefined when this is a new episode.
 */
function placeStart(incoming: IncomingAlert, latest: Episode, episodes: Episode[], now: number): Decision | undefined {
  const start = incoming.startsAt ?? now;
  if (latest.startsAt === start) return continueEpisode(latest, now);
  const live = latest.state === 'firing';
  const retried = now - latest.seenAt < RETRY_MS;
  if (episodes.some(({ startsAt }) => startsAt === start)) return live || retried ? IGNORE : undefined;
  if (start > (latest.startsAt ?? latest.episodeAt)) {
    const moved = start <= lastFiredAt(latest) || (live && !latest.dismissed && isShifted(start, latest));
    return moved ? continueEpisode(latest, now) : undefined;
  }
  if (isDatedAhead(latest) && (!live || latest.dismissed)) return undefined;
  // A poll shows only what is firing now.
  if (live || incoming.poll || isShifted(start, latest)) return continueEpisode(latest, now);
  if (!retried) return undefined;
  return episodes.length >= REMEMBERED ? IGNORE : { action: 'record', episodeAt: start };
}

/**
 * Polls show a silenced alert until it really ends. So an alert that already has an incident stays in it, and returns
 * to it if it flaps.
 */
function isFollowedInSilence({ poll }: IncomingAlert, latest: Episode | undefined, now: number): boolean {
  if (!poll || !latest) return false;
  return latest.state === 'firing' || (latest.reason === 'absent' && now - latest.seenAt < FLAP_MS);
}

function decideFiring(incoming: IncomingAlert, episodes: Episode[], now: number): Decision {
  const [latest] = episodes;
  if (incoming.suppressed && !isFollowedInSilence(incoming, latest, now))
    return latest?.state === 'firing' ? { action: 'silence', episode: latest } : IGNORE;
  const episodeAt = Math.min(incoming.startsAt ?? now, now);
  if (!latest) return { action: 'open', episodeAt };
  const placed = incoming.stableStart ? placeStart(incoming, latest, episodes, now) : placeEvent(incoming, latest, now);
  return placed ?? { action: 'open', episodeAt: Math.max(episodeAt, latest.episodeAt + 1) };
}

/**
 * The earliest time at which the episode could have ended. If it has no start time, it may have begun at any time
 * before it was received.
 */
function earliestEndOf(episode: Episode): number {
  if (isDatedAhead(episode)) return Math.min(episode.episodeAt, episode.seenAt) - SKEW_MS;
  return episode.startsAt ?? (episode.endsAt ? episode.episodeAt : 0);
}

const isResolvedBySender = ({ state, reason }: Episode): boolean => state === 'resolved' && !reason;

function decideResolved({ startsAt, endsAt, stableStart }: IncomingAlert, episodes: Episode[], now: number): Decision {
  // A resolution with no time applies to the latest episode, whatever that episode's times are.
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
  // The alert has fired again since this end, and that event arrived first.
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
  // A later end, with no start before the known end, belongs to an episode whose firing event has not arrived yet.
  return (stableStart && end < ended) || (endsAt !== null && (startsAt ?? end) > ended) ? record : IGNORE;
}

/** Decides what to do with an incoming alert, given the episodes of its fingerprint, the latest first. */
export function decide(incoming: IncomingAlert, episodes: Episode[], now: number): Decision {
  return (incoming.status === 'firing' ? decideFiring : decideResolved)(incoming, episodes, now);
}
