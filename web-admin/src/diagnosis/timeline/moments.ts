import type { AlertInput } from '@inquest/contracts';
import type { Chain } from '../live/apply-events';

export interface Moment {
  time: number;
  kind: 'change' | 'onset' | 'sign' | 'alert' | 'related' | 'action' | 'inquest';
  text: string;
  evidenceIds: string[];
}

interface Words {
  language: 'en' | 'zh';
  onset: string;
  diagnosisStarted: string;
  done: (what: string, approver: string) => string;
  attempted: (what: string, approver: string) => string;
  alertFired: (name: string) => string;
  alertResolved: (name: string) => string;
  alertsFired: (name: string, count: number) => string;
}

const FIRST_SIGNS = 3;
const PLACES = 3;

const nameOf = ({ name, labels }: AlertInput): string | undefined => name ?? labels.alertname;

/** The incident's other alerts, one line for each name, so that a storm stays one line. */
function relatedMoments(alerts: AlertInput[], own: AlertInput | null, words: Words): Moment[] {
  const others = alerts.filter(
    ({ labels }) => !own || Object.entries(labels).some(([key, value]) => own.labels[key] !== value),
  );
  return [...new Set(others.map(nameOf))].flatMap((name = '') => {
    const named = others.filter((alert) => nameOf(alert) === name);
    const times = named.map(({ startsAt }) => Date.parse(startsAt ?? '')).filter((time) => time > 0);
    const places = [
      ...new Set(
        named.flatMap(
          ({ service, labels }) => labels.pod ?? service ?? labels.service ?? labels.node ?? labels.instance ?? [],
        ),
      ),
    ];
    const where = places.slice(0, PLACES).join(', ') + (places.length > PLACES ? ', …' : '');
    const text = [named.length > 1 ? words.alertsFired(name, named.length) : words.alertFired(name), where];
    return times.length > 0
      ? [{ time: Math.min(...times), kind: 'related', text: text.filter(Boolean).join(' · '), evidenceIds: [] }]
      : [];
  });
}

/** Changes, the onset, its first signs, the alerts and what was done, in order. */
export function momentsOf({ task, toolAudits, evidence }: Chain, incidentAlerts: AlertInput[], words: Words): Moment[] {
  const { analysis, alert } = task;
  const findings = analysis?.findings ?? [];
  const at = (
    time: string | null | undefined,
    kind: Moment['kind'],
    text: string,
    evidenceIds: string[] = [],
  ): Moment[] =>
    // Alertmanager writes the year 1 for a time that it does not have.
    time && Date.parse(time) > 0 ? [{ time: Date.parse(time), kind, text, evidenceIds }] : [];
  const cause = task.verdict === 'root_cause' ? task.suspects[0] : undefined;
  const signs = (cause?.findingIds ?? []).flatMap((id) => findings.find((finding) => finding.id === id) ?? []);
  const alertName = (alert && nameOf(alert)) ?? task.title;
  return [
    ...(analysis?.changes ?? []).flatMap(({ time, service, kind, description }) => {
      const cited = findings.filter(
        (item) =>
          item.kind === 'change' && item.entity.name === service && Date.parse(item.since ?? '') === Date.parse(time),
      );
      return at(
        time,
        'change',
        `${service} · ${kind} · ${description}`,
        cited.map(({ id }) => id),
      );
    }),
    ...at(cause && analysis?.onset, 'onset', words.onset, cause?.reasonFindingIds?.slice(0, 1)),
    ...signs
      .filter(({ kind }) => kind !== 'change' && kind !== 'alert')
      // The verdict already says what began at the onset.
      .filter(({ since }) => Date.parse(since ?? '') !== Date.parse(analysis?.onset ?? ''))
      // Signs that began together are mostly one thing, measured in several ways.
      .filter(({ since }, index, all) => all.findIndex((sign) => sign.since === since) === index)
      .slice(0, FIRST_SIGNS)
      .flatMap(({ id, since, text }) => at(since, 'sign', text[words.language], [id])),
    ...at(alert?.startsAt, 'alert', words.alertFired(alertName)),
    ...at(alert?.status === 'resolved' ? alert.endsAt : null, 'alert', words.alertResolved(alertName)),
    ...relatedMoments(incidentAlerts, alert, words),
    ...at(task.createdAt, 'inquest', words.diagnosisStarted),
    ...toolAudits.flatMap(({ stepId, startedAt, connectionName, tool, status, approvedByName }) => {
      if (!approvedByName) return [];
      const say = status === 'ok' || status === 'empty' ? words.done : words.attempted;
      const cited = evidence.filter((item) => item.stepId === stepId).map(({ id }) => id);
      return at(startedAt, 'action', say(`${connectionName} · ${tool}`, approvedByName), cited);
    }),
  ].sort((a, b) => a.time - b.time);
}
