import type { Alert } from '@inquest/contracts';
import { alertOf } from '../alerts/redacted-alert';
import { fingerprintOf } from '../alerts/fingerprint';
import { TOUCH_MS } from '../alerts/last-seen';
import { severityOf, type IncomingAlert } from '../alerts/incoming-alert';
import { rankOf } from '../alerts/severity';
import { idSequence } from '../alerts/episode-ids';
import { decide, isLongSilent, type Episode, type Reason, type State } from './episodes';

/** A change to an alert that its incident must reflect. */
export type AlertChange =
  | { kind: 'fired'; episode: Episode; alert: Alert; incoming: IncomingAlert; previous?: Episode | undefined }
  | { kind: 'revived' | 'ended' | 'pushed'; episode: Episode }
  | { kind: 'worsened' | 'reworded'; episode: Episode; alert: Alert }
  | { kind: 'truncated'; episode: Episode; count: number };

/** Applies incoming alerts to episodes in memory, and remembers what must be written. */
export class EpisodeTracker {
  readonly added = new Map<Episode, Alert>();
  readonly changed = new Set<Episode>();
  readonly rewritten = new Map<Episode, Alert>();
  /** The episodes whose annotations changed. */
  readonly reworded = new Map<Episode, Alert>();
  /** The episodes in which only `seenAt` changed. */
  readonly touched = new Set<Episode>();
  readonly changes: AlertChange[] = [];
  private readonly byFingerprint = new Map<string, Episode[]>();
  private readonly nextId = idSequence();

  constructor(private readonly now: number) {}

  episodesOf(fingerprint: string): Episode[] {
    return this.byFingerprint.get(fingerprint) ?? [];
  }

  remember(episode: Episode): void {
    const episodes = this.byFingerprint.get(episode.fingerprint);
    if (!episodes) return void this.byFingerprint.set(episode.fingerprint, [episode]);
    const at = episodes.findIndex(({ episodeAt }) => episodeAt <= episode.episodeAt);
    episodes.splice(at < 0 ? episodes.length : at, 0, episode);
  }

  apply(incoming: IncomingAlert): void {
    const episodes = this.episodesOf(incoming.fingerprint);
    const [latest] = episodes;
    const decision = decide(incoming, episodes, this.now);
    switch (decision.action) {
      case 'ignore':
        return;
      case 'repeat':
        return this.repeat(decision.episode, incoming);
      case 'revive':
        this.update(decision.episode, { state: 'firing', reason: null, endsAt: null });
        this.changes.push({ kind: 'revived', episode: decision.episode });
        return this.repeat(decision.episode, incoming);
      case 'resolve':
        if (incoming.stableStart && incoming.startsAt !== incoming.endsAt) this.noteStart(decision.episode, incoming);
        return this.end(decision.episode, 'resolved', null, incoming.endsAt ?? this.now);
      case 'silence':
        return this.end(decision.episode, 'stale', 'silenced');
      case 'record':
        this.add(
          incoming,
          alertOf(incoming),
          decision.episodeAt,
          incoming.status === 'resolved' ? 'resolved' : 'stale',
        );
        break;
      case 'open': {
        const alert = alertOf(incoming);
        const episode = this.add(incoming, alert, decision.episodeAt, 'firing');
        const previous = latest && isLongSilent(latest, this.now) ? undefined : latest;
        this.changes.push({ kind: 'fired', episode, alert, incoming, previous });
      }
    }
    if (latest?.state !== 'firing' || decision.episodeAt <= latest.episodeAt) return;
    if (incoming.status === 'resolved') this.end(latest, 'resolved', 'superseded', decision.episodeAt);
    else this.end(latest, 'stale', 'superseded');
  }

  end(episode: Episode, state: State, reason: Reason | null, endsAt: number | null = null): void {
    if (episode.state === 'firing') this.changes.push({ kind: 'ended', episode });
    this.update(episode, { state, reason, endsAt });
  }

  /** Gives an alert that was seen in a Prometheus the identity and the start of Alertmanager's copy. */
  adopt(episode: Episode, incoming: IncomingAlert): void {
    const { fingerprint, startsAt } = incoming;
    const others = this.episodesOf(episode.fingerprint).filter((other) => other !== episode);
    this.byFingerprint.set(episode.fingerprint, others);
    this.update(episode, { fingerprint, startsAt, episodeAt: startsAt ?? episode.episodeAt, partial: false });
    this.rewrite(episode, incoming);
    this.remember(episode);
  }

  private repeat(episode: Episode, incoming: IncomingAlert): void {
    const { poll, truncated } = incoming;
    if (poll && poll.sourceIds.some((id) => !episode.polledBy.includes(id)))
      this.update(episode, { polledBy: [...new Set([...episode.polledBy, ...poll.sourceIds])] });
    if (!poll && episode.polledBy.length) this.changes.push({ kind: 'pushed', episode });
    if (!poll) this.noteStart(episode, incoming);
    if (truncated) this.changes.push({ kind: 'truncated', episode, count: truncated });
    // Where severity is no part of the identity, a sender may raise it. Lowering it would undo that on a late retry.
    if (!incoming.stableStart && severityOf(incoming.labels) && rankOf(severityOf(incoming.labels)) > episode.rank) {
      const alert = this.rewrite(episode, incoming);
      this.update(episode, { rank: rankOf(alert.severity) });
      this.changes.push({ kind: 'worsened', episode, alert });
    }
    if (this.hasNewAnnotations(episode, incoming)) this.reword(episode, incoming);
    if (this.now - episode.seenAt < TOUCH_MS) return;
    episode.seenAt = this.now;
    this.touched.add(episode);
  }

  private noteStart(episode: Episode, { startsAt }: IncomingAlert): void {
    if (startsAt === null || startsAt === episode.startsAt) return;
    const refiredAt = Math.min(startsAt, this.now);
    if (refiredAt > (episode.refiredAt ?? episode.startsAt ?? 0)) this.update(episode, { refiredAt });
  }

  private hasNewAnnotations(episode: Episode, { annotations, poll, startsAt, stableStart }: IncomingAlert): boolean {
    // An annotation that quotes a value changes at every poll.
    if (poll && this.now - episode.seenAt < TOUCH_MS) return false;
    const overtaken = !poll && !stableStart && startsAt !== null && startsAt < (episode.refiredAt ?? 0);
    return (
      !overtaken && Object.keys(annotations).length > 0 && fingerprintOf(annotations) !== episode.annotationsDigest
    );
  }

  private reword(episode: Episode, incoming: IncomingAlert): void {
    const alert = alertOf(incoming);
    this.update(episode, { annotationsDigest: fingerprintOf(incoming.annotations) });
    this.reworded.set(episode, alert);
    this.changes.push({ kind: 'reworded', episode, alert });
  }

  private rewrite(episode: Episode, incoming: IncomingAlert): Alert {
    const alert = alertOf(incoming);
    this.update(episode, { annotationsDigest: fingerprintOf(incoming.annotations) });
    this.reworded.delete(episode);
    this.rewritten.set(episode, alert);
    return alert;
  }

  private update(episode: Episode, fields: Partial<Episode>): void {
    Object.assign(episode, fields, { seenAt: this.now });
    if (!this.added.has(episode)) this.changed.add(episode);
  }

  private add(incoming: IncomingAlert, alert: Alert, episodeAt: number, state: State): Episode {
    const episode: Episode = {
      id: this.nextId(),
      fingerprint: incoming.fingerprint,
      episodeAt,
      state,
      reason: state === 'stale' ? 'superseded' : null,
      rank: rankOf(alert.severity),
      startsAt: incoming.startsAt,
      endsAt: state === 'resolved' ? (incoming.endsAt ?? this.now) : null,
      seenAt: this.now,
      refiredAt: null,
      polledBy: incoming.poll?.sourceIds ?? [],
      partial: incoming.poll?.partial ?? false,
      incidentId: null,
      awaitsEnd: incoming.awaitsEnd ?? false,
      annotationsDigest: fingerprintOf(incoming.annotations),
    };
    this.added.set(episode, alert);
    this.remember(episode);
    return episode;
  }
}
