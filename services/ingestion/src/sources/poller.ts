import { Injectable } from '@nestjs/common';
import { Database, toJson } from '@inquest/db';
import { Every } from '@inquest/jobs';
import { Log } from '@inquest/runtime';
import type { IncomingAlert } from '../alerts/incoming-alert';
import { INFO } from '../alerts/severity';
import { ACTIVE } from '../incidents/incident-row';
import { IncidentStore, loadIncidents } from '../incidents/incident-store';
import { NoticesService } from '../intake/notices.service';
import { applyAlerts } from '../intake/apply-alerts';
import { PER_COMMIT, Recorder } from '../intake/recorder';
import { shapesOf } from '../episodes/twins';
import { Absences } from './absences';
import { FullerCopies } from './fuller-copies';
import { mergeSightings, type LiveAlert } from './sightings';
import { SilenceMarks } from './silence-marks';
import { SourceReader, type Answer } from './source-reader';

const POLL_MS = 10_000;
/** A new source may have hundreds of old alerts, which would use up the hourly cap. */
const DIAGNOSED_AT_FIRST = 3;

function incomingAlertsOf(answers: Answer[], alerts: LiveAlert[]): IncomingAlert[] {
  const fresh = new Set(answers.filter(({ source }) => !source.polledAt).map(({ source }) => source.id));
  return alerts.map(({ incoming, sourceIds, partial, suppressed }) => ({
    ...incoming,
    suppressed,
    poll: { sourceIds, partial, first: sourceIds.every((id) => fresh.has(id)) },
  }));
}

/** Turns what sources show into received alerts, as if they had been pushed. */
@Injectable()
export class Poller {
  constructor(
    private readonly db: Database,
    private readonly reader: SourceReader,
    private readonly recorder: Recorder,
    private readonly absences: Absences,
    private readonly marks: SilenceMarks,
    private readonly incidents: IncidentStore,
    private readonly notices: NoticesService,
    private readonly log: Log,
  ) {}

  @Every(POLL_MS)
  async pollAll(): Promise<void> {
    const polled = await this.db.acrossWorkspaces.alertSource.groupBy({ by: ['workspaceId'], where: { poll: true } });
    await Promise.all(polled.map(({ workspaceId }) => this.poll(workspaceId)));
  }

  /** Never throws, so that one workspace's trouble does not stop the others' polls. */
  async poll(workspaceId: string): Promise<void> {
    try {
      const startedAt = new Date();
      const sources = await this.db.prisma.alertSource.findMany({
        where: { workspaceId, poll: true },
        orderBy: { id: 'asc' },
      });
      const answers = await Promise.all(sources.map((source) => this.reader.read(source)));
      const alerts = mergeSightings(answers.flatMap(({ sightings }) => sightings));
      const present = await this.record(workspaceId, incomingAlertsOf(answers, alerts));
      await this.absences.end(workspaceId, answers, present, startedAt);
      await this.marks.update(workspaceId, answers, alerts, startedAt);
      const notOvertaken = { OR: [{ polledAt: null }, { polledAt: { lte: startedAt } }] };
      for (const answer of answers) {
        const { id, name, url, polledAt } = answer.source;
        if (answer.ok && !polledAt) await this.diagnoseMostSevere(workspaceId, id);
        if (answer.leftOut) await this.notices.leftOut(workspaceId, name, answer.leftOut);
        const data = { error: answer.error ?? null, ...(answer.ok && { polledAt: startedAt }) };
        await this.db.prisma.alertSource.updateMany({
          where: { workspaceId, id, url, poll: true, ...notOvertaken },
          data,
        });
      }
    } catch (err) {
      this.log.warn({ err, workspaceId }, 'A poll of alert sources failed');
    }
  }

  /**
   * Diagnoses a few of the incidents that were already firing at a source's first poll: the most severe, and then the
   * newest.
   */
  private diagnoseMostSevere(workspaceId: string, sourceId: string): Promise<void> {
    return this.incidents.change(workspaceId, async (work) => {
      const worst = await loadIncidents(
        work,
        `${ACTIVE} AND quiet AND rank > ${INFO}
         AND EXISTS (SELECT FROM alerts WHERE incident_id = incidents.id AND $2 = ANY (polled_by))
         ORDER BY rank DESC, started_at DESC, id LIMIT ${DIAGNOSED_AT_FIRST}`,
        [sourceId],
      );
      for (const incident of worst) if (incident.skipped === 'already_firing') work.tracker.scheduleNow(incident);
    });
  }

  /** Resolves to the fingerprints under which the incoming alerts are stored. */
  private async record(workspaceId: string, incomingAlerts: IncomingAlert[]): Promise<Set<string>> {
    const shapes = shapesOf(incomingAlerts.filter(({ poll }) => poll?.partial).map(({ labels }) => labels));
    // Shapes add up, because Alertmanager's copy may arrive after Prometheus's is gone.
    if (Object.keys(shapes).length)
      await this.db.query(
        `INSERT INTO intake_settings (workspace_id, polled_shapes) VALUES ($1, $2) ON CONFLICT (workspace_id)
         DO UPDATE SET polled_shapes = intake_settings.polled_shapes || $2 WHERE NOT intake_settings.polled_shapes @> $2`,
        [workspaceId, toJson(shapes)],
      );
    const present = new Set<string>();
    const fuller = new FullerCopies(incomingAlerts, shapes);
    for (let from = 0; from < incomingAlerts.length; from += PER_COMMIT) {
      await this.recorder.record(workspaceId, async (work, episodes) => {
        const matched = await fuller.match(work, incomingAlerts.slice(from, from + PER_COMMIT));
        for (const { fingerprint } of matched) present.add(fingerprint);
        await applyAlerts(work, episodes, matched);
      });
    }
    return present;
  }
}
