import { Injectable } from '@nestjs/common';
import { InquestError, MAX_SILENCED_AT_ONCE, type Caller, type Input, type Output } from '@inquest/contracts';
import { Database, newId, type AlertSource, type Silence } from '@inquest/db';
import type { Http } from '@inquest/egress';
import { redact, scrubError } from '@inquest/redaction';
import { Handles, type CallContext } from '@inquest/rpc';
import { Config } from '@inquest/runtime';
import { requireIncident } from '../incidents/handling';
import { IncidentStore, loadIncidents } from '../incidents/incident-store';
import { Poller } from '../sources/poller';
import { SourceReader } from '../sources/source-reader';
import { createSilence, endSilence, readSilences } from './alertmanager-api';
import { planSilences, showMatchers, type Plan } from './plan';

type OwnSilence = Pick<Silence, 'id' | 'sourceId' | 'externalId'>;

interface Planning {
  sources: AlertSource[];
  plans: Plan[];
  leftOut: number;
  errors: string[];
}

/** Silences an incident's alerts in Alertmanager, and ends the silences that it made. */
@Injectable()
export class SilencesService {
  constructor(
    private readonly db: Database,
    private readonly reader: SourceReader,
    private readonly poller: Poller,
    private readonly incidents: IncidentStore,
    private readonly config: Config,
  ) {}

  @Handles('previewSilences')
  async preview({ id }: Input<'previewSilences'>, { caller }: CallContext): Promise<Output<'previewSilences'>> {
    const { sources, plans, leftOut, errors } = await this.plan(caller, id, null);
    const names = new Map(sources.map((source) => [source.id, source.name]));
    const items = plans.map(({ alert, sourceId, matchers }) => ({
      alertId: alert.id,
      name: alert.name,
      source: names.get(sourceId) ?? '',
      matchers: showMatchers(matchers),
    }));
    return { items, leftOut, errors };
  }

  @Handles('silenceIncident')
  async silence(
    { id, alertIds, minutes, comment }: Input<'silenceIncident'>,
    { caller, signal }: CallContext,
  ): Promise<Output<'silenceIncident'>> {
    const { workspaceId, userId } = caller;
    const { sources, plans, errors } = await this.plan(caller, id, alertIds);
    if (!plans.length && !errors.length)
      throw new InquestError('CONFLICT', 'These alerts have ended, have left the incident, or are silenced already.');
    const user = userId && (await this.db.prisma.userView.findUnique({ where: { id: userId } }));
    const endsAt = new Date(Date.now() + minutes * 60_000);
    const shared = {
      endsAt,
      createdBy: user ? `${user.name} (Inquest)` : 'Inquest',
      comment: `${redact(comment)} ${this.config.publicUrl}/incidents/${id}`.trim(),
    };
    let created = 0;
    const failures = await this.onEach(sources, async (http, { id: sourceId }) => {
      for (const { alert, matchers } of plans.filter((plan) => plan.sourceId === sourceId)) {
        signal.throwIfAborted();
        const externalId = await createSilence(http, { ...shared, matchers });
        // Each silence is stored at once, so that Inquest can still end it if a later one fails.
        const data = { workspaceId, sourceId, externalId, alertId: alert.id, matchers: showMatchers(matchers), endsAt };
        await this.db.prisma.silence.create({ data: { id: newId(), ...data } });
        created++;
      }
    });
    errors.push(...failures);
    if (!created) throw new InquestError('SILENCE_FAILED', `No silence was made. ${errors.join(' ')}`);
    await this.record(caller, id, 'silenced', endsAt.toISOString());
    return { created, endsAt: endsAt.toISOString(), errors };
  }

  @Handles('listIncidentSilences')
  async list({ id }: Input<'listIncidentSilences'>, { caller }: CallContext): Promise<Output<'listIncidentSilences'>> {
    const own = new Set((await this.ownSilences(caller, id)).map(({ externalId }) => externalId));
    const marked = await this.db.query<{ id: string }>(
      `SELECT DISTINCT unnest(silenced_by) AS id FROM alerts
       WHERE workspace_id = $1 AND incident_id = $2 AND cardinality(silenced_by) > 0`,
      [caller.workspaceId, id],
    );
    const ids = new Set([...own, ...marked.map((silence) => silence.id)]);
    // The members of an Alertmanager cluster show the same silences.
    const items = new Map<string, Output<'listIncidentSilences'>['items'][number]>();
    const errors = await this.onEach(ids.size ? await this.alertmanagers(caller) : [], async (http, { name }) => {
      for (const silence of await readSilences(http, ids))
        items.set(silence.id, { ...silence, source: name, own: own.has(silence.id) });
    });
    return { items: [...items.values()], errors };
  }

  /** This works even after a source has stopped allowing silences, since it only takes back what Inquest did. */
  @Handles('unsilenceIncident')
  async unsilence({ id }: Input<'unsilenceIncident'>, { caller }: CallContext): Promise<Output<'unsilenceIncident'>> {
    const own = await this.ownSilences(caller, id);
    let ended = 0;
    const errors = await this.onEach(await this.alertmanagers(caller), async (http, source) => {
      for (const silence of own.filter(({ sourceId }) => sourceId === source.id)) {
        await endSilence(http, silence.externalId);
        await this.db.prisma.silence.deleteMany({ where: { workspaceId: caller.workspaceId, id: silence.id } });
        ended++;
      }
    });
    if (errors.length && !ended) throw new InquestError('SILENCE_FAILED', `No silence was ended. ${errors.join(' ')}`);
    if (ended) await this.record(caller, id, 'unsilenced', null);
    return { ended, errors };
  }

  /** With `alertIds` null, it covers every firing alert of the incident. */
  private async plan(caller: Caller, id: string, alertIds: string[] | null): Promise<Planning> {
    await requireIncident(this.db, caller, id);
    const sources = (await this.alertmanagers(caller)).filter(({ allowSilences }) => allowSilences);
    if (!sources.length)
      throw new InquestError(
        'CONFLICT',
        'No alert source allows silences. An admin can allow them for an Alertmanager.',
      );
    const alerts = await this.db.prisma.alert.findMany({
      where: { workspaceId: caller.workspaceId, incidentId: id, state: 'firing', ...(alertIds && { id: { in: alertIds } }) },
      select: { id: true, name: true, fingerprint: true },
      orderBy: [{ rank: 'desc' }, { id: 'asc' }],
    });
    const answers = await Promise.all(sources.map((source) => this.reader.read(source)));
    const errors = answers.flatMap(({ source, error }) => (error ? [`${source.name}: ${error}`] : []));
    const sightings = answers.flatMap((answer) => answer.sightings);
    return { sources, errors, ...planSilences(alerts, sightings, MAX_SILENCED_AT_ONCE) };
  }

  /** Resolves to a sentence for each source at which `work` failed. */
  private async onEach(
    sources: AlertSource[],
    work: (http: Http, source: AlertSource) => Promise<void>,
  ): Promise<string[]> {
    const failures = sources.map((source) =>
      work(this.reader.httpOf(source), source).then(
        () => [],
        (error: unknown) => [`${source.name}: ${scrubError(error)}`],
      ),
    );
    return (await Promise.all(failures)).flat();
  }

  /** Records the action on the timeline, and then polls, so that the alerts already show it when the reply is sent. */
  private async record(
    { workspaceId, userId }: Caller,
    id: string,
    kind: 'silenced' | 'unsilenced',
    detail: string | null,
  ): Promise<void> {
    await this.incidents.change(workspaceId, async (work) => {
      work.tracker.userId = userId;
      const where = 'id = (SELECT coalesce(merged_into_id, id) FROM incidents WHERE id = $2)';
      for (const incident of await loadIncidents(work, where, [id])) work.tracker.note(incident, kind, detail);
    });
    await this.poller.poll(workspaceId);
  }

  private async ownSilences(caller: Caller, id: string): Promise<OwnSilence[]> {
    await requireIncident(this.db, caller, id);
    return this.db.query(
      `SELECT id, source_id AS "sourceId", external_id AS "externalId" FROM silences WHERE workspace_id = $1 AND ends_at > now()
         AND (SELECT incident_id FROM alerts WHERE workspace_id = $1 AND id = alert_id COLLATE "C") = $2`,
      [caller.workspaceId, id],
    );
  }

  private alertmanagers({ workspaceId }: Caller): Promise<AlertSource[]> {
    return this.db.prisma.alertSource.findMany({
      where: { workspaceId, kind: 'alertmanager' },
      orderBy: { id: 'asc' },
    });
  }
}
