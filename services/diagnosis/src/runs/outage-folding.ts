import type { Alert } from '@inquest/contracts';
import { FLAP_MS, isNewOutage, ownersOf, relationOf, scopeOf, type DiagnosedEpisode } from '@inquest/grouping';

export interface Foldable extends Pick<DiagnosedEpisode, 'cause' | 'from' | 'to'> {
  alerts: Pick<Alert, 'fingerprint' | 'labels'>[];
}

function episodeOf({ cause, from, to, alerts }: Foldable): DiagnosedEpisode {
  const labels = alerts.map((alert) => alert.labels);
  const scope = Object.assign({}, ...labels.map(scopeOf).reverse()) as DiagnosedEpisode['scope'];
  return { cause, from, to, owners: ownersOf(labels), scope, handled: false };
}

/** Sorts diagnosed outages into the incidents that they would have been, with the earliest first in each. */
export function foldOutages<Outage extends Foldable>(outages: Outage[]): Outage[][] {
  const groups: Outage[][] = [];
  const placed: { episode: DiagnosedEpisode; group: Outage[] }[] = [];
  const lastOfAlert = new Map<string, (typeof placed)[number]>();
  for (const outage of outages.toSorted((a, b) => a.from - b.from)) {
    const episode = episodeOf(outage);
    const before = lastOfAlert.get(outage.alerts[0]?.fingerprint ?? '');
    const flaps =
      before &&
      episode.from - (before.episode.to ?? Infinity) < FLAP_MS &&
      !isNewOutage(before.episode.cause, episode.cause);
    const host = flaps ? before : placed.find((other) => relationOf(other.episode, episode) === 'same');
    const entry = { episode, group: host?.group ?? [] };
    if (!host) groups.push(entry.group);
    entry.group.push(outage);
    placed.push(entry);
    for (const { fingerprint } of outage.alerts) lastOfAlert.set(fingerprint, entry);
  }
  return groups;
}
