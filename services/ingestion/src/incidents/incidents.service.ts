import { Injectable } from '@nestjs/common';
import {
  can,
  found,
  type Caller,
  type Incident,
  type IncidentEvent,
  type Input,
  type Output,
} from '@inquest/contracts';
import { Database, iso, toPage } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { Conditions } from '../alerts/label-filters';
import { levelOf } from '../alerts/severity';
import { handlingOf, userNamesOf, withMergedIds, type Handling } from './handling';
import { INCIDENT_COLUMNS, type IncidentRow } from './incident-row';
import { relatedTo } from './related';
import { narrowByAlerts } from './search';
import { recoveriesOf } from './recoveries';

type Progress = Handling & Pick<Incident, 'recovery'>;
type Diagnosis = NonNullable<Incident['diagnosis']>;

const MAX_EVENTS = 200;
const STATUSES = {
  active: ['open', 'acknowledged'],
  open: ['open'],
  acknowledged: ['acknowledged'],
  resolved: ['resolved'],
};
/** A repeat diagnosis is shown as due only when it starts within this time. */
const SOON_MS = 20_000;

function isDue({ diagnosisDueAt, lookAgain, diagnosisCount, diagnosticId, skipped }: IncidentRow): boolean {
  if (diagnosisDueAt && (!lookAgain || Number(diagnosisDueAt) - Date.now() < SOON_MS)) return true;
  return diagnosisCount > 0 && !diagnosticId && !skipped;
}

function toIncident(row: IncidentRow, diagnoses: Diagnosis[], handling: Progress, caller: Caller): Incident {
  const { id, title, summary, status, resolution, severity, service, labels, alertNames, alertCount, firingCount } =
    row;
  const diagnosis = diagnoses.find((each) => each.id === row.diagnosticId) ?? null;
  return {
    id,
    title: (diagnosis && !diagnosis.correctedCause && row.causeTitle) || title,
    summary,
    status,
    resolution,
    severity,
    level: levelOf(row.rank),
    service,
    labels,
    alertNames,
    alertCount,
    firingCount,
    ...handling,
    truncatedAlerts: row.truncatedAlerts,
    startedAt: iso(row.startedAt),
    resolvedAt: iso(row.resolvedAt),
    mergedIntoId: row.mergedIntoId,
    ...(diagnosis && { diagnosticId: diagnosis.id }),
    diagnosis,
    // The recovery check was about the verdict's cause, so it is hidden once a person corrects that cause.
    recovery: diagnosis && !diagnosis.correctedCause ? handling.recovery : null,
    diagnosisRemoved: !!row.diagnosticId && !diagnosis && can(caller, 'diagnostics:read'),
    diagnosisDue: isDue(row),
    skipped: row.skipped,
  };
}

@Injectable()
export class IncidentsService {
  constructor(private readonly db: Database) {}

  @Handles('listIncidents')
  async list(input: Input<'listIncidents'>, { caller }: CallContext): Promise<Output<'listIncidents'>> {
    const where = new Conditions()
      .add(`workspace_id = ? AND status <> 'merged'`, caller.workspaceId)
      .add('id < ?', input.cursor)
      .add('status = ANY (?)', input.status && STATUSES[input.status]);
    await narrowByAlerts(this.db, caller.workspaceId, input, where);
    // Unchecked SQL: its conditions depend on the filters.
    const rows = await this.db.query<IncidentRow>(
      `SELECT ${INCIDENT_COLUMNS} FROM incidents WHERE ${where} ORDER BY id DESC LIMIT ${input.limit + 1}`,
      where.values,
    );
    const diagnoses = await this.diagnoses(
      caller,
      rows.map((row) => row.diagnosticId),
    );
    const handling = await this.progressOf(caller, rows);
    return toPage(rows, input.limit, (row) => toIncident(row, diagnoses, handling(row.id), caller));
  }

  @Handles('getIncident')
  async get({ id }: Input<'getIncident'>, { caller }: CallContext): Promise<Output<'getIncident'>> {
    const { workspaceId } = caller;
    const { incident, incidentEvent } = this.db.prisma;
    const row = found(await incident.findFirst({ where: { workspaceId, id } }), 'incident') as IncidentRow;
    const events = await incidentEvent.findMany({
      where: { workspaceId, incidentId: id },
      orderBy: { id: 'desc' },
      take: MAX_EVENTS,
    });
    const nameOf = await userNamesOf(this.db, events);
    // A flapping incident has more events than are shown, and its diagnoses are among the oldest.
    const started = await incidentEvent.findMany({
      where: { workspaceId, kind: 'diagnosed', incidentId: { in: await withMergedIds(this.db, workspaceId, id) } },
      select: { detail: true },
    });
    const diagnoses = await this.diagnoses(caller, [row.diagnosticId, ...started.map(({ detail }) => detail)]);
    const handling = await this.progressOf(caller, [row]);
    const seesCauses = can(caller, 'diagnostics:read');
    const former = diagnoses.find((each) => each.id === row.formerDiagnosticId)?.id ?? null;
    return {
      related: seesCauses ? await relatedTo(this.db, workspaceId, id) : [],
      staleDiagnosticId: row.diagnosticId ? null : former,
      changedFromId: row.diagnosticId && row.diagnosticId === row.verdict?.diagnosticId ? former : null,
      lookAgainAt: row.lookAgain ? iso(row.diagnosisDueAt) : null,
      ...toIncident(row, diagnoses, handling(id), caller),
      diagnoses,
      events: events.map((event) => ({
        id: event.id,
        kind: event.kind as IncidentEvent['kind'],
        detail: event.detail,
        userName: nameOf(event.userId),
        cause: seesCauses ? event.cause : null,
        createdAt: iso(event.createdAt),
      })),
    };
  }

  async present(row: IncidentRow, caller: Caller): Promise<Incident> {
    const handling = await this.progressOf(caller, [row]);
    return toIncident(row, await this.diagnoses(caller, [row.diagnosticId]), handling(row.id), caller);
  }

  /** How each of these incidents is being handled, and whether its cause is over. */
  private async progressOf({ workspaceId }: Caller, rows: IncidentRow[]): Promise<(id: string) => Progress> {
    const [handling, recoveries] = await Promise.all([
      handlingOf(this.db, workspaceId, rows),
      recoveriesOf(this.db, workspaceId, rows),
    ]);
    return (id) => ({ ...handling(id), recovery: recoveries.get(id) ?? null });
  }

  /** Returns the diagnoses that the caller may see, the newest first. */
  private async diagnoses(caller: Caller, candidates: (string | null)[]): Promise<Diagnosis[]> {
    const ids = candidates.filter((id) => id !== null);
    if (!ids.length || !can(caller, 'diagnostics:read')) return [];
    const rows = await this.db.query<Omit<Diagnosis, 'createdAt'> & { createdAt: Date }>(
      `SELECT id, status, partial, verdict, headline, r.cause AS "correctedCause", created_at AS "createdAt"
       FROM v_diagnostics d LEFT JOIN LATERAL (
         SELECT cause FROM v_corrections WHERE $4 AND workspace_id = $1 AND diagnostic_id = d.id OFFSET 0) r ON true
       WHERE d.workspace_id = $1 AND (shared OR owner_id = $2) AND id = ANY ($3) ORDER BY id DESC`,
      [caller.workspaceId, caller.userId, ids, can(caller, 'knowledge:read')],
    );
    return rows.map((row) => ({ ...row, createdAt: iso(row.createdAt) }));
  }
}
