import type { Analysis, Evidence, Finding, Language, Suspect } from '@inquest/contracts';
import type { StoredStep } from '../journal/entry';
import type { Journal } from '../journal/journal';

const identity = ({ text, selector, query, since }: Finding): string =>
  JSON.stringify([text.en, selector, query, since]);

/**
 * Makes each finding a piece of evidence, unless an earlier analysis already has, and gives the finding that evidence's
 * id. From then on, citing a finding and citing evidence are the same thing.
 */
export function asEvidence(
  journal: Journal,
  analysis: Analysis,
  sources: StoredStep[],
  language: Language,
): { analysis: Analysis; added: Evidence[] } {
  const known = new Map(
    journal.evidence.flatMap((item) => (item.finding ? [[identity(item.finding), item] as const] : [])),
  );
  const added: Evidence[] = [];
  const ids = new Map<string, string>();
  const findings = new Map<string, Finding>();
  for (const finding of analysis.findings) {
    let item = known.get(identity(finding));
    if (!item) {
      const stepId = sources[finding.source]?.id ?? null;
      const result = stepId ? journal.evidence.find((candidate) => candidate.stepId === stepId) : undefined;
      const times = finding.chart?.times ?? [];
      item = journal.draft({
        kind: 'finding',
        status: 'ok',
        stepId,
        title: finding.text[language],
        source: result?.source ?? result?.title ?? null,
        excerpt: [finding.text[language], finding.selector ?? [], finding.examples ?? []].flat().join('\n'),
        query: finding.query ?? result?.query ?? null,
        link: finding.link ?? result?.link ?? null,
        from: times.length ? new Date(times[0]!).toISOString() : (result?.from ?? null),
        to: times.length ? new Date(times.at(-1)!).toISOString() : (result?.to ?? null),
      });
      item.finding = { ...finding, id: item.id };
      known.set(identity(finding), item);
      added.push(item);
    }
    ids.set(finding.id, item.id);
    findings.set(item.id, item.finding!);
  }
  const renamed = (old: string[]): string[] => [...new Set(old.flatMap((id) => ids.get(id) ?? []))];
  const cite = <Item extends { findingIds: string[] }>(item: Item): Item => ({
    ...item,
    findingIds: renamed(item.findingIds),
  });
  const citeSuspect = ({ impact, reasonFindingIds, ...suspect }: Suspect): Suspect => ({
    ...cite(suspect),
    ...(reasonFindingIds && { reasonFindingIds: renamed(reasonFindingIds) }),
    ...(impact && { impact: cite(impact) }),
  });
  return {
    added,
    analysis: {
      ...analysis,
      findings: [...findings.values()],
      suspects: analysis.suspects.map(citeSuspect),
      ruledOut: analysis.ruledOut.map(cite),
      ...(analysis.excused && { excused: citeSuspect(analysis.excused) }),
    },
  };
}
