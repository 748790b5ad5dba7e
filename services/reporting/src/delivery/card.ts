import { titleOf } from '@inquest/analysis/fault-names';
import { reviewedMarkdown } from '@inquest/client';
import type {
  AlertInput,
  Analysis,
  Claim,
  Incident,
  Language,
  Recovery,
  Review,
  Section,
  SectionKind,
  SeverityLevel,
  SkipReason,
} from '@inquest/contracts';
import type { DiagnosticView, IncidentView, ReportView } from '@inquest/db';
import { clip, type Message } from '../channels/message';
import { utc, WORDING } from '../composing/wording';
import { reviewedSections, UNREVIEWED } from './review';
import { historySections, type VerdictHistory } from './verdict-history';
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

const MAX_EVIDENCE = 3;
const MAX_UNEXAMINED = 2;
/** Keeps the longest card well inside Slack's 13,000 characters and Feishu's 30 KB. */
const MAX_CLAIM = 400;

type Sections = Message['sections'];

function claimsOf({ report }: CardFacts, kind: SectionKind): Claim[] {
  return (report?.sections as Section[] | undefined)?.find((section) => section.kind === kind)?.claims ?? [];
}

function listOf(title: string, texts: string[]): Sections {
  return texts.length ? [{ title, lines: texts.map((text) => `• ${clip(text, MAX_CLAIM)}`) }] : [];
}

function reported(facts: CardFacts): Sections {
  const { language, report, diagnostic } = facts;
  const { titles } = WORDING[language];
  const texts = (kind: SectionKind, count: number): string[] =>
    claimsOf(facts, kind)
      .slice(0, count)
      .map(({ text, verification }) =>
        verification === 'suggested' ? `${WORDING[language].suggested} ${text}` : text,
      );
  const named = diagnostic!.verdict === 'root_cause' && diagnostic!.status === 'succeeded';
  const [headline] = claimsOf(facts, 'verdict');
  // A cause with one finding must not be padded with those of other suspects.
  const evidence = claimsOf(facts, 'evidence').filter(
    ({ evidenceIds: [id] }) => !named || headline?.evidenceIds.includes(id!),
  );
  // A gap that cites no failed call says what was not examined.
  const unexamined = claimsOf(facts, 'gaps').filter(({ evidenceIds }) => evidenceIds.length === 0);
  const verdict = [
    ...(diagnostic!.status === 'failed' ? [] : unexamined.slice(0, MAX_UNEXAMINED).map(({ text }) => text)),
    // With a cause, the first claim is the headline with its confidence. Without one, the second is the best lead.
    ...(named ? texts('verdict', 3) : [report!.headline, ...texts('verdict', 2).slice(1)]),
    ...(diagnostic!.status === 'failed' ? texts('gaps', 1) : []),
    ...(diagnostic!.partial ? [CHAT_WORDING[language].partial] : []),
  ];
  return [
    { title: titles.verdict, lines: verdict.map((text) => clip(text, MAX_CLAIM)) },
    ...listOf(
      titles.evidence,
      evidence.slice(0, MAX_EVIDENCE).map(({ text }) => text),
    ),
    ...listOf(titles.next_steps, texts('next_steps', 1)),
  ];
}

function inProgress({ language, analysis }: CardFacts): Sections {
  const [words, { titles, causeHeadline }] = [CHAT_WORDING[language], WORDING[language]];
  const cause = analysis?.verdict === 'root_cause' && analysis.suspects[0];
  if (!cause) return [{ lines: [words.diagnosing] }];
  const evidence = cause.findingIds.flatMap(
    (id) => analysis.findings.find((finding) => finding.id === id)?.text[language] ?? [],
  );
  return [
    { title: titles.verdict, lines: [causeHeadline(cause.name, titleOf(cause, language)), words.firstVerdict] },
    ...listOf(titles.evidence, evidence.slice(0, MAX_EVIDENCE)),
  ];
}

function diagnosisOf(facts: CardFacts): Sections {
  const { incident, diagnostic, report, language } = facts;
  const words = CHAT_WORDING[language];
  const says = (line: string): Sections => [{ lines: [line] }];
  if (!diagnostic) return says(incident.skipped ? words.skipped[incident.skipped as SkipReason] : words.notDiagnosed);
  if (report) return reported(facts);
  if (diagnostic.status === 'cancelled') return says(words.stopped);
  return diagnostic.status === 'failed' ? says(WORDING[language].failedHeadline.broken) : inProgress(facts);
}

/** An alert's own address is shown in full and never put behind a button, which would vouch for it. */
function runbookOf(facts: CardFacts, diagnosisUrl: string): Pick<Message, 'sections' | 'links'> {
  const { language, diagnostic } = facts;
  const title = WORDING[language].titles.runbook;
  const [followed] = claimsOf(facts, 'runbook');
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
      evidence: claimsOf(facts, 'evidence')
        .slice(0, MAX_EVIDENCE)
        .map(({ text }) => text),
      markdown: report && reviewedMarkdown({ ...report, language: report.language as Language }, review),
      url: diagnosisUrl,
    },
  };
}

/** An incident as it stands. */
export function cardOf(facts: CardFacts): Message {
  const { incident, diagnostic, language, publicUrl, votes } = facts;
  const words = CHAT_WORDING[language];
  const [status, level] = [incident.status as Incident['status'], incident.level as SeverityLevel];
  const [incidentUrl, diagnosisUrl] = [
    `${publicUrl}/incidents/${incident.id}`,
    `${publicUrl}/diagnostics/${diagnostic?.id}`,
  ];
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
