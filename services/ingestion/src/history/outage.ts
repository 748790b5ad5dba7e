import type { Alert, IncidentRules, PastOutage } from '@inquest/contracts';
import { admit } from '../rules/admission';
import type { PastAlert } from './past-alert';

/** A diagnosis knows only what had happened this long after the alert fired. */
const KNOWN_AFTER_MS = 60_000;
/** A diagnosis accepts at most this many related alerts. */
const MAX_ALERTS = 100;
const NEVER_DIAGNOSED = { diagnosisCount: 0, diagnosedNames: [], diagnosedRank: -1, lookAgain: false };

type Group = (alerts: PastAlert[]) => PastAlert[][];

const iso = (time: number): string => new Date(time).toISOString();

/** Finds the alert that the rules would diagnose, and its agent. The hourly limit applies only to live incidents. */
function leadOf(alerts: PastAlert[], { rules }: IncidentRules): { lead: PastAlert; agentId: string | null } | null {
  const candidates = alerts.map(({ name, labels, rank }, at) => ({ id: String(at), name, rank, labels }));
  const admission = admit(NEVER_DIAGNOSED, candidates, { rules, hourlyCap: Number.MAX_SAFE_INTEGER }, 0);
  if (admission.outcome !== 'diagnose') return null;
  const lead = alerts[Number(admission.lead.id)];
  return lead ? { lead, agentId: admission.agentId } : null;
}

const endedBy = ({ endedAt }: PastAlert, time: number): boolean => endedAt !== null && endedAt <= time;

function asOf(past: PastAlert, time: number): Alert {
  const alert = { ...past.alert, startsAt: iso(past.startedAt) };
  return endedBy(past, time) ? alert : { ...alert, status: 'firing', endsAt: null };
}

/** A group of alerts, the earliest first, as an outage. Null if the rules would have diagnosed none of them. */
export function outageOf(alerts: PastAlert[], rules: IncidentRules, group: Group, now: number): PastOutage | null {
  const first = leadOf(alerts, rules);
  if (!first) return null;
  const knownAt = Math.min(first.lead.startedAt + KNOWN_AFTER_MS, now);
  // A later alert may be all that ties two of the early ones together.
  const early = group(alerts.filter(({ startedAt }) => startedAt <= knownAt));
  const known = (early.find((members) => members.includes(first.lead)) ?? [first.lead]).toSorted(
    (a, b) => +endedBy(a, knownAt) - +endedBy(b, knownAt) || b.rank - a.rank || a.startedAt - b.startedAt,
  );
  const { lead, agentId } = leadOf(known, rules) ?? first;
  const end = alerts.reduce((latest, { endedAt }) => Math.max(latest, endedAt ?? Infinity), 0);
  return {
    startsAt: iso((alerts[0] ?? lead).startedAt),
    endsAt: end === Infinity ? null : iso(end),
    alerts: alerts.slice(0, MAX_ALERTS).map(({ alert }) => alert),
    alertCount: alerts.length,
    known: {
      at: iso(knownAt),
      alert: asOf(lead, knownAt),
      relatedAlerts: known
        .filter((each) => each !== lead)
        .slice(0, MAX_ALERTS)
        .map((each) => asOf(each, knownAt)),
      agentId,
    },
  };
}

/** At most `limit` of the outages, the newest first. Those of the alerts that fire most often are left out first. */
export function limitOutages(outages: PastOutage[], limit: number): PastOutage[] {
  const newestFirst = outages.toSorted((a, b) => b.startsAt.localeCompare(a.startsAt));
  const seen = new Map<string, number>();
  const ranked = newestFirst.map((outage) => {
    const { fingerprint } = outage.known.alert;
    const repeats = seen.get(fingerprint) ?? 0;
    seen.set(fingerprint, repeats + 1);
    return { outage, repeats };
  });
  const chosen = new Set(ranked.toSorted((a, b) => a.repeats - b.repeats).slice(0, limit));
  return ranked.filter((each) => chosen.has(each)).map(({ outage }) => outage);
}
