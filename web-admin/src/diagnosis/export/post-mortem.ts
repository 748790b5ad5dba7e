import { claimsAsList, type ClaimStyle, escapeMarkdown, REVIEW_WORDING } from '@inquest/client';
import type { Evidence, Recovery, Report, Review, SectionKind } from '@inquest/contracts';
import { reviewedBodies } from './reviewed';

/** A section of the report, or its claims of who was affected. */
type Part = SectionKind | 'impact';
/** A heading, the parts that go under it, and what is left for the people who were there. */
type Chapter = [heading: string, from: Part[], prompt?: string];

const WORDING: Record<
  Report['language'],
  { title: string; note: (url: string) => string; unconfirmed: string; suggested: string; chapters: Chapter[] }
> = {
  en: {
    title: 'Post-mortem draft',
    note: (url) => `Drafted from [this diagnosis](${url}).`,
    unconfirmed: "The cause is Inquest's verdict until someone confirms it.",
    suggested: 'Suggested by the model:',
    chapters: [
      ['What happened', ['summary']],
      ['Impact', ['impact'], 'To fill in: what that meant for users, and for how long.'],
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
    suggested: '模型的建议：',
    chapters: [
      ['事件经过', ['summary']],
      ['影响', ['impact'], '待填写：对用户意味着什么，持续了多久。'],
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

/** Files the report's claims under a post-mortem's headings, and leaves blank what Inquest cannot know. */
export function postMortem(
  report: Report,
  evidence: Pick<Evidence, 'id' | 'number'>[],
  url: string,
  review: Review & { recovery?: Pick<Recovery, 'text'> | null },
): string {
  const { headline, sections, language } = report;
  const { correction, fix, recovery } = review;
  const { title, note, unconfirmed, suggested, chapters } = WORDING[language];
  const reviewed = reviewedBodies(report, review);
  const numbers = new Map(evidence.map(({ id, number }) => [id, number]));
  const style: ClaimStyle = {
    labels: { suggested },
    cite: (id) => `[E${numbers.get(id) ?? ''}](${url}#evidence-${id})`,
  };
  const bodyOf = (part: Part): string => {
    const claims = sections.flatMap(({ kind, claims: own }) =>
      own.filter(({ role }) => part === (role === 'impact' ? role : kind)),
    );
    return claimsAsList(claims, style);
  };
  const blocks = chapters.flatMap(([heading, from, prompt]) => {
    const last = fix && from.includes('actions') ? escapeMarkdown(fix) : prompt && `_${prompt}_`;
    const recovered = recovery && !correction && from.includes('actions') && escapeMarkdown(recovery.text[language]);
    const content = [...from.map((kind) => reviewed[kind] ?? bodyOf(kind)), recovered, last].filter(Boolean);
    return content.length > 0 ? [`## ${heading}`, ...content] : [];
  });
  const cause = escapeMarkdown(correction?.cause ?? headline);
  const standing = correction ? REVIEW_WORDING[language].byPerson : unconfirmed;
  return `${[`# ${title}: ${cause}`, `${note(url)} ${standing}`, ...blocks].join('\n\n')}\n`;
}
