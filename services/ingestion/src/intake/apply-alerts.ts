import type { IncomingAlert } from '../alerts/incoming-alert';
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
 * Nearly every incoming alert has the same start as its fingerprint's latest episode, so older episodes are loaded
 * only for the others.
 */
async function loadKnownEpisodes(
  work: IncidentWork,
  episodes: EpisodeTracker,
  incomingAlerts: IncomingAlert[],
): Promise<void> {
  const { tx, workspaceId } = work;
  const wanted = distinct(incomingAlerts.map(({ fingerprint }) => fingerprint));
  const latest = new Map((await loadEpisodes(tx, workspaceId, wanted, 1)).map((each) => [each.fingerprint, each]));
  const isUnclear = ({ fingerprint, startsAt, stableStart, poll }: IncomingAlert): boolean => {
    const episode = latest.get(fingerprint);
    return !!episode && !poll && (!stableStart || startsAt !== episode.startsAt);
  };
  const unclear = distinct(incomingAlerts.filter(isUnclear).map(({ fingerprint }) => fingerprint));
  for (const fingerprint of unclear) latest.delete(fingerprint);
  const histories = unclear.length ? await loadEpisodes(tx, workspaceId, unclear, REMEMBERED) : [];
  await markDismissed(work, histories);
  for (const episode of [...latest.values(), ...histories]) episodes.remember(episode);
}

/** Lets Alertmanager's copy of an alert take over the row that a poll of Prometheus made. */
async function adoptTwins(
  work: IncidentWork,
  episodes: EpisodeTracker,
  incomingAlerts: IncomingAlert[],
): Promise<void> {
  const { polledShapes } = work.settings;
  if (!Object.keys(polledShapes).length) return;
  const isKnown = ({ fingerprint, startsAt }: IncomingAlert): boolean =>
    episodes.episodesOf(fingerprint).some((episode) => episode.startsAt === startsAt);
  const unmatched = incomingAlerts
    .filter((incoming) => incoming.stableStart && !isKnown(incoming))
    .map((incoming) => ({ incoming, twins: twinsOf(incoming.labels, polledShapes) }));
  const missing = distinct(unmatched.flatMap(({ twins }) => twins)).filter((twin) => !episodes.episodesOf(twin).length);
  if (missing.length)
    for (const each of await loadEpisodes(work.tx, work.workspaceId, missing, 1)) episodes.remember(each);

  for (const { incoming, twins } of unmatched) {
    const overlaps = (episode?: Episode): boolean =>
      !!episode?.partial &&
      (episode.endsAt ?? Infinity) >= (incoming.startsAt ?? -Infinity) &&
      (incoming.endsAt ?? Infinity) >= episode.episodeAt;
    const twin = twins.map((fingerprint) => episodes.episodesOf(fingerprint)[0]).find(overlaps);
    if (twin && !isKnown(incoming)) episodes.adopt(twin, incoming);
  }
}

export async function applyAlerts(
  work: IncidentWork,
  episodes: EpisodeTracker,
  incomingAlerts: IncomingAlert[],
): Promise<void> {
  if (!incomingAlerts.length) return;
  await loadKnownEpisodes(work, episodes, incomingAlerts);
  await adoptTwins(work, episodes, incomingAlerts);
  for (const incoming of incomingAlerts) episodes.apply(incoming);
}
