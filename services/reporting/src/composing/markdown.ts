import { claimAsMarkdown, claimsAsList, type ClaimStyle, escapeMarkdown } from '@inquest/client';
import type { Claim, Section, SectionKind } from '@inquest/contracts';
import type { Cited } from './draft';
import type { Wording } from './wording';

/** These make the opening, which has no headings. */
const OPENING: SectionKind[] = ['gaps', 'verdict', 'next_steps'];

const labelsOf = ({ unverified, suggested }: Wording): ClaimStyle['labels'] => ({ unverified, suggested });
const markOf = (id: string, evidence: Cited[]): string => `[E${evidence.find((item) => item.id === id)?.number}]`;

export function toList(claims: Claim[], evidence: Cited[], words: Wording): string {
  return claimsAsList(claims, { labels: labelsOf(words), cite: (id) => `${markOf(id, evidence)}(#evidence-${id})` });
}

/** The Markdown is also read outside the console, where a citation has nothing to open. */
function sourcesOf(cited: Cited[], selectors: Map<string, string | undefined>): Omit<Claim, 'id'>[] {
  const alike = new Map<string, { numbers: string[]; text: string; command?: string }>();
  for (const { id, number, kind, title, source, query } of cited) {
    const text = kind === 'finding' ? (source ?? title) : title;
    const command = kind === 'finding' ? query || selectors.get(id) : undefined;
    const key = `${text}\n${command}`;
    alike.set(key, { numbers: [...(alike.get(key)?.numbers ?? []), `E${number}`], text, command });
  }
  return [...alike.values()].map(({ numbers, text, command }) => ({
    text: `${numbers.join(', ')}: ${text}`,
    verification: 'computed',
    evidenceIds: [],
    command,
  }));
}

/** Any gap, then why and who suffers, then what to do. */
function openingOf(sections: Section[], style: ClaimStyle, words: Wording): string[] {
  const [gaps = [], verdict = [], steps = []] = OPENING.map(
    (kind) => sections.find((section) => section.kind === kind)?.claims,
  );
  const paragraph = (claims: Claim[]): string => claims.map((claim) => claimAsMarkdown(claim, style)).join(' ');
  const [first, ...later] = steps;
  return [
    gaps.length > 0 && `**${words.gapLabel}** ${paragraph(gaps)}`,
    paragraph(verdict.filter(({ role }) => role !== 'aside')),
    first && `**${words.nextLabel}** ${claimAsMarkdown(first, style)}`,
    claimsAsList(later, style),
    paragraph(verdict.filter(({ role }) => role === 'aside')),
  ].flatMap((block) => block || []);
}

export function toMarkdown(
  { headline, sections }: { headline: string; sections: Section[] },
  evidence: Cited[],
  selectors: Map<string, string | undefined>,
  words: Wording,
): string {
  const ids = new Set(sections.flatMap(({ claims }) => claims.flatMap(({ evidenceIds }) => evidenceIds)));
  const cited = evidence.filter(({ id }) => ids.has(id));
  const style: ClaimStyle = { labels: labelsOf(words), cite: (id) => markOf(id, evidence) };
  const lists = [
    ...sections.filter(({ kind }) => !OPENING.includes(kind)),
    { title: words.sources, claims: sourcesOf(cited, selectors) },
  ].filter(({ claims }) => claims.length);
  const blocks = [
    `# ${escapeMarkdown(headline)}`,
    ...openingOf(sections, style, words),
    ...lists.map(({ title, claims }) => `## ${title}\n\n${claimsAsList(claims, style)}`),
    cited.map(({ id, number }) => `[E${number}]: #evidence-${id}`).join('\n'),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
