import { Injectable } from '@nestjs/common';
import { found, type Input, type Output, type Payload, type Request } from '@inquest/contracts';
import { Database, newId } from '@inquest/db';
import { GivesUp, Outbox, Works, type GiveUpContext, type JobContext } from '@inquest/jobs';
import { Handles, Rpc, workspaceCaller, type CallContext } from '@inquest/rpc';
import { toAlert } from '../alerts/alert-rows';
import { CRITICAL } from '../alerts/severity';
import type { IncidentRow } from '../incidents/incident-row';
import { IncidentStore, loadIncidents, loadOne, type IncidentWork } from '../incidents/incident-store';
import { admit } from './admission';
import { justAskedFor } from './double-clicks';
import { candidatesOf, sampleAlerts } from './samples';

type Start = Request<'startIncidentDiagnostic'>;

const PER_COMMIT = 50;

/** Automatic diagnoses that count against the cap. */
export async function startedThisHour({ tx, workspaceId }: IncidentWork): Promise<number> {
  const [row] = await tx.query<{ count: number }>(
    `SELECT count(*)::int FROM diagnosis_requests WHERE workspace_id = $1 AND automatic AND created_at > now() - interval '1 hour'`,
    [workspaceId],
  );
  return row?.count ?? 0;
}

/** Decides which incidents are diagnosed, and starts each diagnosis exactly once. */
@Injectable()
export class DiagnosesService {
  constructor(
    private readonly db: Database,
    private readonly incidents: IncidentStore,
    private readonly outbox: Outbox,
    private readonly rpc: Rpc,
  ) {}

  @Works('admitIncidents')
  async admitDue(_payload: unknown, { workspaceId }: JobContext): Promise<void> {
    await this.incidents.change(workspaceId, async (work) => {
      const { tx, tracker } = work;
      const due = await loadIncidents(work, `diagnosis_due_at <= $2 ORDER BY rank DESC, id LIMIT ${PER_COMMIT}`, [
        new Date(tracker.now),
      ]);
      let started = due.length && (await startedThisHour(work));
      for (const incident of due) {
        const admission = admit(incident, await candidatesOf(work, incident), work.settings, started);
        tracker.update(incident, { diagnosisDueAt: null });
        if (admission.outcome === 'skip') tracker.skip(incident, admission.reason);
        if (admission.outcome === 'unchanged' && incident.skipped === 'hourly_cap') incident.skipped = null;
        if (admission.outcome !== 'diagnose') continue;
        const { lead, agentId } = admission;
        await this.request(work, incident, agentId, lead.rank === CRITICAL ? 'critical' : 'normal', lead.id);
        started++;
      }
      // The rest wait their turn behind other workspaces' jobs.
      if (due.length === PER_COMMIT) await this.outbox.add(tx, 'admitIncidents', workspaceId, {});
      else if (!tracker.changed.size) await this.waitForNext(work);
    });
  }

  @Handles('diagnoseIncident')
  async diagnoseNow(
    { id, agentId }: Input<'diagnoseIncident'>,
    { caller }: CallContext,
  ): Promise<Output<'diagnoseIncident'>> {
    const { workspaceId } = caller;
    if (agentId) found(await this.db.prisma.agentView.findFirst({ where: { workspaceId, id: agentId } }), 'agent');
    const start = await this.incidents.change(workspaceId, async (work) => {
      const incident = await loadOne(work, id);
      const asked = await justAskedFor(work, incident, agentId ?? null);
      if (asked) return asked;
      work.tracker.update(incident, { diagnosisDueAt: null });
      return this.request(work, incident, agentId ?? null, 'manual');
    });
    return 'id' in start ? start : this.start(workspaceId, start);
  }

  @Works('startIncidentDiagnosis')
  async startRequested({ requestId }: Payload<'startIncidentDiagnosis'>, { workspaceId }: JobContext): Promise<void> {
    const request = await this.db.prisma.diagnosisRequest.findFirst({ where: { workspaceId, id: requestId } });
    if (request?.input) await this.start(workspaceId, request.input as Start);
  }

  @GivesUp('startIncidentDiagnosis')
  async recordFailure({ requestId }: Payload<'startIncidentDiagnosis'>, { workspaceId }: GiveUpContext): Promise<void> {
    await this.incidents.change(workspaceId, async (work) => {
      const where = 'id = (SELECT incident_id FROM diagnosis_requests WHERE id = $2)';
      for (const incident of await loadIncidents(work, where, [requestId])) work.tracker.skip(incident, 'failed');
    });
  }

  /** A replica whose clock is behind may get the job a moment before it sees the incident as due. */
  private async waitForNext({ tx, workspaceId, tracker }: IncidentWork): Promise<void> {
    const soon = await tx.query('SELECT 1 FROM incidents WHERE workspace_id = $1 AND diagnosis_due_at < $2 LIMIT 1', [
      workspaceId,
      new Date(tracker.now + 3000),
    ]);
    if (soon.length) await this.outbox.add(tx, 'admitIncidents', workspaceId, {}, 1000);
  }

  private async request(
    work: IncidentWork,
    incident: IncidentRow,
    agentId: string | null,
    priority: Start['priority'],
    leadId?: string,
  ): Promise<Start> {
    const { tx, workspaceId, tracker } = work;
    const [first, ...related] = await sampleAlerts(work, incident, leadId);
    const lead = found(first, 'alert');
    const startedAt = Math.min(Number(lead.startsAt ?? incident.startedAt), tracker.now);
    // If the rule's agent has been deleted, the default agent is used.
    const agents = await tx.query('SELECT 1 FROM v_agents WHERE workspace_id = $1 AND id = $2', [workspaceId, agentId]);
    const start: Start = {
      incidentId: incident.id,
      idempotencyKey: newId(),
      alert: { ...toAlert(lead), startsAt: new Date(startedAt).toISOString() },
      relatedAlerts: related.map(toAlert),
      agentId: agents.length ? agentId : null,
      priority,
    };
    await tx.query(
      'INSERT INTO diagnosis_requests (id, workspace_id, incident_id, automatic, input, created_at) VALUES ($1, $2, $3, $4, $5, $6)',
      [
        start.idempotencyKey,
        workspaceId,
        incident.id,
        priority !== 'manual',
        JSON.stringify(start),
        new Date(tracker.now),
      ],
    );
    await this.outbox.add(tx, 'startIncidentDiagnosis', workspaceId, { requestId: start.idempotencyKey });
    tracker.update(incident, {
      diagnosedAt: new Date(tracker.now),
      diagnosisCount: incident.diagnosisCount + 1,
      // After a relapse, an alert name that only an earlier episode had counts as new again.
      diagnosedNames: incident.earlier
        ? [...new Set([lead, ...related].map(({ name }) => name))]
        : [...incident.alertNames],
      lookAgain: false,
      diagnosedRank: Math.max(incident.diagnosedRank, lead.rank),
      skipped: null,
    });
    return start;
  }

  private async start(workspaceId: string, start: Start): Promise<{ id: string }> {
    const { id } = await this.rpc.call('startIncidentDiagnostic', start, workspaceCaller(workspaceId));
    await this.incidents.change(workspaceId, async (work) => {
      const [request] = await work.tx.query<{ createdAt: Date; hasEnded: boolean }>(
        `UPDATE diagnosis_requests SET input = NULL WHERE id = $1 AND workspace_id = $3 AND input IS NOT NULL
         RETURNING created_at AS "createdAt", (SELECT status = 'succeeded' FROM v_diagnostics WHERE id = $2) AS "hasEnded"`,
        [start.idempotencyKey, id, workspaceId],
      );
      if (!request) return;
      const [incident] = await loadIncidents(
        work,
        'id = (SELECT coalesce(merged_into_id, id) FROM incidents WHERE id = $2)',
        [start.incidentId],
      );
      if (!incident) return;
      work.tracker.note(incident, 'diagnosed', id);
      if (Number(request.createdAt) < Number(incident.outdatedAt)) return;
      work.tracker.update(incident, { diagnosticId: id, skipped: null });
      // The diagnosis ended before the incident pointed to it, so the job that weighs its verdict must run again.
      if (request.hasEnded)
        await this.outbox.add(work.tx, 'weighVerdict', workspaceId, { incidentId: incident.id, diagnosticId: id });
    });
    return { id };
  }
}
