import { subjectOf } from '@inquest/catalogue';
import type { Alert, IncidentEvent, Labels, SkipReason } from '@inquest/contracts';
import { newId } from '@inquest/db';
import { scopeOf } from '@inquest/grouping';
import { toStorable } from '@inquest/redaction';
import { summaryOf } from '../alerts/incoming-alert';
import { isActive, type IncidentRow } from './incident-row';

/** An incident records at most this many alert names. */
const MAX_NAMES = 100;
/** An alert storm keeps adding new alert names, so each further diagnosis waits three times as long as the last. */
const FIRST_PAUSE_MS = 5000;
const LONGEST_PAUSE_MS = 15 * 60_000;
/** This many relapses are each diagnosed at once. After that the incident counts as flapping. */
const PROMPT_RELAPSES = 3;
/** A flapping incident is diagnosed again once it has lasted this long, and at most once in `FLAPPING_PAUSE_MS`. */
const LASTING_MS = 10 * 60_000;
const FLAPPING_PAUSE_MS = 60 * 60_000;

/** An alert as its incident sees it. Times are in milliseconds, and are never in the future. */
export interface IncidentAlert extends Pick<Alert, 'name' | 'severity' | 'labels' | 'annotations'> {
  id: string;
  rank: number;
  startedAt: number;
  /** Null while it fires. */
  endedAt: number | null;
}

type Headline = Pick<IncidentRow, 'title' | 'summary' | 'severity' | 'rank' | 'service'>;

export interface Note extends Pick<IncidentEvent, 'kind' | 'detail' | 'cause'> {
  incident: IncidentRow;
  userId: string | null;
}

function headlineOf({ name, severity, rank, labels, annotations }: IncidentAlert): Headline {
  const summary = summaryOf(annotations);
  const service = subjectOf(labels).services[0] ?? null;
  return { title: name, summary: summary && toStorable(summary.slice(0, 500)), severity, rank, service };
}

function keepShared(labels: Labels, others: Labels): void {
  for (const name in labels) if (labels[name] !== others[name]) Reflect.deleteProperty(labels, name);
}

const leads = (rank: number, startedAt: number, incident: IncidentRow): boolean =>
  rank > incident.rank || (rank === incident.rank && startedAt < incident.startedAt.getTime());

const pauseAfter = ({ diagnosisCount }: IncidentRow): number =>
  Math.min(FIRST_PAUSE_MS * 3 ** (diagnosisCount - 1), LONGEST_PAUSE_MS);

/**
 * Holds the incidents of one transaction. Every change is made here in memory, and is written when the transaction
 * ends.
 */
export class IncidentTracker {
  readonly incidents = new Map<string, IncidentRow>();
  readonly opened = new Set<IncidentRow>();
  readonly changed = new Set<IncidentRow>();
  /** The incidents that became due for a diagnosis, or due sooner. */
  readonly scheduled = new Set<IncidentRow>();
  readonly notes: Note[] = [];
  /** Who is acting, if it is a person. */
  userId: string | null = null;

  constructor(
    readonly workspaceId: string,
    readonly now: number,
  ) {}

  /** The incident that holds the alerts of this one now. */
  find(id: string | null): IncidentRow | undefined {
    const incident = id ? this.incidents.get(id) : undefined;
    return incident?.mergedIntoId ? this.find(incident.mergedIntoId) : incident;
  }

  /** Does the same as `find`, for an incident that this transaction has already loaded or opened. */
  get(id: string | null): IncidentRow {
    const incident = this.find(id);
    if (!incident) throw new Error(`Incident ${id} was not loaded.`);
    return incident;
  }

  update(incident: IncidentRow, fields: Partial<IncidentRow>): void {
    this.changed.add(Object.assign(incident, fields));
  }

  note(incident: IncidentRow, kind: Note['kind'], detail: string | null = null, cause: string | null = null): void {
    this.changed.add(incident);
    this.notes.push({ incident, kind, detail, cause, userId: this.userId });
  }

  /** Opens an empty incident, with the title and labels of the alert that will be its first. */
  open(first: IncidentAlert, quiet: boolean): IncidentRow {
    const incident: IncidentRow = {
      id: newId(),
      workspaceId: this.workspaceId,
      ...this.emptied(first),
      status: 'open',
      resolution: null,
      truncatedAlerts: 0,
      keyCount: 0,
      lastEndedAt: null,
      resolvedAt: null,
      mergedIntoId: null,
      assigneeId: null,
      handled: false,
      quiet,
      diagnosticId: null,
      diagnosisDueAt: null,
      diagnosedAt: null,
      ...this.undiagnosed(),
      skipped: null,
      relapsedAt: null,
      earlier: null,
      relapses: 0,
      retries: 0,
      lookAgain: false,
      outdatedAt: null,
      verdict: null,
      causeKey: null,
      causeTitle: null,
      formerDiagnosticId: null,
    };
    this.incidents.set(incident.id, incident);
    this.opened.add(incident);
    this.note(incident, 'opened');
    if (quiet) this.skip(incident, 'already_firing');
    return incident;
  }

  /** The fields of an incident before its first alert is counted. */
  emptied(
    first: IncidentAlert,
  ): Headline &
    Pick<
      IncidentRow,
      'labels' | 'scope' | 'alertNames' | 'alertCount' | 'firingCount' | 'startedAt' | 'lastStartedAt'
    > {
    const start = new Date(first.startedAt);
    const counts = { alertNames: [], alertCount: 0, firingCount: 0 };
    return {
      ...headlineOf(first),
      ...counts,
      labels: { ...first.labels },
      scope: {},
      startedAt: start,
      lastStartedAt: start,
    };
  }

  /** The fields of an incident that was never diagnosed, so that the rules treat every alert as new. */
  undiagnosed(): Pick<IncidentRow, 'diagnosisCount' | 'diagnosedNames' | 'diagnosedRank'> {
    return { diagnosisCount: 0, diagnosedNames: [], diagnosedRank: -1 };
  }

  /** Clears the incident's verdict, because it is about another episode or other alerts. */
  clearVerdict(incident: IncidentRow): void {
    this.update(incident, {
      formerDiagnosticId: incident.verdict?.diagnosticId ?? incident.diagnosticId ?? incident.formerDiagnosticId,
      outdatedAt: new Date(this.now),
      diagnosticId: null,
      verdict: null,
      causeKey: null,
      causeTitle: null,
      retries: 0,
      lookAgain: false,
    });
  }

  /** Reopens it for a new episode, which needs a verdict of its own. */
  relapse(incident: IncidentRow, first: IncidentAlert): IncidentRow {
    const { diagnosticId, causeTitle, resolution, resolvedAt, relapsedAt, lastStartedAt } = incident;
    this.reopen(incident);
    this.clearVerdict(incident);
    const earlier = {
      diagnosticId,
      causeTitle,
      verdictId: incident.formerDiagnosticId,
      resolution: resolution ?? 'recovered',
      resolvedAt: Number(resolvedAt),
      relapsedAt: relapsedAt && Number(relapsedAt),
      endedAt: Math.min(first.startedAt, Math.max(Number(resolvedAt), Number(lastStartedAt) + 1)),
      reopenedAt: this.now,
    };
    this.update(incident, { earlier, relapsedAt: new Date(first.startedAt), relapses: incident.relapses + 1 });
    if (incident.relapses <= PROMPT_RELAPSES || !incident.diagnosisCount) {
      this.update(incident, this.undiagnosed());
    } else {
      this.skip(incident, 'flapping');
      this.lookAgain(incident, Math.max(this.now + LASTING_MS, Number(incident.diagnosedAt) + FLAPPING_PAUSE_MS));
    }
    return incident;
  }

  /** Schedules another diagnosis without a new alert. It runs only if the incident is still open by then. */
  lookAgain(incident: IncidentRow, dueAt: number): void {
    // A diagnosis that is already due by then is enough.
    if (incident.diagnosisDueAt && +incident.diagnosisDueAt <= dueAt && !incident.lookAgain) {
      this.update(incident, { diagnosedNames: [] });
      return;
    }
    this.update(incident, { lookAgain: true });
    this.schedule(incident, dueAt);
  }

  add(incident: IncidentRow, alert: IncidentAlert): void {
    this.changed.add(incident);
    incident.alertCount++;
    if (alert.endedAt === null) incident.firingCount++;
    keepShared(incident.labels, alert.labels);
    incident.scope = Object.assign(scopeOf(alert.labels), incident.scope);
    this.lead(incident, alert);
    if (alert.startedAt < incident.startedAt.getTime()) incident.startedAt = new Date(alert.startedAt);
    if (alert.startedAt > incident.lastStartedAt.getTime()) incident.lastStartedAt = new Date(alert.startedAt);
    if (incident.alertNames.length < MAX_NAMES && !incident.alertNames.includes(alert.name))
      incident.alertNames.push(alert.name);
  }

  /** Lets the alert give the incident its title and severity, if it is the most severe and then the earliest. */
  lead(incident: IncidentRow, alert: IncidentAlert): void {
    if (leads(alert.rank, alert.startedAt, incident)) this.retitle(incident, headlineOf(alert));
  }

  /** Gives the incident its leading alert's newer summary. */
  reword(incident: IncidentRow, alert: IncidentAlert): void {
    const { title, rank, summary } = headlineOf(alert);
    const first = incident.firingCount === 1 || alert.startedAt <= incident.startedAt.getTime();
    if (first && title === incident.title && rank === incident.rank && summary !== incident.summary)
      this.update(incident, { summary });
  }

  /** Asks the rules to evaluate the incident now, without a new alert. A quiet incident stays quiet. */
  scheduleNow(incident: IncidentRow): void {
    this.schedule(incident, this.now);
  }

  /** Asks the rules to evaluate the incident, if this alert is new or more severe since its last diagnosis. */
  consider(incident: IncidentRow, { name, rank }: Pick<IncidentAlert, 'name' | 'rank'>): void {
    incident.quiet = false;
    const worse = rank > incident.diagnosedRank;
    if (!worse && (incident.diagnosedNames.includes(name) || !incident.alertNames.includes(name))) return;
    const pause = worse ? 0 : pauseAfter(incident);
    // A skipped incident is not evaluated again for each batch of an alert storm, unless its severity has just risen.
    const wait =
      incident.skipped && incident.skipped !== 'already_firing' && !this.wasRaised(incident) ? FIRST_PAUSE_MS : 0;
    this.schedule(incident, Math.max(this.now + wait, Number(incident.diagnosedAt) + pause));
  }

  skip(incident: IncidentRow, reason: SkipReason): void {
    if (incident.skipped === reason) return;
    incident.skipped = reason;
    this.note(incident, 'skipped', reason);
  }

  /** Makes it active, as open or as acknowledged. */
  reopen(incident: IncidentRow, status: 'open' | 'acknowledged' = 'open'): void {
    if (incident.status === status) return;
    const opening = incident.status === 'acknowledged' ? 'unacknowledged' : 'reopened';
    this.update(incident, { status, resolution: null, resolvedAt: null });
    this.note(incident, status === 'open' ? opening : 'acknowledged');
  }

  resolve(incident: IncidentRow, resolution: NonNullable<IncidentRow['resolution']>, at = this.now): void {
    if (!isActive(incident)) return;
    this.update(incident, { status: 'resolved', resolution, resolvedAt: new Date(at) });
    if (incident.lookAgain) this.update(incident, { lookAgain: false, diagnosisDueAt: null });
    this.note(incident, 'resolved', resolution);
  }

  /**
   * Moves everything in `other` into `incident`. `cause` is given when they are merged because they share that cause.
   */
  merge(incident: IncidentRow, other: IncidentRow, cause: string | null = null): void {
    const { title, summary, severity, rank, service } = other;
    if (leads(rank, +other.startedAt, incident)) this.retitle(incident, { title, summary, severity, rank, service });
    keepShared(incident.labels, other.labels);
    const union = (a: string[], b: string[]): string[] => [...new Set([...a, ...b])].slice(0, MAX_NAMES);
    const dues = [incident.diagnosisDueAt, other.diagnosisDueAt].filter((due) => due !== null);
    const later = (a: Date | null, b: Date | null): Date | null => (Number(a) >= Number(b) ? a : b);
    const wasDiagnosed = other.diagnosisCount > 0;
    this.update(incident, {
      ...(!incident.diagnosticId && {
        verdict: other.verdict,
        causeKey: other.causeKey,
        formerDiagnosticId: other.formerDiagnosticId,
      }),
      ...(!isActive(incident) && { resolvedAt: later(incident.resolvedAt, other.resolvedAt) }),
      lastEndedAt: later(incident.lastEndedAt, other.lastEndedAt),
      lookAgain: incident.lookAgain || other.lookAgain,
      scope: { ...other.scope, ...incident.scope },
      alertNames: union(incident.alertNames, other.alertNames),
      alertCount: incident.alertCount + other.alertCount,
      firingCount: incident.firingCount + other.firingCount,
      keyCount: incident.keyCount + other.keyCount,
      truncatedAlerts: Math.max(incident.truncatedAlerts, other.truncatedAlerts),
      startedAt: new Date(Math.min(+incident.startedAt, +other.startedAt)),
      lastStartedAt: new Date(Math.max(+incident.lastStartedAt, +other.lastStartedAt)),
      assigneeId: incident.assigneeId ?? other.assigneeId,
      quiet: incident.quiet && other.quiet,
      diagnosticId: incident.diagnosticId ?? other.diagnosticId,
      diagnosisDueAt: dues.sort((a, b) => +a - +b)[0] ?? null,
      diagnosedAt: incident.diagnosedAt ?? other.diagnosedAt,
      diagnosisCount: Math.max(incident.diagnosisCount, other.diagnosisCount),
      diagnosedNames: union(incident.diagnosedNames, other.diagnosedNames),
      diagnosedRank: Math.max(incident.diagnosedRank, other.diagnosedRank),
      skipped: incident.diagnosisCount || other.diagnosisCount ? null : incident.skipped,
    });
    if (this.scheduled.delete(other)) this.scheduled.add(incident);
    if (isActive(other) && !isActive(incident)) this.reopen(incident);
    // No diagnosis has seen the two together.
    if (wasDiagnosed && isActive(incident)) this.lookAgain(incident, this.now + pauseAfter(incident));
    this.update(other, {
      status: 'merged',
      mergedIntoId: incident.id,
      alertCount: 0,
      firingCount: 0,
      diagnosisDueAt: null,
    });
    this.note(other, 'merged', incident.id, cause);
    if (!this.opened.has(other)) this.note(incident, 'absorbed', other.id, cause);
  }

  schedule(incident: IncidentRow, dueAt: number): void {
    if (incident.diagnosisDueAt && +incident.diagnosisDueAt <= dueAt) return;
    this.update(incident, { diagnosisDueAt: new Date(dueAt) });
    this.scheduled.add(incident);
  }

  private wasRaised(incident: IncidentRow): boolean {
    return this.notes.at(-1)?.incident === incident && this.notes.at(-1)?.kind === 'severity';
  }

  private retitle(incident: IncidentRow, headline: Headline): void {
    if (headline.rank > incident.rank && !this.opened.has(incident)) this.note(incident, 'severity', headline.severity);
    this.update(incident, headline);
  }
}
