import { createHash } from 'node:crypto';
import { sentenceOf } from '@inquest/analysis/fault-names';
import type { AlertInput, Analysis, Language } from '@inquest/contracts';
import type { Case, DiagnosticView } from '@inquest/db';
import { alertNameOf, symptomsText } from '../language/symptoms';
import { featuresOf, keyTerms, mechanismOf } from './features';
import { audienceOf } from './groups';

type Occurrence = Pick<
  Case,
  'signature' | 'audience' | 'title' | 'symptoms' | 'findings' | 'cause' | 'partial' | 'features' | 'seenAt'
>;

const FINDINGS_KEPT = 5;

/** What is remembered of a diagnosis that succeeded. */
export function occurrenceOf(diagnostic: DiagnosticView & { fromBacktest: boolean }, language: Language): Occurrence {
  const { title, query, service, partial, fromSnapshot, fromBacktest } = diagnostic;
  const alert = diagnostic.alert as AlertInput | null;
  const { suspects = [], findings = [] } = (diagnostic.analysis as Analysis | null) ?? {};
  const culprit = diagnostic.verdict === 'root_cause' ? suspects[0] : undefined;
  const supports = ({ id }: { id: string }): number => Number(culprit?.findingIds.includes(id) ?? false);
  const identity = [
    alertNameOf(alert) || keyTerms(query ?? title).sort(),
    [service, alert?.labels.cluster, alert?.labels.namespace],
    culprit && [culprit.kind, culprit.name, culprit.fault, ...mechanismOf(culprit)],
  ];
  return {
    signature: createHash('sha256').update(JSON.stringify(identity)).digest('base64url'),
    audience: audienceOf(diagnostic),
    title,
    symptoms: symptomsText({ alert, query }),
    findings: findings
      .toSorted((a, b) => supports(b) - supports(a))
      .slice(0, FINDINGS_KEPT)
      .map(({ text }) => text[language]),
    cause: culprit ? sentenceOf(culprit, language) : null,
    // A snapshot may be the sample, or come from another system, and nobody may have read a backtest's verdict. So
    // these too count only once a person has reviewed them.
    partial: partial || fromSnapshot || fromBacktest,
    features: featuresOf({ alert, query, suspects: culprit ? [culprit] : [], findings }),
    seenAt: fromBacktest ? diagnostic.noticedAt : diagnostic.createdAt,
  };
}
