import { found, type Caller, type Incident } from '@inquest/contracts';
import type { Database } from '@inquest/db';

export type Handling = Pick<Incident, 'assignee' | 'silencedCount' | 'silenceable'>;

/**
 * Reads each incident's assignee and silenced alerts, and returns a function that looks them up by the incident's id.
 */
export async function handlingOf(
  db: Database,
  workspaceId: string,
  incidents: { id: string }[],
): Promise<(id: string) => Handling> {
  const rows = await db.prisma.incidentHandlingView.findMany({
    where: { workspaceId, id: { in: incidents.map(({ id }) => id) } },
    omit: { acknowledgedBy: true },
  });
  return (id) => {
    const {
      assigneeId,
      assigneeName,
      silencedCount = 0,
      silenceable = false,
    } = rows.find((row) => row.id === id) ?? {};
    return { silencedCount, silenceable, assignee: assigneeId ? { id: assigneeId, name: assigneeName ?? '' } : null };
  };
}

export async function requireIncident(db: Database, { workspaceId }: Caller, id: string): Promise<void> {
  found(await db.prisma.incident.findFirst({ where: { workspaceId, id }, select: { id: true } }), 'incident');
}
