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

export function toList(claims: Omit<Claim, 'id'>[], evidence: Cited[], words: Wording): string {
  const cite = (id: string): string => `[E${evidence.find((item) => item.id === id)!.number}](#evidence-${id})`;
  const items = claims.map(({ text, time, evidenceIds, command, verification, problems }) => {
    const label =
      verification === 'unverified' || verification === 'suggested' ? words[verification] : time && utc(time);
    const line = [
      label && `**${label}**`,
      plain(text),
      ...evidenceIds.map(cite),
      problems && `(${plain(problems.join(' '))})`,
    ]
      .filter(Boolean)
      .join(' ');
    return command ? `- ${line}\n${codeBlock(command)}` : `- ${line}`;
  });
  return items.join('\n');
}

export function toMarkdown(headline: string, sections: Section[], evidence: Cited[], words: Wording): string {
  const cited = new Set(sections.flatMap(({ claims }) => claims.flatMap(({ evidenceIds }) => evidenceIds)));
  // The Markdown is also read outside the console, where a citation has nothing to open.
  const sources = evidence
    .filter(({ id }) => cited.has(id))
    .map(({ number, kind, title, source, query }): Omit<Claim, 'id'> => {
      const text = `E${number}: ${kind === 'finding' ? (source ?? title) : title}`;
      return { text, verification: 'computed', evidenceIds: [], command: (kind === 'finding' && query) || undefined };
    });
  const lists = [...sections, { title: words.sources, claims: sources }].filter(({ claims }) => claims.length);
  return `${[`# ${plain(headline)}`, ...lists.map(({ title, claims }) => `## ${title}\n\n${toList(claims, evidence, words)}`)].join('\n\n')}\n`;
}
