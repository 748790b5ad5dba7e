import { reviewedMarkdown, utc } from '@inquest/client';
import type {
  AlertInput,
  Analysis,
  Incident,
  Language,
  Recovery,
  Review,
  SeverityLevel,
  SkipReason,
} from '@inquest/contracts';
import type { DiagnosticView, IncidentView, ReportView } from '@inquest/db';
import { clip, type Message } from '../channels/message';
import { WORDING } from '../composing/wording';
import { reviewedSections, UNREVIEWED } from './review';
import { historySections, type VerdictHistory } from './verdict-history';
import { claimsOf, firstVerdict, MAX_CLAIM, proofOf, reportedVerdict } from './verdict';
import { CHAT_WORDING } from './wording';

export interface CardFacts {
  language: Language;
  publicUrl: string;
  incident: IncidentView;
  diagnostic: Pick<
    DiagnosticView,
    'id' | 'status' | 'partial' | 'planOrigin' | 'verdict' | 'alert' | 'reportMessageId'
  > | null;
  /** Until there is a report. */
  analysis: Analysis | null;
  report: ReportView | null;
  review?: Review;
  history?: VerdictHistory;
  recovery?: Recovery | null;
  votes: number;
}

type Sections = Message['sections'];

function diagnosisOf(facts: CardFacts): Sections {
  const { incident, diagnostic, report, language } = facts;
  const words = CHAT_WORDING[language];
  const says = (line: string): Sections => [{ lines: [line] }];
  if (!diagnostic) return says(incident.skipped ? words.skipped[incident.skipped as SkipReason] : words.notDiagnosed);
  if (report) return reportedVerdict(report, diagnostic, language);
  if (diagnostic.status === 'cancelled') return says(words.stopped);
  return diagnostic.status === 'failed'
    ? says(WORDING[language].failedHeadline.broken)
    : firstVerdict(facts.analysis, language);
}

/** A link from an alert is shown in full and never as a button, which would make it look trusted. */
function runbookOf(facts: CardFacts, diagnosisUrl: string): Pick<Message, 'sections' | 'links'> {
  const { language, diagnostic } = facts;
  const title = WORDING[language].titles.runbook;
  const [followed] = claimsOf(facts.report, 'runbook');
  if (followed && diagnostic?.planOrigin === 'runbook')
    return {
      sections: [{ title, lines: [clip(followed.text, MAX_CLAIM)] }],
      links: [{ label: title, url: `${diagnosisUrl}?evidence=${followed.evidenceIds[0]}` }],
    };
  const address = (diagnostic?.alert as AlertInput | null | undefined)?.annotations?.runbook_url;
  return { sections: address ? [{ title, lines: [CHAT_WORDING[language].alertsRunbook(address)] }] : [], links: [] };
}

function dataOf(facts: CardFacts, incidentUrl: string, diagnosisUrl: string): Message['data'] {
  const { incident, diagnostic, report, review = UNREVIEWED } = facts;
  const { id, title, summary, status, resolution, severity, level, service, labels } = incident;
  const { alertCount, firingCount, mergedIntoId, startedAt, resolvedAt } = incident;
  return {
    incident: {
      id,
      title,
      summary,
      status,
      resolution,
      severity,
      level,
      service,
      labels,
      alertCount,
      firingCount,
      mergedIntoId,
      startedAt,
      resolvedAt,
      recovery: facts.recovery ?? null,
      url: incidentUrl,
    },
    diagnosis: diagnostic && {
      id: diagnostic.id,
      status: diagnostic.status,
      partial: diagnostic.partial,
      verdict: diagnostic.verdict,
      ...review,
      headline: review.correction?.cause ?? report?.headline ?? null,
      evidence: proofOf(report),
      markdown: report && reviewedMarkdown({ ...report, language: report.language as Language }, review),
      url: diagnosisUrl,
    },
  };
}

/** Builds the card for an incident's current state. */
export function cardOf(facts: CardFacts): Message {
  const { incident, diagnostic, language, publicUrl, votes } = facts;
  const words = CHAT_WORDING[language];
  const status = incident.status as Incident['status'];
  const level = incident.level as SeverityLevel;
  const incidentUrl = `${publicUrl}/incidents/${incident.id}`;
  const diagnosisUrl = `${publicUrl}/diagnostics/${diagnostic?.id}`;
  const data = dataOf(facts, incidentUrl, diagnosisUrl);
  const title = [incident.title, incident.service].filter(Boolean).join(' · ');
  if (status === 'merged') {
    const links = [{ label: words.openIncident, url: `${publicUrl}/incidents/${incident.mergedIntoId}` }];
    return { title, tone: 'plain', note: title, sections: [{ lines: [words.merged] }], links, data };
  }
  const runbook = runbookOf(facts, diagnosisUrl);
  const note = [
    words.levels[level],
    incident.resolution === 'stale' ? words.stale : words.statuses[status],
    words.alerts(incident.firingCount, incident.alertCount),
    words.since(utc(incident.startedAt.toISOString())),
  ];
  return {
    title,
    tone:
      status === 'resolved' && facts.recovery?.state !== 'not_recovered'
        ? 'calm'
        : level === 'critical'
          ? 'critical'
          : 'warning',
    note: note.join(' · '),
    sections: [
      ...(facts.recovery ? [{ lines: [clip(facts.recovery.text[language], MAX_CLAIM)] }] : []),
      ...(incident.summary ? [{ lines: [clip(incident.summary, MAX_CLAIM)] }] : []),
      ...reviewedSections(diagnosisOf(facts), facts.review ?? UNREVIEWED, language),
      ...(facts.history ? historySections(facts.history, language) : []),
      ...runbook.sections,
    ],
    links: [
      ...(diagnostic ? [{ label: words.openDiagnosis, url: diagnosisUrl }] : []),
      { label: words.openIncident, url: incidentUrl },
      ...runbook.links,
    ],
    vote: diagnostic?.reportMessageId ? { label: words.vote(votes), messageId: diagnostic.reportMessageId } : undefined,
    urgent: status === 'open',
    data,
  };
}
