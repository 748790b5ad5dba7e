import type { Claim, Section } from '@inquest/contracts';
import type { Cited } from './draft';
import { utc, type Wording } from './wording';

/** Keeps text from becoming markup. An underscore inside a word is already plain, and metric names stay searchable. */
export function plain(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/[\\`*[\]<>|~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[#+=-]|#(?=#*$)|(?<=^\d+)[.)]/gu, '\\$&');
}

/** The fence is longer than any run of backticks inside it, so the text cannot close it. */
function codeBlock(text: string): string {
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return [fence, ...text.split(/\r\n?|\n/), fence].map((line) => `  ${line}`).join('\n');
}

export function toMarkdown(headline: string, sections: Section[], evidence: Cited[], words: Wording): string {
  const byId = new Map(evidence.map((item) => [item.id, item]));
  const cite = (id: string): string => `[E${byId.get(id)!.number}](#evidence-${id})`;
  const item = ({ text, time, evidenceIds, command }: Claim): string => {
    const line = [time && `**${utc(time)}**`, plain(text), ...evidenceIds.map(cite)].filter(Boolean).join(' ');
    return command ? `- ${line}\n${codeBlock(command)}` : `- ${line}`;
  };
  const cited = new Set(sections.flatMap(({ claims }) => claims.flatMap(({ evidenceIds }) => evidenceIds)));
  // The Markdown is also read outside the console, where a citation has nothing to open.
  const sources = evidence
    .filter(({ id }) => cited.has(id))
    .map(({ id, kind, title, source, query }) =>
      item({
        id,
        verification: 'computed',
        evidenceIds: [],
        text: `E${byId.get(id)!.number}: ${kind === 'finding' ? (source ?? title) : title}`,
        command: (kind === 'finding' && query) || undefined,
      }),
    );
  const blocks = [
    `# ${plain(headline)}`,
    ...sections.map(({ title, claims }) => `## ${title}\n\n${claims.map(item).join('\n')}`),
    ...(sources.length ? [`## ${words.sources}\n\n${sources.join('\n')}`] : []),
  ];
  return `${blocks.join('\n\n')}\n`;
}
