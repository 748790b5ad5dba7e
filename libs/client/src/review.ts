import type { Language, Report, Review } from '@inquest/contracts';
import { escapeMarkdown } from './escape-markdown';

export const REVIEW_WORDING: Record<Language, Record<'cause' | 'byPerson' | 'fix' | 'rejected', string>> = {
  en: {
    cause: 'Cause',
    byPerson: "A person gave this cause, in place of Inquest's verdict.",
    fix: 'What fixed it',
    rejected: 'What Inquest had concluded',
  },
  zh: {
    cause: '原因',
    byPerson: '此原因由人工给出，取代了 Inquest 的结论。',
    fix: '修复方法',
    rejected: 'Inquest 原先的结论',
  },
};

/**
 * Adds people's review to a report's Markdown. A correction goes first, and the report follows it, marked as rejected.
 */
export function reviewedMarkdown(
  { markdown, language }: Pick<Report, 'markdown' | 'language'>,
  { correction, fix }: Review,
): string {
  const words = REVIEW_WORDING[language];
  const fixed = fix ? `## ${words.fix}\n\n${escapeMarkdown(fix)}\n\n` : '';
  if (!correction) return markdown.replace(/^(?=## )/m, () => fixed);
  // Code in a report is indented, so only headings start a line with a hash.
  const rejected = markdown.replace(/^#/gm, '##').replace('## ', `## ${words.rejected}\n\n`);
  return `# ${escapeMarkdown(correction.cause)}\n\n${words.byPerson}\n\n${fixed}${rejected}`;
}
