import type { Labels } from '@inquest/contracts';
import { fingerprintOf } from '../alerts/fingerprint';
import type { IncomingAlert } from '../alerts/incoming-alert';
import { fieldsOf, listOf } from '../formats/fields';
import { shapesOf, twinsOf } from '../episodes/twins';

/** An alert as one source shows it. */
export interface Sighting {
  sourceId: string;
  incoming: IncomingAlert;
  suppressed: boolean;
  /** True for a Prometheus, which shows neither the labels that it adds on sending nor the time of firing. */
  partial: boolean;
}

/** One alert, with all the sources that show it. */
export interface LiveAlert extends Omit<Sighting, 'sourceId'> {
  sourceIds: string[];
  /** What each Alertmanager shows of it. A pair of Prometheus servers gives two copies, whose labels differ. */
  copies: Sighting[];
}

/** The ids of the silences on a copy. One that is only inhibited has none. */
export const silencesOn = ({ incoming }: Sighting): string[] =>
  listOf(fieldsOf(incoming.context.status).silencedBy).filter((id) => typeof id === 'string');

/** Labels that only ever tell apart the servers of a pair. Plain `replica` may also name a database's. */
const SERVER_REPLICA = /^(?:__replica__|\w*(?:prometheus|rule|ruler|vmalert)_replica)$/;

const without = (labels: Labels, drop: (name: string) => boolean): Labels =>
  Object.fromEntries(Object.entries(labels).filter(([name]) => !drop(name)));

/** Adds a Prometheus's external labels, which tell one cluster's alert from another's. */
export function withExternalLabels(incoming: IncomingAlert, external: Labels): IncomingAlert {
  const labels = { ...without(external, (name) => /replica/i.test(name)), ...incoming.labels };
  return { ...incoming, labels, fingerprint: fingerprintOf(labels), stableStart: false };
}

/** Folds the copies of each alert into one. Alertmanager's copy is kept, since it is the fuller. */
export function mergeSightings(sightings: Sighting[]): LiveAlert[] {
  const merged = new Map<string, LiveAlert>();
  const add = (key: string, { sourceId, ...sighting }: Sighting): void => {
    const alert = merged.get(key) ?? { ...sighting, sourceIds: [], copies: [] };
    merged.set(key, alert);
    if (!alert.sourceIds.includes(sourceId)) alert.sourceIds.push(sourceId);
    // Prometheus knows nothing of silences, so its copy does not affect `suppressed`.
    if (sighting.partial) return;
    alert.suppressed &&= sighting.suppressed;
    alert.copies.push({ sourceId, ...sighting });
  };

  const partials = sightings.filter(({ partial }) => partial);
  const shapes = shapesOf(partials.map(({ incoming }) => incoming.labels));
  const seen = new Set(partials.map(({ incoming }) => incoming.fingerprint));
  const coveredBy = new Map<string, Set<string>>();
  /** This matches the alerts of a Prometheus whose external labels are unknown, when those of another are known. */
  const looselyCoveredBy = new Map<string, string>();
  // The order is fixed, so that the same copy represents an alert at every poll.
  const whole = sightings
    .filter(({ partial }) => !partial)
    .sort((a, b) => (a.incoming.fingerprint < b.incoming.fingerprint ? -1 : 1));
  for (const sighting of whole) {
    const { labels } = sighting.incoming;
    const twins = twinsOf(labels, shapes).filter((twin) => seen.has(twin));
    const unreplicated = without(labels, (name) => name === 'replica');
    // If Prometheus shows the alert without `replica`, then that is an external label.
    const [closest] = twins;
    const external = closest !== undefined && twinsOf(unreplicated, shapes).includes(closest);
    const key = fingerprintOf(without(external ? unreplicated : labels, (name) => SERVER_REPLICA.test(name)));
    add(key, sighting);
    if (closest) coveredBy.set(closest, (coveredBy.get(closest) ?? new Set<string>()).add(key));
    for (const twin of twins.slice(1)) looselyCoveredBy.set(twin, key);
  }
  for (const sighting of partials)
    for (const key of coveredBy.get(sighting.incoming.fingerprint) ?? []) add(key, sighting);
  for (const sighting of partials.filter(({ incoming }) => !coveredBy.has(incoming.fingerprint))) {
    const { fingerprint } = sighting.incoming;
    const key = looselyCoveredBy.get(fingerprint);
    // Two alerts of one source are never the same alert.
    add(key && !merged.get(key)?.sourceIds.includes(sighting.sourceId) ? key : fingerprint, sighting);
  }
  return [...merged.values()];
}
