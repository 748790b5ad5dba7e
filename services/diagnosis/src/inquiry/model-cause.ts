import type { Analysis, Entity, ModelAccount, Suspect } from '@inquest/contracts';

type Cause = NonNullable<ModelAccount['cause']>;

const isSame = (a: Entity, b: Entity): boolean =>
  a.name === b.name && a.labels.cluster === b.labels.cluster && a.labels.namespace === b.labels.namespace;

/** A model may blame a pod, or a name that stands in several namespaces. The findings that it cites say what it means. */
function blamedBy({ blames, evidenceIds }: Cause, { findings, suspects, ruledOut }: Analysis): Entity {
  const isBlamed = (name?: string): boolean => name?.toLowerCase() === blames.toLowerCase();
  const about = findings.filter(({ entity, pod }) => isBlamed(entity.name) || isBlamed(pod));
  const { kind, name, labels }: Entity = about.find(({ id }) => evidenceIds.includes(id))?.entity ??
    [...suspects, ...ruledOut].find((entity) => isBlamed(entity.name)) ??
    about[0]?.entity ?? { kind: 'service', name: blames, labels: {} };
  return { kind, name, labels };
}

/**
 * The check proves that a model's sentence is true, but not that it names the cause, and a log line can mislead a
 * model. So the model's cause comes first only if the engine found none, and otherwise second.
 */
export function withModelCause(analysis: Analysis, { cause }: ModelAccount): Analysis {
  if (cause?.verification !== 'verified') return analysis;
  const blamed = blamedBy(cause, analysis);
  const isBlamed = (entity: Entity): boolean => isSame(entity, blamed);
  if (analysis.excused || analysis.neverCauses?.some(isBlamed)) return analysis;
  const engineIsSure = analysis.verdict === 'root_cause';
  const [leader] = analysis.suspects;
  if (engineIsSure && leader && isBlamed(leader)) return analysis;

  const ranked = analysis.suspects.find(isBlamed);
  const named: Suspect = {
    ...blamed,
    fault: cause.fault ?? ranked?.fault ?? 'behaviour',
    confidence: ranked?.confidence ?? 0,
    path: ranked?.path ?? [],
    namedByModel: true,
    reason: { en: cause.text, zh: cause.text },
    objection: analysis.ruledOut.find(isBlamed)?.reason,
    findingIds: cause.evidenceIds,
  };
  return {
    ...analysis,
    verdict: 'root_cause',
    suspects: analysis.suspects.filter((other) => other !== ranked).toSpliced(engineIsSure ? 1 : 0, 0, named),
    ruledOut: analysis.ruledOut.filter((entity) => !isBlamed(entity)),
  };
}
