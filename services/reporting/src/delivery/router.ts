import { Injectable } from '@nestjs/common';
import { severityLevel, type Payload, type SeverityLevel } from '@inquest/contracts';
import { Database, newId, toJson, type Channel, type IncidentView } from '@inquest/db';
import { Works, type JobContext } from '@inquest/jobs';
import { OUT_OF_DATE, Queue } from './queue';

const rankOf = (level: string): number => severityLevel.options.indexOf(level as SeverityLevel);

/** The shortest retention period. What ended longer ago may have had a card whose record is gone. */
const NEWS_MS = 86_400_000;

/** Whether an incident may get a card in a channel, labels aside. One that has a card keeps it, whatever it becomes. */
function isNews(incident: IncidentView, channel: Channel): boolean {
  const { postable, level, status, startedAt, resolvedAt } = incident;
  if (!postable || status === 'merged' || rankOf(level) < rankOf(channel.minLevel)) return false;
  return status !== 'resolved' || (startedAt >= channel.createdAt && Date.now() - Number(resolvedAt) < NEWS_MS);
}

/**
 * Marks the deliveries that a change of incidents has put out of date. The mark does not describe the change, so order
 * and repeats do not matter.
 */
@Injectable()
export class Router {
  constructor(
    private readonly db: Database,
    private readonly queue: Queue,
  ) {}

  @Works('routeIncidents')
  async route({ incidentIds }: Payload<'routeIncidents'>, { workspaceId }: JobContext): Promise<void> {
    const read = (ids: string[]): Promise<IncidentView[]> =>
      this.db.prisma.incidentView.findMany({ where: { workspaceId, id: { in: ids } } });
    const named = await read(incidentIds);
    // An incident that absorbed another may be showing that one's diagnosis.
    const survivors = named.flatMap(({ mergedIntoId: id }) => (id && !incidentIds.includes(id) ? [id] : []));
    // The card of a merged incident may be showing the incident that it was merged into.
    const absorbed = await this.db.prisma.incidentView.findMany({
      where: { workspaceId, mergedIntoId: { in: [...incidentIds, ...survivors] }, id: { notIn: incidentIds } },
    });
    const incidents = [...named, ...(survivors.length ? await read(survivors) : []), ...absorbed];
    for (const channel of await this.db.prisma.channel.findMany({ where: { workspaceId, enabled: true } })) {
      const rows = incidents.map((incident) => ({
        id: newId(),
        incident: incident.id,
        title: incident.title,
        rank: rankOf(incident.level),
        news: isNews(incident, channel),
        resolved: incident.status === 'resolved',
      }));
      await this.queue.change(workspaceId, channel.id, (tx) =>
        tx.query(
          `WITH given AS (SELECT * FROM json_to_recordset($3::json) AS given (id text, incident text, title text, rank int, news boolean, resolved boolean)),
           marked AS (
             UPDATE deliveries SET ${OUT_OF_DATE}, title = given.title, rank = given.rank FROM given
             WHERE workspace_id = $1 AND channel_id = $2 AND incident_id = given.incident AND (given.news OR posted_at IS NOT NULL OR kind = 'reply')
               AND NOT (status = 'held' AND given.resolved))
           INSERT INTO deliveries (id, workspace_id, channel_id, kind, subject, incident_id, title, rank, routed)
           SELECT id, $1, $2, 'card', incident, incident, title, rank, $4 FROM given WHERE news ON CONFLICT DO NOTHING`,
          [workspaceId, channel.id, toJson(rows), channel.match.length === 0],
        ),
      );
    }
  }
}
