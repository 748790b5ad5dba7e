import { firstSample, lastSample } from '@inquest/analysis';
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
  // An evidence item's finding has the item's id.
  const known = new Map(
    journal.evidence.flatMap(({ finding }) => (finding ? [[identity(finding), finding] as const] : [])),
  );
  const added: Evidence[] = [];
  const ids = new Map<string, string>();
  const findings = new Map<string, Finding>();
  for (const finding of analysis.findings) {
    let stored = known.get(identity(finding));
    if (!stored) {
      const stepId = sources[finding.source]?.id ?? null;
      const result = stepId ? journal.evidence.find((candidate) => candidate.stepId === stepId) : undefined;
      const times = finding.chart?.times ?? [];
      const item = journal.draft({
        kind: 'finding',
        status: 'ok',
        stepId,
        title: finding.text[language],
        source: result?.source ?? result?.title ?? null,
        excerpt: [finding.text[language], finding.selector ?? [], finding.examples ?? []].flat().join('\n'),
        query: finding.query ?? result?.query ?? null,
        link: finding.link ?? result?.link ?? null,
        from: times.length ? new Date(firstSample(times)).toISOString() : (result?.from ?? null),
        to: times.length ? new Date(lastSample(times)).toISOString() : (result?.to ?? null),
      });
      stored = { ...finding, id: item.id };
      item.finding = stored;
      known.set(identity(finding), stored);
      added.push(item);
    }
    ids.set(finding.id, stored.id);
    findings.set(stored.id, stored);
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
