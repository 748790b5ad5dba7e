import type { Labels } from '@inquest/contracts';
import { alertOf, redactedLabelsOf } from '../alerts/redacted-alert';
import { fingerprintOf } from '../alerts/fingerprint';
import type { IncomingAlert } from '../alerts/incoming-alert';
import type { IncidentWork } from '../incidents/incident-store';
import { twinsOf, type Shapes } from '../episodes/twins';

interface Copy {
  id: string;
  fingerprint: string;
  labels: Labels;
  silenced: boolean;
}

/** For one poll, the stored alerts that came from Alertmanager, by the fingerprints of Prometheus's copies. */
export class FullerCopies {
  private readonly byTwin = new Map<string, Copy>();
  private readonly names: string[];
  private lastId = '';

  constructor(
    incomingAlerts: IncomingAlert[],
    private readonly shapes: Shapes,
  ) {
    this.names = [
      ...new Set(incomingAlerts.filter(({ poll }) => poll?.partial).map((incoming) => alertOf(incoming).name)),
    ];
  }

  /** Gives each of Prometheus's copies the fingerprint of Alertmanager's copy, if that is stored. */
  async match(work: IncidentWork, incomingAlerts: IncomingAlert[]): Promise<IncomingAlert[]> {
    if (this.names.length) await this.catchUp(work);
    return incomingAlerts.map((incoming) => {
      // Stored labels are redacted, so these must be too.
      const copy = incoming.poll?.partial && this.byTwin.get(fingerprintOf(redactedLabelsOf(incoming)));
      if (!copy) return incoming;
      // Prometheus cannot tell that a silence has ended.
      return { ...incoming, fingerprint: copy.fingerprint, suppressed: copy.silenced };
    });
  }

  /** A large poll takes many transactions, and pushes commit between them. */
  private async catchUp({ tx, workspaceId }: IncidentWork): Promise<void> {
    const copies = await tx.query<Copy>(
      `SELECT id, fingerprint, labels, state = 'stale' AS silenced FROM alerts
       WHERE workspace_id = $1 AND state <> 'resolved' AND (state = 'firing' OR reason = 'silenced') AND NOT partial
         AND name = ANY ($2) AND id > $3 ORDER BY id`,
      [workspaceId, this.names, this.lastId],
    );
    for (const copy of copies) for (const twin of twinsOf(copy.labels, this.shapes)) this.byTwin.set(twin, copy);
    this.lastId = copies.at(-1)?.id ?? this.lastId;
  }
}
