import { escapeMarkdown, REVIEW_WORDING } from '@inquest/client';
import type { Report, Review, SectionKind } from '@inquest/contracts';
import { reviewedBodies } from './reviewed';

/** A heading, the report's sections that go under it, and what is left for the people who were there. */
type Chapter = [heading: string, from: SectionKind[], prompt?: string];

const WORDING: Record<
  Report['language'],
  { title: string; note: (url: string) => string; unconfirmed: string; chapters: Chapter[] }
> = {
  en: {
    title: 'Post-mortem draft',
    note: (url) => `Drafted from [this diagnosis](${url}).`,
    unconfirmed: "The cause is Inquest's verdict until someone confirms it.",
    chapters: [
      ['What happened', ['summary']],
      ['Impact', [], 'To fill in: who was affected, how badly, and for how long.'],
      ['Timeline', ['timeline'], 'To fill in: when people were paged, mitigated and recovered.'],
      ['Cause', ['verdict']],
      ['Evidence', ['evidence']],
      ['Ruled out', ['ruled_out']],
      ['Not known', ['gaps', 'unchecked']],
      ['Unverified claims', ['unverified']],
      ['Earlier incidents', ['similar']],
      ['Resolution', ['actions'], 'To fill in: what ended the incident.'],
      ['Lessons', [], 'To fill in: what went well, what went badly, and where you were lucky.'],
      ['Suggested follow-ups', ['next_steps'], 'To fill in: an owner and a date for each.'],
    ],
  },
  zh: {
    title: '复盘草稿',
    note: (url) => `根据[此诊断](${url})生成。`,
    unconfirmed: '在有人确认之前，原因仅为 Inquest 的判断。',
    chapters: [
      ['事件经过', ['summary']],
      ['影响', [], '待填写：受影响的对象、程度和时长。'],
      ['时间线', ['timeline'], '待填写：通知、止损和恢复的时间。'],
      ['原因', ['verdict']],
      ['证据', ['evidence']],
      ['已排除', ['ruled_out']],
      ['尚不清楚', ['gaps', 'unchecked']],
      ['未核实的论断', ['unverified']],
      ['历史事件', ['similar']],
      ['处置', ['actions'], '待填写：事件如何结束。'],
      ['经验教训', [], '待填写：哪些做得好，哪些做得不好，哪些靠运气。'],
      ['建议的后续事项', ['next_steps'], '待填写：每项的负责人和期限。'],
    ],
  },
};

/** The report's Markdown, with citations that lead back to the console at `url`. */
export const withLinks = (markdown: string, url: string): string =>
  markdown.replace(/(?<!\\)\]\(#evidence-/g, `](${url}#evidence-`);

/** Rearranges the report's own Markdown, which is already escaped, and leaves blank what Inquest cannot know. */
export function postMortem(report: Report, url: string, review: Review): string {
  const { markdown, sections, language } = report;
  const { correction, fix } = review;
  const { title, note, unconfirmed, chapters } = WORDING[language];
  const reviewed = reviewedBodies(report, review);
  const [headline = '', ...parts] = withLinks(markdown, url).split(/^## /m);
  const bodyOf = (kind: SectionKind): string | undefined => {
    const heading = sections.find((section) => section.kind === kind)?.title;
    return (
      heading &&
      parts
        .find((part) => part.startsWith(`${heading}\n`))
        ?.slice(heading.length)
        .trim()
    );
  };
  const blocks = chapters.flatMap(([heading, from, prompt]) => {
    const last = fix && from.includes('actions') ? escapeMarkdown(fix) : prompt && `_${prompt}_`;
    const content = [...from.map((kind) => reviewed[kind] ?? bodyOf(kind)), last].filter(Boolean);
    return content.length > 0 ? [`## ${heading}`, ...content] : [];
  });
  const cause = correction ? escapeMarkdown(correction.cause) : headline.trim().replace('# ', '');
  const standing = correction ? REVIEW_WORDING[language].byPerson : unconfirmed;
  return `${[`# ${title}: ${cause}`, `${note(url)} ${standing}`, ...blocks].join('\n\n')}\n`;
}
