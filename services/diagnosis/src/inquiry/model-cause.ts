import type { Analysis, Suspect } from '@inquest/contracts';
import type { Inquired } from './inquiry';

/** A cause that the model named leads if its claim passed the check. The engine's own stays beside it. */
export function withModelCause(analysis: Analysis, { account: { cause }, fault }: Inquired): Analysis {
  if (cause?.verification !== 'verified') return analysis;
  const isBlamed = ({ name }: { name: string }): boolean => name.toLowerCase() === cause.blames.toLowerCase();
  const engineCause = analysis.verdict === 'root_cause' ? analysis.suspects[0] : undefined;
  if (engineCause && isBlamed(engineCause)) return analysis;

  const ranked = analysis.suspects.find(isBlamed);
  const {
    kind = 'service',
    name = cause.blames,
    labels = {},
  } = ranked ?? analysis.findings.map(({ entity }) => entity).find(isBlamed) ?? {};
  const named: Suspect = {
    ...{ kind, name, labels, fault, confidence: ranked?.confidence ?? 0, path: ranked?.path ?? [] },
    namedByModel: true,
    reason: { en: cause.text, zh: cause.text },
    findingIds: cause.evidenceIds,
  };
  return {
    ...analysis,
    verdict: 'root_cause',
    engineCause: engineCause?.name ?? null,
    suspects: [named, ...analysis.suspects.filter((other) => other !== ranked)],
  };
}
