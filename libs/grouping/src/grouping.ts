import { followsNodeLoss } from '@inquest/catalogue';
import type { Labels } from '@inquest/contracts';
import { scopeOf, scopesAgree } from './scope';
import { groupingKey, ignoresTime, LOST_NODE, STRANDED, widespread, type GroupingKey, type GroupingKeys } from './keys';

/** Rules wait from one to fifteen minutes before they fire, so one fault's alerts begin about this far apart. */
export const TOGETHER_MS = 15 * 60_000;
/** An alert that returns within this time reopens the incident that it left. */
export const FLAP_MS = 30 * 60_000;
/**
 * An incident accepts new alerts only for this long. Otherwise steady noise would chain a whole day into one incident.
 */
const MAX_JOINING_MS = 2 * 3_600_000;
/**
 * When one rule fires in this many incidents at once, they are merged as one outage, even if nothing else relates them.
 * Teams share their rules, so those incidents must be in one namespace, or else in this many namespaces.
 */
const WIDESPREAD = 8;
/**
 * Past this many keys, an incident stores only the kinds in `ALWAYS_KEPT`. Storing a key for every host would halve the
 * speed of intake in an alert storm.
 */
const MAX_KEYS = 1000;
const ALWAYS_KEPT = /^(?:name|tally|widespread|service|label|lost|runs):|^stranded:\*$/;

export interface StoredKey extends GroupingKey {
  incidentId: string;
}

export interface Arrival {
  name: string;
  labels: Labels;
  startedAt: number;
}

/** The fields of an incident that grouping reads. */
export interface GroupedIncident {
  id: string;
  status: string;
  scope: Labels;
  handled: boolean;
  keyCount: number;
  startedAt: Date;
  lastStartedAt: Date;
  resolvedAt: Date | null;
  /** The start of its latest episode, if that is not its first. */
  relapsedAt: Date | null;
}

/** Holds the incidents that grouping opens, extends and merges. */
export interface IncidentRegistry<Incident extends GroupedIncident, Alert extends Arrival> {
  /** The incident that holds the alerts of this one now. */
  find(id: string | null): Incident | undefined;
  open(first: Alert, quiet: boolean): Incident;
  /** Starts a new episode of an incident that was over, and returns the incident that has it. */
  relapse(incident: Incident, first: Alert): Incident;
  add(incident: Incident, alert: Alert): void;
  merge(incident: Incident, other: Incident): void;
}

export const isActive = ({ status }: Pick<GroupedIncident, 'status'>): boolean =>
  status === 'open' || status === 'acknowledged';

const closedRecently = (incident: GroupedIncident, { startedAt }: Arrival): boolean =>
  startedAt - Number(incident.resolvedAt) < FLAP_MS;

function beganTogether(incident: GroupedIncident, { startedAt }: Arrival): boolean {
  const first = Number(incident.relapsedAt ?? incident.startedAt);
  const last = Number(incident.lastStartedAt);
  return startedAt >= first - TOGETHER_MS && startedAt <= Math.min(last + TOGETHER_MS, first + MAX_JOINING_MS);
}

/** Decides which incident each alert belongs to. */
export class Grouping<Incident extends GroupedIncident, Alert extends Arrival> {
  readonly newKeys: StoredKey[] = [];
  private readonly keys = new Map<string, StoredKey[]>();

  constructor(
    private readonly incidents: IncidentRegistry<Incident, Alert>,
    known: StoredKey[] = [],
  ) {
    for (const stored of known) this.index(stored);
  }

  /** `previousId` is the incident that the alert was in when it last fired. */
  place(alert: Alert, groupingKeys: GroupingKeys, previousId: string | null, quiet = false): Incident {
    const incident =
      this.incidentFor(alert, groupingKeys, this.incidents.find(previousId)) ?? this.incidents.open(alert, quiet);
    this.incidents.add(incident, alert);
    this.addKeys(incident, groupingKeys);
    return this.remember(groupingKeys.tally, incident)
      ? this.mergeIfWidespread(incident, alert, groupingKeys)
      : incident;
  }

  addKeys(incident: Incident, { own }: GroupingKeys): void {
    for (const each of own) this.remember(each, incident);
  }

  private incidentFor(alert: Alert, groupingKeys: GroupingKeys, previous: Incident | undefined): Incident | undefined {
    if (previous && isActive(previous)) return previous;
    const [related, ...others] = this.openWith(groupingKeys.wanted, alert);
    if (related) return others.length ? this.mergeAll(related, others) : related;
    const over = [previous, ...this.incidentsWithKey(groupingKeys.same, scopeOf(alert.labels)).toReversed()].find(
      (incident) => incident && !isActive(incident) && closedRecently(incident, alert),
    );
    return over && this.incidents.relapse(over, alert);
  }

  /** The incidents in this cluster and environment that have the key. */
  private incidentsWithKey({ key, namespace }: GroupingKey, scope: Labels): Incident[] {
    const found: Incident[] = [];
    for (const stored of this.keys.get(key) ?? []) {
      if (namespace && stored.namespace && namespace !== stored.namespace) continue;
      const incident = this.incidents.find(stored.incidentId);
      if (incident && scopesAgree(scope, incident.scope)) found.push(incident);
    }
    return found;
  }

  private openWith(groupingKeys: GroupingKey[], alert: Alert): Incident[] {
    const scope = scopeOf(alert.labels);
    const found = new Set<Incident>();
    for (const each of groupingKeys)
      for (const incident of this.incidentsWithKey(each, scope))
        if (isActive(incident) && (ignoresTime(each) || beganTogether(incident, alert))) found.add(incident);
    return [...found];
  }

  /**
   * An alert that relates to several incidents shows that they are one outage, so they are merged. An incident that a
   * person has handled is never merged into another. Nor is one with an earlier episode, which may have had a different
   * cause.
   */
  private mergeAll(one: Incident, others: Incident[]): Incident {
    const hasHistory = ({ relapsedAt }: Incident): boolean => relapsedAt !== null;
    const [survivor = one, ...rest] = [one, ...others].sort(
      (a, b) => +b.handled - +a.handled || +hasHistory(b) - +hasHistory(a) || (a.id < b.id ? -1 : 1),
    );
    for (const other of rest)
      if (!other.handled && !hasHistory(other) && scopesAgree(other.scope, survivor.scope))
        this.incidents.merge(survivor, other);
    return survivor;
  }

  private mergeIfWidespread(incident: Incident, alert: Alert, { tally }: GroupingKeys): Incident {
    const everywhere = this.openWith([groupingKey(tally.key)], alert);
    if (everywhere.length < WIDESPREAD) return incident;
    const open = new Set<Incident | undefined>(everywhere);
    const tallies = this.keys.get(tally.key)?.filter(({ incidentId }) => open.has(this.incidents.find(incidentId)));
    const namespace = new Set(tallies?.map((one) => one.namespace)).size >= WIDESPREAD ? '' : tally.namespace;
    const firing = this.openWith([groupingKey(tally.key, namespace)], alert);
    if (firing.length < WIDESPREAD) return incident;
    const isStranded = followsNodeLoss(alert.name);
    const all = new Set([...firing, ...(isStranded ? this.openWith([LOST_NODE], alert) : [])]);
    all.delete(incident);
    const survivor = this.mergeAll(incident, [...all]);
    this.remember(widespread(alert.name, namespace), survivor);
    if (isStranded) this.remember(STRANDED, survivor);
    return this.incidents.find(incident.id) ?? incident;
  }

  /** Adds the key to the incident, and returns whether it is new there. */
  private remember({ key, namespace }: GroupingKey, incident: Incident): boolean {
    if (incident.keyCount >= MAX_KEYS && !ALWAYS_KEPT.test(key)) return false;
    const isIt = (each: StoredKey): boolean =>
      each.namespace === namespace && this.incidents.find(each.incidentId) === incident;
    if (this.keys.get(key)?.some(isIt)) return false;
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
