import { answerOf } from '@inquest/analysis/answer';
import type { Claim, Diagnostic, Language } from '@inquest/contracts';

type Task = Pick<Diagnostic, 'analysis' | 'verdict' | 'suspects' | 'partial' | 'report'>;

/** A report is in the workspace's language. The engine's steps and gaps are known in both, so the reader gets their own. */
export function translated(claims: Claim[], task: Task, language: Language): Claim[] {
  const { analysis, verdict, suspects, partial, report } = task;
  if (!analysis || !verdict || !report || report.language === language) return claims;
  const textsIn = (wanted: Language): string[] => [
    ...answerOf({ ...analysis, verdict, suspects }, wanted, partial).steps.map(({ text }) => text),
    ...analysis.gaps.map((gap) => gap[wanted]),
  ];
  const written = textsIn(report.language);
  const read = textsIn(language);
  return claims.map((claim) => ({ ...claim, text: read[written.indexOf(claim.text)] ?? claim.text }));
}
