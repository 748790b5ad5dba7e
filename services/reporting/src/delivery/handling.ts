import { Injectable } from '@nestjs/common';
import type { Language } from '@inquest/contracts';
import { Database, Prisma, selectionOf, type IncidentHandlingView } from '@inquest/db';
import { Callers } from '@inquest/rpc';
import type { Kind } from '../channels/kind';
import { clip, type Message } from '../channels/message';
import { HANDLING_WORDING } from './handling-wording';

const HANDLING = `SELECT ${selectionOf(Prisma.IncidentHandlingViewScalarFieldEnum)} FROM v_incident_handling
  WHERE workspace_id = $1 AND id = $2`;
/** Each costs two requests of a rate limit that the account's other tools share. */
const MAX_ORIGINS = 20;
const MAX_NAME = 60;

function withHandling(message: Message, handling: IncidentHandlingView, language: Language): Message {
  const { data } = message;
  if (!data) return message;
  const words = HANDLING_WORDING[language];
  const { id, status, firingCount } = data.incident;
  const { assigneeId, assigneeName, acknowledgedBy, silencedCount, silenceable } = handling;
  const assignee = assigneeId && { id: assigneeId, name: assigneeName };
  const note = [
    message.note,
    silencedCount > 0 && words.silenced(silencedCount, firingCount),
    acknowledgedBy && acknowledgedBy !== assigneeName && words.acknowledgedBy(clip(acknowledgedBy, MAX_NAME)),
    assigneeName && words.assignedTo(clip(assigneeName, MAX_NAME)),
  ];
  const buttons: Message['buttons'] = [];
  if (status === 'open') buttons.push({ action: 'acknowledge', label: words.acknowledge, value: id });
  if (silenceable) buttons.push({ action: 'offer', label: words.silence, value: id });
  return {
    ...message,
    note: note.filter(Boolean).join(' · '),
    buttons,
    urgent: message.urgent && (silencedCount === 0 || silencedCount < firingCount),
    data: { ...data, incident: { ...data.incident, silencedCount, assignee } },
  };
}

/** Adds to a card who has its incident, what is silenced, the buttons to act, and where its alerts came from. */
@Injectable()
export class Handling {
  constructor(
    private readonly db: Database,
    private readonly callers: Callers,
  ) {}

  async addTo(message: Message, workspaceId: string, { originsView }: Kind): Promise<Message> {
    const id = message.data?.incident.id;
    const [handling] = id ? await this.db.prepared.query<IncidentHandlingView>(HANDLING, [workspaceId, id]) : [];
    if (!handling) return message;
    const card = withHandling(message, handling, await this.callers.languageOf(workspaceId));
    if (!originsView) return card;
    const origins = await this.db.query<{ id: string }>(
      `SELECT external_id AS id FROM ${originsView} WHERE workspace_id = $1 AND incident_id = $2 AND external_id IS NOT NULL
       GROUP BY 1 ORDER BY min(alert_id) LIMIT ${MAX_ORIGINS}`,
      [workspaceId, id],
    );
    return { ...card, originIds: origins.map((origin) => origin.id) };
  }
}
