import { answerOf } from '@inquest/analysis/answer';
import type { Analysis, Claim, Language, Section, SectionKind } from '@inquest/contracts';
import type { DiagnosticView, ReportView } from '@inquest/db';
import { clip, inert, type Message } from '../channels/message';
import { WORDING } from '../composing/wording';
import { CHAT_WORDING } from './wording';

const MAX_VERDICT_LINES = 5;
const MAX_EVIDENCE = 2;
const MAX_PROOF = 3;
const MAX_UNEXAMINED = 2;
/** Keeps the longest card well inside Slack's 13,000 characters and Feishu's 30 KB. */
export const MAX_CLAIM = 400;

type Sections = Message['sections'];

export function claimsOf(report: ReportView | null, kind: SectionKind): Claim[] {
  return (report?.sections as Section[] | undefined)?.find((section) => section.kind === kind)?.claims ?? [];
}

const textsOf = (claims: Pick<Claim, 'text' | 'role'>[]): string[] =>
  claims.filter(({ role }) => role !== 'aside').map(({ text }) => clip(text, MAX_CLAIM));

const sectionOf = (title: string | undefined, lines: string[]): Sections => (lines.length ? [{ title, lines }] : []);

/** A command is shown only if a chat would show it unchanged, and never one that a model wrote. */
function stepOf({ text, command, verification }: Claim, language: Language): string[] {
  if (verification === 'suggested') return [clip(`${WORDING[language].suggested} ${text}`, MAX_CLAIM)];
  if (!command) return [clip(text, MAX_CLAIM)];
  const isIntact = inert(command, MAX_CLAIM) === command;
  return [clip(text, MAX_CLAIM), isIntact ? command : CHAT_WORDING[language].commandElsewhere];
}

/** What is broken, who suffers and what to do, and then the proof and the window that was read. */
export function reportedVerdict(
  report: ReportView,
  { status, partial }: Pick<DiagnosticView, 'status' | 'partial'>,
  language: Language,
): Sections {
  const { titles } = WORDING[language];
  const gaps = claimsOf(report, 'gaps');
  // A gap that cites no failed call says what was not examined.
  const unexamined = gaps.filter(({ evidenceIds }) => evidenceIds.length === 0);
  const warnings = [
    ...textsOf(unexamined.slice(0, MAX_UNEXAMINED)),
    ...(partial && (unexamined.length === 0 || unexamined.length < gaps.length)
      ? [CHAT_WORDING[language].partial]
      : []),
  ];
  const headline = clip(report.headline, MAX_CLAIM);
  const verdict =
    status === 'failed'
      ? [headline, ...textsOf(gaps.slice(0, 1))]
      : [...warnings, headline, ...textsOf(claimsOf(report, 'verdict')).slice(0, MAX_VERDICT_LINES)];
  const [step] = claimsOf(report, 'next_steps');
  const evidence = textsOf(claimsOf(report, 'evidence')).slice(0, MAX_EVIDENCE);
  return [
    { title: titles.verdict, lines: verdict },
    ...sectionOf(titles.next_steps, step ? stepOf(step, language) : []),
    ...sectionOf(
      titles.evidence,
      evidence.map((text) => `• ${text}`),
    ),
    ...sectionOf(undefined, textsOf(claimsOf(report, 'summary').filter(({ role }) => role === 'basis'))),
  ];
}

/** Until there is a report. */
export function firstVerdict(analysis: Analysis | null, language: Language): Sections {
  const words = CHAT_WORDING[language];
  if (analysis?.verdict !== 'root_cause') return [{ lines: [words.diagnosing] }];
  const { headline, lines } = answerOf(analysis, language);
  const verdict = [...textsOf([{ text: headline }, ...lines]), words.firstVerdict];
  return [{ title: WORDING[language].titles.verdict, lines: verdict }];
}

/** The sentences that rest on evidence, for a program. */
export function proofOf(report: ReportView | null): string[] {
  return [...claimsOf(report, 'verdict'), ...claimsOf(report, 'evidence')]
    .filter(({ evidenceIds, role }) => evidenceIds.length > 0 && role !== 'aside')
    .slice(0, MAX_PROOF)
    .map(({ text }) => text);
}
