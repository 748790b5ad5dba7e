import type { Alert, Firing, Labels } from '@inquest/contracts';
import type { PastAlert as Grouped } from '@inquest/grouping';
import { alertOf } from '../alerts/redacted-alert';
import { fingerprintOf } from '../alerts/fingerprint';
import { rankOf } from '../alerts/severity';

/** One episode of an alert. Times are in milliseconds. */
export interface PastAlert extends Grouped {
  alert: Alert;
  rank: number;
}

/** Two servers evaluate a rule up to an interval apart, and Alertmanager's times are not those of the samples. */
const SLACK_MS = 60_000;
/** These tell apart the servers of a redundant pair, which raise the same alerts. */
const REPLICA_LABELS = ['prometheus_replica', 'replica', '__replica__', 'rule_replica'];

export function pastAlert(alert: Alert, startedAt: number, endedAt: number | null): PastAlert {
  return { alert, name: alert.name, labels: alert.labels, rank: rankOf(alert.severity), startedAt, endedAt };
}

export function fromFiring({ labels, startsAt, endsAt }: Firing, source: string): PastAlert {
  const alert = alertOf({
    fingerprint: fingerprintOf(labels),
    status: endsAt ? 'resolved' : 'firing',
    startsAt,
    endsAt,
    stableStart: true,
    labels,
    annotations: {},
    context: {},
    source,
  });
  return pastAlert(alert, startsAt, endsAt);
}

const isWithin = (some: Labels, all: Labels): boolean =>
  Object.entries(some).every(([name, value]) => all[name] === value || REPLICA_LABELS.includes(name));

/** Whether two records are of one episode. One of them may have external labels that the other lacks. */
function isSame(a: PastAlert, b: PastAlert): boolean {
  const overlap =
    a.startedAt <= (b.endedAt ?? Infinity) + SLACK_MS && b.startedAt <= (a.endedAt ?? Infinity) + SLACK_MS;
  return overlap && (isWithin(a.labels, b.labels) || isWithin(b.labels, a.labels));
}

function indexOf(alerts: PastAlert[]): (alert: PastAlert) => PastAlert[] {
  const keyOf = ({ name, labels }: PastAlert): string => JSON.stringify([name, labels.instance, labels.pod]);
  const index = new Map<string, PastAlert[]>();
  for (const each of alerts) if (!index.get(keyOf(each))?.push(each)) index.set(keyOf(each), [each]);
  return (alert) => index.get(keyOf(alert))?.filter((other) => isSame(alert, other)) ?? [];
}

/**
 * Lists each episode once, the earliest first. The times come from Prometheus's series. The annotations, the external
 * labels and the rule come from the copy that Inquest received.
 */
export function combine(ofServers: PastAlert[][], received: PastAlert[]): PastAlert[] {
  let recorded: PastAlert[] = [];
  for (const alerts of ofServers) {
    const copiesOf = indexOf(recorded);
    recorded = recorded.concat(alerts.filter((each) => !copiesOf(each).length));
  }
  const receivedCopiesOf = indexOf(received);
  const used = new Set<PastAlert>();
  const enriched = recorded.map((each) => {
    const distance = (copy: PastAlert): number => Math.abs(copy.startedAt - each.startedAt);
    const [copy] = receivedCopiesOf(each).sort((a, b) => distance(a) - distance(b));
    if (!copy) return each;
    used.add(copy);
    const { status, startsAt, endsAt } = each.alert;
    return pastAlert({ ...copy.alert, status, startsAt, endsAt }, each.startedAt, each.endedAt);
  });
  return [...enriched, ...received.filter((each) => !used.has(each))].sort(
    (a, b) => a.startedAt - b.startedAt || a.alert.fingerprint.localeCompare(b.alert.fingerprint),
  );
}
