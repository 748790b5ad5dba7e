import type { CheckedClaim, Evidence, Language, Statement } from '@inquest/contracts';

/** What is known to be true of a diagnostic. */
export interface CaseFile {
  evidence: Pick<
    Evidence,
    'id' | 'number' | 'stepId' | 'kind' | 'status' | 'title' | 'excerpt' | 'query' | 'from' | 'to' | 'finding'
  >[];
  /** Writes that a person approved and that succeeded. */
  actions: { stepId: string; tool: string; arguments: unknown }[];
}

/** Pure: the same statement and file always give the same result. */
export function check({ kind, text, cites, blames }: Statement, file: CaseFile, _language: Language): CheckedClaim {
  const cited = file.evidence.filter(({ number }) => cites.includes(number));
  const problems = [
    ...cites
      .filter((number) => !cited.some((item) => item.number === number))
      .map((number) => `E${number} does not exist.`),
    ...cited.filter(({ status }) => status === 'failed').map(({ number }) => `E${number} failed, so it shows nothing.`),
    ...(kind !== 'suggestion' && !cites.length ? ['It cites no evidence.'] : []),
    ...(blames && !cited.some(({ excerpt }) => excerpt.includes(blames))
      ? [`Its evidence does not name ${blames}.`]
      : []),
  ];
  const evidenceIds = cited.map(({ id }) => id);
  if (problems.length) return { text, evidenceIds, verification: 'unverified', problems };
  return { text, evidenceIds, verification: kind === 'suggestion' ? 'suggested' : 'verified' };
}
