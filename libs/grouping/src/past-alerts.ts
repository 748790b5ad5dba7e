import { isHeartbeat } from '@inquest/catalogue';
import { type Arrival, type IncidentRegistry, type GroupedIncident, Grouping } from './grouping';
import { scopeOf } from './scope';
import { SystemMap } from './system-map';
import { groupingKeysOf } from './keys';

export interface PastAlert extends Arrival {
  /** Null if it still fires. */
  endedAt: number | null;
}

interface Outage<Alert> extends GroupedIncident {
  alerts: Alert[];
  firing: number;
  mergedInto?: string;
}

/** A registry that makes each episode a separate outage, because each gets its own verdict. */
class Outages<Alert extends PastAlert> implements IncidentRegistry<Outage<Alert>, Alert> {
  readonly byId = new Map<string, Outage<Alert>>();

  find(id: string | null): Outage<Alert> | undefined {
    const outage = this.byId.get(id ?? '');
    return outage?.mergedInto ? this.find(outage.mergedInto) : outage;
  }

  open({ startedAt }: Alert): Outage<Alert> {
    const outage: Outage<Alert> = {
      // Grouping takes the lower id for the older incident.
      id: String(this.byId.size).padStart(10, '0'),
      status: 'open',
      scope: {},
      handled: false,
      keyCount: 0,
      startedAt: new Date(startedAt),
      lastStartedAt: new Date(startedAt),
      resolvedAt: null,
      relapsedAt: null,
      alerts: [],
      firing: 0,
    };
    this.byId.set(outage.id, outage);
    return outage;
  }

  relapse(_earlier: Outage<Alert>, first: Alert): Outage<Alert> {
    return this.open(first);
  }

  add(outage: Outage<Alert>, alert: Alert): void {
    outage.alerts.push(alert);
    outage.firing++;
    outage.scope = { ...scopeOf(alert.labels), ...outage.scope };
    outage.lastStartedAt = new Date(alert.startedAt);
  }

  merge(outage: Outage<Alert>, other: Outage<Alert>): void {
    outage.alerts = outage.alerts.concat(other.alerts);
    outage.firing += other.firing;
    outage.scope = { ...other.scope, ...outage.scope };
    other.mergedInto = outage.id;
  }

  end(id: string | null, at: number): void {
    const outage = this.find(id);
    if (outage && --outage.firing === 0) Object.assign(outage, { status: 'resolved', resolvedAt: new Date(at) });
  }
}

const identityOf = ({ name, labels }: Arrival): string => JSON.stringify([name, Object.entries(labels).sort()]);

/**
 * Groups alerts into outages as intake would have done if they had arrived one by one. Each list starts with its
 * earliest alert.
 */
export function groupPastAlerts<Alert extends PastAlert>(
  alerts: Alert[],
  { system = new SystemMap(), groupBy = [] }: { system?: SystemMap; groupBy?: string[] } = {},
): Alert[][] {
  const counted = alerts.filter(({ name }) => !isHeartbeat(name));
  const starts = counted.map((alert) => ({ alert, at: alert.startedAt, isEnd: false }));
  const ends = counted.flatMap((alert) =>
    alert.endedAt === null ? [] : [{ alert, at: Math.max(alert.startedAt, alert.endedAt), isEnd: true }],
  );
  const incidents = new Outages<Alert>();
  const grouping = new Grouping(incidents);
  const outageOf = new Map<Alert, string>();
  const lastOutageOf = new Map<string, string>();
  for (const { alert, at, isEnd } of [...starts, ...ends].sort((a, b) => a.at - b.at)) {
    if (isEnd) {
      incidents.end(outageOf.get(alert) ?? null, at);
      continue;
    }
    const identity = identityOf(alert);
    const { id } = grouping.place(alert, groupingKeysOf(alert, system, groupBy), lastOutageOf.get(identity) ?? null);
    outageOf.set(alert, id);
    lastOutageOf.set(identity, id);
  }
  return [...incidents.byId.values()]
    .filter(({ mergedInto }) => !mergedInto)
    .map((outage) => outage.alerts.sort((a, b) => a.startedAt - b.startedAt));
}
