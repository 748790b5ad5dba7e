import { followsNodeLoss } from '@inquest/catalogue';
import type { Labels } from '@inquest/contracts';
import { scopeOf, scopesAgree } from './scope';
import { isTimeless, LOST_NODE, STRANDED, widespread, type Tie, type Ties } from './ties';

/** Rules wait from one to fifteen minutes before they fire, so one fault's alerts begin about this far apart. */
export const TOGETHER_MS = 15 * 60_000;
/** An alert that returns within this time reopens the incident that it left. */
export const FLAP_MS = 30 * 60_000;
/** Without an end, steady noise would chain a whole day into one incident. */
const GATHERING_MS = 2 * 3_600_000;
/** One alert in this many incidents at once is one outage, though nothing else joins them. */
const WIDESPREAD = 8;
/** An incident this wide is found by its names and services. Writing down every host would halve a storm's rate. */
const MAX_KEYS = 1000;
const ALWAYS_KEPT = /^(?:name|tally|widespread|service|label|lost|runs):|^stranded:\*$/;

export interface StoredKey extends Tie {
  incidentId: string;
}

export interface Arrival {
  name: string;
  labels: Labels;
  startedAt: number;
}

/** What grouping reads of an incident. */
export interface Group {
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

/** Keeps the incidents that grouping decides about. */
export interface Book<Incident extends Group, Alert extends Arrival> {
  /** The incident that holds the alerts of this one now. */
  find(id: string | null): Incident | undefined;
  open(first: Alert, quiet: boolean): Incident;
  /** Starts a new episode of an incident that was over, and returns the incident that has it. */
  relapse(incident: Incident, first: Alert): Incident;
  add(incident: Incident, alert: Alert): void;
  merge(incident: Incident, other: Incident): void;
}

export const isActive = ({ status }: Pick<Group, 'status'>): boolean => status === 'open' || status === 'acknowledged';

const closedLately = (incident: Group, { startedAt }: Arrival): boolean =>
  startedAt - Number(incident.resolvedAt) < FLAP_MS;

function beganTogether(incident: Group, { startedAt }: Arrival): boolean {
  const first = Number(incident.relapsedAt ?? incident.startedAt);
  const last = Number(incident.lastStartedAt);
  return startedAt >= first - TOGETHER_MS && startedAt <= Math.min(last + TOGETHER_MS, first + GATHERING_MS);
}

/** Puts alerts into the incidents of a book. */
export class Grouping<Incident extends Group, Alert extends Arrival> {
  readonly newKeys: StoredKey[] = [];
  private readonly keys = new Map<string, StoredKey[]>();

  constructor(
    private readonly book: Book<Incident, Alert>,
    known: StoredKey[] = [],
  ) {
    for (const stored of known) this.index(stored);
  }

  /** `previousId` is the incident that the alert was in when it last fired. */
  place(alert: Alert, ties: Ties, previousId: string | null, quiet = false): Incident {
    const incident = this.incidentFor(alert, ties, this.book.find(previousId)) ?? this.book.open(alert, quiet);
    this.book.add(incident, alert);
    this.tie(incident, ties);
    return this.remember(ties.tally, incident) ? this.uniteIfWidespread(incident, alert, ties) : incident;
  }

  tie(incident: Incident, { own }: Ties): void {
    for (const each of own) this.remember(each, incident);
  }

  private incidentFor(alert: Alert, ties: Ties, previous: Incident | undefined): Incident | undefined {
    if (previous && isActive(previous)) return previous;
    const [related, ...others] = this.openWith(ties.sought, alert);
    if (related) return this.unite(related, others);
    const over = [previous, ...this.holders(ties.same, alert).toReversed()].find(
      (incident) => incident && !isActive(incident) && closedLately(incident, alert),
    );
    return over && this.book.relapse(over, alert);
  }

  /** The incidents in the alert's cluster and environment that have this tie. */
  private holders({ key, namespace }: Tie, alert: Alert): Incident[] {
    const stored = this.keys.get(key);
    if (!stored) return [];
    const scope = scopeOf(alert.labels);
    return stored
      .filter((each) => !namespace || !each.namespace || namespace === each.namespace)
      .flatMap(({ incidentId }) => this.book.find(incidentId) ?? [])
      .filter((incident) => scopesAgree(scope, incident.scope));
  }

  private openWith(ties: Tie[], alert: Alert): Incident[] {
    const found = new Set<Incident>();
    for (const each of ties)
      for (const incident of this.holders(each, alert))
        if (isActive(incident) && (isTimeless(each) || beganTogether(incident, alert))) found.add(incident);
    return [...found];
  }

  /**
   * An alert that relates to several incidents shows them to be one. What a person has handled is not merged away,
   * and neither is an incident that holds an earlier episode, which may have had another cause.
   */
  private unite(one: Incident, others: Incident[]): Incident {
    const hasHistory = ({ relapsedAt }: Incident): boolean => relapsedAt !== null;
    const [heir = one, ...rest] = [one, ...others].sort(
      (a, b) => +b.handled - +a.handled || +hasHistory(b) - +hasHistory(a) || (a.id < b.id ? -1 : 1),
    );
    for (const other of rest)
      if (!other.handled && !hasHistory(other) && scopesAgree(other.scope, heir.scope)) this.book.merge(heir, other);
    return heir;
  }

  private uniteIfWidespread(incident: Incident, alert: Alert, { tally }: Ties): Incident {
    const firing = this.openWith([tally], alert);
    if (firing.length < WIDESPREAD) return incident;
    const isStranded = followsNodeLoss(alert.name);
    const all = new Set([...firing, ...(isStranded ? this.openWith([LOST_NODE], alert) : [])]);
    all.delete(incident);
    const heir = this.unite(incident, [...all]);
    this.remember(widespread(alert.name), heir);
    if (isStranded) this.remember(STRANDED, heir);
    return this.book.find(incident.id) ?? incident;
  }

  /** Returns whether the tie is new to the incident. */
  private remember({ key, namespace }: Tie, incident: Incident): boolean {
    if (incident.keyCount >= MAX_KEYS && !ALWAYS_KEPT.test(key)) return false;
    const isIt = (each: StoredKey): boolean =>
      each.namespace === namespace && this.book.find(each.incidentId) === incident;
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
