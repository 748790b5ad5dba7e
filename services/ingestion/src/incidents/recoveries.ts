import type { Payload, Recovery } from '@inquest/contracts';
import type { Database } from '@inquest/db';
import type { IncidentTracker } from './incident-tracker';
import type { IncidentRow } from './incident-row';

/** The incidents whose alerts have just ended, and that have a diagnosis or are about to. */
export function recoveriesToCheck({ notes }: IncidentTracker): Payload<'checkRecovery'>[] {
  const ended = new Set(notes.filter(({ kind }) => kind === 'resolved').map(({ incident }) => incident));
  return [...ended].flatMap(({ id, resolution, resolvedAt, diagnosisCount }) =>
    resolution === 'recovered' && resolvedAt && diagnosisCount > 0
      ? [{ incidentId: id, endedAt: resolvedAt.toISOString() }]
      : [],
  );
}

/** The result of each incident's check, by the incident's id. */
export async function recoveriesOf(
  db: Database,
  workspaceId: string,
  rows: IncidentRow[],
): Promise<Map<string, Recovery>> {
  const ids = rows.filter(({ resolution }) => resolution === 'recovered').map(({ id }) => id);
  const where = { workspaceId, incidentId: { in: ids } };
  const checked = ids.length ? await db.prisma.incidentRecoveryView.findMany({ where }) : [];
  return new Map(checked.map(({ incidentId, recovery }) => [incidentId, recovery as Recovery]));
}
