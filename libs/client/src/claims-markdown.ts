import type { Claim } from '@inquest/contracts';
import { escapeMarkdown } from './escape-markdown';

export interface ClaimStyle {
  /** The Markdown that cites a piece of evidence. */
  cite: (evidenceId: string) => string;
  /** What goes before a model's sentence that was not verified. */
  labels: Partial<Record<Claim['verification'], string>>;
}

type Written = Omit<Claim, 'id'>;

/** Reports are read in many zones, so they say UTC. */
export const utc = (time: string): string => `${new Date(time).toISOString().slice(0, 19).replace('T', ' ')} UTC`;

/** The fence is longer than any run of backticks inside it, so the text cannot close it. */
function codeBlock(text: string): string {
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return [fence, ...text.split(/\r\n?|\n/), fence].map((line) => `  ${line}`).join('\n');
}

/** A claim's sentence with its citations, and below it any command. */
export function claimAsMarkdown(claim: Written, { cite, labels }: ClaimStyle): string {
  const { text, time, evidenceIds, command, verification, problems } = claim;
  const label = labels[verification] ?? (time && utc(time));
  const line = [
    label && `**${label}**`,
    escapeMarkdown(text),
    ...evidenceIds.map(cite),
    problems && `(${escapeMarkdown(problems.join(' '))})`,
  ]
    .filter(Boolean)
    .join(' ');
  return command ? `${line}\n${codeBlock(command)}` : line;
}

export const claimsAsList = (claims: Written[], style: ClaimStyle): string =>
  claims.map((claim) => `- ${claimAsMarkdown(claim, style)}`).join('\n');
