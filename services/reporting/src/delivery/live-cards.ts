import type { Database, Delivery } from '@inquest/db';

/**
 * SQL for the card that stays up to date, among a chat's cards for an incident and for those merged into it. It is the
 * incident's own card, or else the first.
 */
const LIVE_CARD = `SELECT heir.id AS "heirId", (
    SELECT card.id FROM v_incidents AS part
    JOIN deliveries AS card ON card.channel_id = $3 AND card.incident_id = part.id AND card.kind = 'card'
    WHERE part.workspace_id = $1 AND (part.id = heir.id OR part.merged_into_id = heir.id) AND card.sent_count > 0
    ORDER BY part.id = heir.id DESC, card.id LIMIT 1) AS "liveId"
  FROM (SELECT coalesce(merged_into_id, id) AS id FROM v_incidents WHERE workspace_id = $1 AND id = $2) AS heir`;

/**
 * The incident that a card in a room shows. A room that had a card keeps a live one after a merge, so a merged
 * incident's card may show the incident that took it in. Null for a new card whose place such a card has taken.
 */
export async function incidentShownBy(db: Database, card: Delivery): Promise<string | null> {
  const { id, workspaceId, channelId, subject } = card;
  const [row] = await db.prepared.query<{ heirId: string; liveId: string | null }>(LIVE_CARD, [
    workspaceId,
    subject,
    channelId,
  ]);
  if (!row?.liveId) return subject;
  if (row.liveId === id) return row.heirId;
  return row.heirId === subject ? null : subject;
}
