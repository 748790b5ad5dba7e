import type { Reading } from '../alerts/reading';
import type { IncidentWork } from '../incidents/incident-store';
import { loadEpisodes } from '../episodes/episode-store';
import { REMEMBERED, type Episode } from '../episodes/episodes';
import type { EpisodeTracker } from '../episodes/episode-tracker';
import { twinsOf } from '../episodes/twins';

const distinct = (fingerprints: string[]): string[] => [...new Set(fingerprints)];

async function markDismissed({ tx, workspaceId }: IncidentWork, episodes: Episode[]): Promise<void> {
  const live = episodes.filter(({ state }) => state === 'firing');
  if (!live.length) return;
  const rows = await tx.query<{ id: string }>(
    `SELECT id FROM incidents WHERE workspace_id = $1 AND id = ANY ($2) AND resolution = 'manual'`,
    [workspaceId, [...new Set(live.map(({ incidentId }) => incidentId))]],
  );
  const dismissed = new Set<string | null>(rows.map(({ id }) => id));
  for (const episode of live) episode.dismissed = dismissed.has(episode.incidentId);
}

/**
 * Nearly every reading has the same start as its fingerprint's latest episode, so older episodes are loaded only for
 * the others.
 */
async function loadKnownEpisodes(work: IncidentWork, episodes: EpisodeTracker, readings: Reading[]): Promise<void> {
  const { tx, workspaceId } = work;
  const wanted = distinct(readings.map(({ fingerprint }) => fingerprint));
  const latest = new Map((await loadEpisodes(tx, workspaceId, wanted, 1)).map((each) => [each.fingerprint, each]));
  const isUnclear = ({ fingerprint, startsAt, stableStart, poll }: Reading): boolean => {
    const episode = latest.get(fingerprint);
    return !!episode && !poll && (!stableStart || startsAt !== episode.startsAt);
  };
  const unclear = distinct(readings.filter(isUnclear).map(({ fingerprint }) => fingerprint));
  for (const fingerprint of unclear) latest.delete(fingerprint);
  const histories = unclear.length ? await loadEpisodes(tx, workspaceId, unclear, REMEMBERED) : [];
  await markDismissed(work, histories);
  for (const episode of [...latest.values(), ...histories]) episodes.remember(episode);
}

/** Lets Alertmanager's copy of an alert take over the row that a poll of Prometheus made. */
async function adoptTwins(work: IncidentWork, episodes: EpisodeTracker, readings: Reading[]): Promise<void> {
  const { polledShapes } = work.settings;
  if (!Object.keys(polledShapes).length) return;
  const isKnown = ({ fingerprint, startsAt }: Reading): boolean =>
    episodes.episodesOf(fingerprint).some((episode) => episode.startsAt === startsAt);
  const unmatched = readings
    .filter((reading) => reading.stableStart && !isKnown(reading))
    .map((reading) => ({ reading, twins: twinsOf(reading.labels, polledShapes) }));
  const missing = distinct(unmatched.flatMap(({ twins }) => twins)).filter((twin) => !episodes.episodesOf(twin).length);
  if (missing.length)
    for (const each of await loadEpisodes(work.tx, work.workspaceId, missing, 1)) episodes.remember(each);

  for (const { reading, twins } of unmatched) {
    const overlaps = (episode?: Episode): boolean =>
      !!episode?.partial &&
      (episode.endsAt ?? Infinity) >= (reading.startsAt ?? -Infinity) &&
      (reading.endsAt ?? Infinity) >= episode.episodeAt;
    const twin = twins.map((fingerprint) => episodes.episodesOf(fingerprint)[0]).find(overlaps);
    if (twin && !isKnown(reading)) episodes.adopt(twin, reading);
  }
}

export async function applyReadings(work: IncidentWork, episodes: EpisodeTracker, readings: Reading[]): Promise<void> {
  if (!readings.length) return;
  await loadKnownEpisodes(work, episodes, readings);
  await adoptTwins(work, episodes, readings);
  for (const reading of readings) episodes.apply(reading);
}
