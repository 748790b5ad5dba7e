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

/** The ids of an incident and of those that were merged into it. */
export async function withMergedIds(db: Database, workspaceId: string, id: string): Promise<string[]> {
  const merged = await db.prisma.incident.findMany({ where: { workspaceId, mergedIntoId: id }, select: { id: true } });
  return [id, ...merged.map((incident) => incident.id)];
}

/** Reads the names of these rows' users, and returns a function that looks them up by the user's id. */
export async function userNamesOf(
  db: Database,
  rows: { userId: string | null }[],
): Promise<(userId: string | null) => string | null> {
  const ids = rows.flatMap(({ userId }) => userId ?? []);
  const users = ids.length ? await db.prisma.userView.findMany({ where: { id: { in: ids } } }) : [];
  return (userId) => users.find(({ id }) => id === userId)?.name ?? null;
}
