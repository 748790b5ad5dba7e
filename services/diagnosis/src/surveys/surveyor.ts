import { Injectable } from '@nestjs/common';
import { type Input, kindsWhere, type Labels, type Output, type Payload } from '@inquest/contracts';
import { Database, toJson } from '@inquest/db';
import { Every, GivesUp, Outbox, Works, type GiveUpContext, type JobContext } from '@inquest/jobs';
import { scrubError } from '@inquest/redaction';
import { type CallContext, Handles, Rpc, workspaceCaller } from '@inquest/rpc';
import { Config } from '@inquest/runtime';
import { Engine } from '../analysis/engine';
import { Checks } from '../system/checks.service';
import { markOutOfDate, OUT_OF_DATE } from '../system/survey-state';
import { SystemModels } from '../system/system-models.service';
import { blindSpotsOf, detailsOf, type EntityDetails, RECENT_MS } from './entity-details';
import { SystemReadings } from './system-readings';

const KINDS = kindsWhere(({ maps }) => maps !== 'nothing');
const LOOK_EVERY_MS = 2000;
const MAX_BLIND_SPOTS = 5000;

const DUE = `
  SELECT workspace_id AS "workspaceId" FROM (
    ${OUT_OF_DATE}
    UNION SELECT workspace_id FROM system_surveys
    WHERE connections <> '' AND refreshed_at < now() - $1::float8 * interval '1 minute'
  ) due
  WHERE NOT EXISTS (SELECT FROM system_surveys WHERE workspace_id = due.workspace_id AND running)`;

const BEGIN = `
  INSERT INTO system_surveys AS survey (workspace_id, connections, running)
  VALUES ($1, coalesce((SELECT digest FROM v_connection_digests WHERE workspace_id = $1), ''), true)
  ON CONFLICT (workspace_id) DO UPDATE SET connections = excluded.connections, running = true WHERE NOT survey.running
  RETURNING 1`;

/** Refreshes each workspace's model in the background: on a schedule, and when what it is made from has changed. */
@Injectable()
export class Surveyor {
  constructor(
    private readonly db: Database,
    private readonly config: Config,
    private readonly outbox: Outbox,
    private readonly rpc: Rpc,
    private readonly engine: Engine,
    private readonly readings: SystemReadings,
    private readonly checks: Checks,
    private readonly models: SystemModels,
  ) {}

  @Every(LOOK_EVERY_MS)
  async schedule(): Promise<void> {
    const minutes = this.config.env.INQUEST_SYSTEM_REFRESH_MINUTES;
    if (!minutes) return;
    // Across workspaces: one sweep serves them all.
    for (const { workspaceId } of await this.db.query<{ workspaceId: string }>(DUE, [minutes]))
      await this.begin(workspaceId);
  }

  @Handles('refreshSystem')
  async refresh(_input: Input<'refreshSystem'>, { caller }: CallContext): Promise<Output<'refreshSystem'>> {
    if (!(await this.begin(caller.workspaceId))) await markOutOfDate(this.db.prisma, caller.workspaceId);
    return {};
  }

  @Works('surveySystem')
  async survey(_job: Payload<'surveySystem'>, { workspaceId, signal }: JobContext): Promise<void> {
    const to = Date.now();
    const checks = await this.checks.of(workspaceId);
    const [{ input, sources }, alerts, earlier] = await Promise.all([
      this.readings.read(workspaceId, { to, kinds: KINDS, checks, background: true }, signal),
      this.recentAlerts(workspaceId, to),
      this.db.prisma.systemSurvey.findFirst({ where: { workspaceId }, select: { details: true } }),
    ]);
    const survey = await this.engine.bulk.run('survey', { input, context: { sources, checks, alerts } });
    await this.models.remember(workspaceId, survey.model, new Date(to).toISOString());
    const details = detailsOf(survey, (earlier?.details ?? {}) as unknown as Record<string, EntityDetails>, to);
    await this.db.query(
      `UPDATE system_surveys SET running = false, refreshed_at = now(), error = NULL, details = $2, blind_spots = $3
       WHERE workspace_id = $1`,
      [workspaceId, toJson(details), toJson(blindSpotsOf(survey).slice(0, MAX_BLIND_SPOTS))],
    );
  }

  @GivesUp('surveySystem')
  async fail(_job: Payload<'surveySystem'>, { workspaceId, reason }: GiveUpContext): Promise<void> {
    const data = { running: false, refreshedAt: new Date(), error: scrubError(reason) };
    await this.db.prisma.systemSurvey.updateMany({ where: { workspaceId }, data });
  }

  /** False if a refresh is under way already. */
  private begin(workspaceId: string): Promise<boolean> {
    return this.db.sqlTransaction(async (tx) => {
      const begun = (await tx.query(BEGIN, [workspaceId])).length > 0;
      if (begun) await this.outbox.add(tx, 'surveySystem', workspaceId, {});
      return begun;
    });
  }

  /** An alert that belongs to no incident is a heartbeat, so it is left out. */
  private async recentAlerts(workspaceId: string, now: number): Promise<Labels[]> {
    const { items } = await this.rpc.call('listAlerts', { limit: 500 }, workspaceCaller(workspaceId));
    return items
      .filter(({ incidentId, seenAt }) => incidentId && Date.parse(seenAt) > now - RECENT_MS)
      .map(({ name, service, labels }) => ({ ...(service && { service }), ...labels, alertname: name }));
  }
}
