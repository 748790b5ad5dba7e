import { escapeMarkdown as plain } from '@inquest/client';
import type { Claim, Section } from '@inquest/contracts';
import type { Cited } from './draft';
import { utc, type Wording } from './wording';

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
  const alike = new Map<string, { numbers: string[]; text: string; command?: string }>();
  for (const { number, kind, title, source, query } of evidence.filter(({ id }) => cited.has(id))) {
    const [text, command] = kind === 'finding' ? [source ?? title, query || undefined] : [title];
    const key = `${text}\n${command}`;
    alike.set(key, { numbers: [...(alike.get(key)?.numbers ?? []), `E${number}`], text, command });
  }
  const sources = [...alike.values()].map(({ numbers, text, command }): Omit<Claim, 'id'> => ({
    text: `${numbers.join(', ')}: ${text}`,
    verification: 'computed',
    evidenceIds: [],
    command,
  }));
  const lists = [...sections, { title: words.sources, claims: sources }].filter(({ claims }) => claims.length);
  return `${[`# ${plain(headline)}`, ...lists.map(({ title, claims }) => `## ${title}\n\n${toList(claims, evidence, words)}`)].join('\n\n')}\n`;
}
