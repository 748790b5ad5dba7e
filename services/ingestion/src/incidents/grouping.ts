import { toStorable } from '@inquest/redaction';
import { FLAP_MS } from '../episodes/episodes';
import type { CallGraph } from './call-graph';
import { entitiesOf, scopeOf } from './entities';
import type { IncidentBook, Member } from './incident-book';
import { isActive, type IncidentRow } from './incident-row';

/** Rules wait from one to fifteen minutes before they fire, so one fault's alerts begin about this far apart. */
export const TOGETHER_MS = 15 * 60_000;
/** Without an end, steady noise would chain a whole day into one incident. */
const GATHERING_MS = 2 * 3_600_000;
/** One alert on this many services at once is one outage, though nothing else joins them. */
const WIDESPREAD = 8;
/** An incident this wide is found by its names and services. Writing down every host would halve a storm's rate. */
const MAX_KEYS = 1000;

export interface StoredKey {
  key: string;
  namespace: string;
  incidentId: string;
}

/** How an alert finds related ones. */
export interface Ties {
  /** It is found by these, and looks for them. */
  own: string[];
  /** It only looks for these. */
  sought: string[];
  namespace: string;
  /** Counts the incidents in which this alert's name fires for a service. */
  tally?: string;
}

const keyOf = (text: string): string => (text.length > 300 ? toStorable(text.slice(0, 300)) : text);

export function tiesOf(alert: Member, group: string | undefined, groupBy: string[], graph: CallGraph): Ties {
  const { services, others, namespace } = entitiesOf(alert.labels);
  const own = [...services.map((service) => `service:${service}`), ...others];
  for (const name of groupBy) if (alert.labels[name]) own.push(`label:${name}=${alert.labels[name]}`);
  // The sender's group counts only when the alert says nothing else of what it is about.
  if (group && !own.length) own.push(`group:${group}`);
  if (!services.length) return { own: [`name:${alert.name}`, ...own].map(keyOf), sought: [], namespace };
  const joined = services.flatMap((service) => graph.joinedTo(service)).map((service) => `service:${service}`);
  const sought = [`widespread:${alert.name}`, ...joined].map(keyOf);
  return { own: own.map(keyOf), sought, namespace, tally: keyOf(`tally:${alert.name}`) };
}

/** Puts alerts into the incidents of a book. */
export class Grouping {
  readonly newKeys: StoredKey[] = [];
  private readonly keys = new Map<string, StoredKey[]>();

  constructor(
    private readonly book: IncidentBook,
    known: StoredKey[],
  ) {
    for (const stored of known) this.index(stored);
  }

  /** `previousId` is the incident of the alert's last episode. */
  place(alert: Member, ties: Ties, previousId: string | null, quiet: boolean): IncidentRow {
    const { book } = this;
    const previous = book.find(previousId);
    const flapping = previous && (isActive(previous) || this.closedLately(previous, alert)) ? previous : undefined;
    const related = flapping ? [flapping] : this.relatedTo(alert, ties);
    const incident = related.length > 1 ? this.unite(related) : (related[0] ?? book.open(alert, quiet));
    if (!isActive(incident)) book.reopen(incident);
    book.add(incident, alert);
    if (!quiet) book.consider(incident, alert);
    this.tie(incident, ties);
    if (ties.tally) this.tally(ties.tally, alert, incident);
    return incident;
  }

  tie(incident: IncidentRow, ties: Ties): void {
    for (const key of ties.own) this.remember(key, key.startsWith('service:') ? ties.namespace : '', incident);
  }

  private closedLately(incident: IncidentRow, { startedAt }: Member): boolean {
    return startedAt - Number(incident.resolvedAt) < FLAP_MS;
  }

  private accepts(incident: IncidentRow, alert: Member): boolean {
    const { startedAt } = alert;
    const [first, last] = [incident.startedAt.getTime(), incident.lastStartedAt.getTime()];
    if (startedAt < first - TOGETHER_MS || startedAt > Math.min(last + TOGETHER_MS, first + GATHERING_MS)) return false;
    if (scopeOf(alert.labels).some(([name, value]) => (incident.scope[name] ?? value) !== value)) return false;
    // A replaced pod is a new identity, but the same flap.
    return isActive(incident) || (incident.alertNames.includes(alert.name) && this.closedLately(incident, alert));
  }

  /** Adds to `holders` the incidents that have this key and would take this alert. */
  private holders(key: string, alert: Member, namespace = '', holders: IncidentRow[] = []): IncidentRow[] {
    for (const stored of this.keys.get(key) ?? []) {
      const incident = this.book.find(stored.incidentId)!;
      const elsewhere = namespace && stored.namespace && namespace !== stored.namespace;
      if (!elsewhere && !holders.includes(incident) && this.accepts(incident, alert)) holders.push(incident);
    }
    return holders;
  }

  private relatedTo(alert: Member, { own, sought, namespace }: Ties): IncidentRow[] {
    const related: IncidentRow[] = [];
    for (const key of own) this.holders(key, alert, namespace, related);
    for (const key of sought) this.holders(key, alert, '', related);
    return related;
  }

  /** An alert that relates to several incidents shows them to be one. What a person has handled is left as it is. */
  private unite(incidents: IncidentRow[]): IncidentRow {
    const [first, ...others] = incidents.sort(
      (a, b) => +isActive(b) - +isActive(a) || +b.handled - +a.handled || (a.id < b.id ? -1 : 1),
    );
    const agrees = ({ scope }: IncidentRow): boolean =>
      Object.entries(scope).every(([name, value]) => (first!.scope[name] ?? value) === value);
    for (const other of others) if (!other.handled && isActive(other) && agrees(other)) this.book.merge(first!, other);
    return first!;
  }

  private tally(key: string, alert: Member, incident: IncidentRow): void {
    if (!this.remember(key, '', incident)) return;
    const incidents = this.holders(key, alert).filter(isActive);
    if (incidents.length >= WIDESPREAD) this.remember(keyOf(`widespread:${alert.name}`), '', this.unite(incidents));
  }

  /** Returns whether the key is new to the incident. */
  private remember(key: string, namespace: string, incident: IncidentRow): boolean {
    const essential = incident.keyCount < MAX_KEYS || /^(?:name|tally|widespread|service|label):/.test(key);
    const isIt = (each: StoredKey): boolean =>
      each.namespace === namespace && this.book.find(each.incidentId) === incident;
    if (!essential || this.keys.get(key)?.some(isIt)) return false;
    const stored = { key, namespace, incidentId: incident.id };
    incident.keyCount++;
    this.newKeys.push(stored);
    this.index(stored);
    return true;
  }

  private index(stored: StoredKey): void {
    if (!this.keys.get(stored.key)?.push(stored)) this.keys.set(stored.key, [stored]);
  }
}
