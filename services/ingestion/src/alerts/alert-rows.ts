import type { Alert, ReceivedAlert } from '@inquest/contracts';
import { iso, type Alert as StoredAlert } from '@inquest/db';
import { timeOfId } from './episode-ids';
import { LAST_SEEN } from './last-seen';
import { summaryOf } from './incoming-alert';
import { levelOf } from './severity';

export type AlertRow = Omit<
  StoredAlert,
  'workspaceId' | 'episodeAt' | 'refiredAt' | 'polledBy' | 'partial' | 'awaitsEnd' | 'annotationsDigest' | Decoded
> &
  Pick<Alert, Decoded>;
type Decoded = 'labels' | 'annotations' | 'context';

export const ALERT_COLUMNS = `id, fingerprint, state, reason, name, severity, rank, service, source, labels, annotations,
  context, starts_at AS "startsAt", ends_at AS "endsAt", ${LAST_SEEN} AS "seenAt", incident_id AS "incidentId",
  silenced_by AS "silencedBy"`;

export function toAlert(row: AlertRow): Alert {
  const { fingerprint, name, severity, service, labels, annotations, source, context } = row;
  return {
    fingerprint,
    name,
    status: row.state === 'resolved' ? 'resolved' : 'firing',
    severity,
    service,
    summary: summaryOf(annotations),
    startsAt: iso(row.startsAt),
    endsAt: iso(row.endsAt),
    labels,
    annotations,
    source,
    context,
  };
}

export function toReceivedAlert(row: AlertRow): ReceivedAlert {
  const stale = row.state === 'stale';
  return {
    id: row.id,
    ...toAlert(row),
    level: levelOf(row.rank),
    stale,
    staleReason: stale ? (row.reason as ReceivedAlert['staleReason']) : null,
    silenced: row.state === 'firing' && row.silencedBy.length > 0,
    incidentId: row.incidentId,
    receivedAt: iso(timeOfId(row.id)),
    seenAt: iso(row.seenAt),
  };
}
