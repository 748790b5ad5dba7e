import type { ReportFacts, Section, SectionKind } from '@inquest/contracts';
import { evidence, headlineOf, ruledOut, summary, timeline, verdict } from './cause';
import type { SectionWriter } from './draft';
import { actions, nextSteps, runbook, similar } from './guidance';
import { gaps, unchecked } from './limits';
import { toMarkdown } from './markdown';
import { WORDING } from './wording';

const SECTIONS: [SectionKind, SectionWriter][] = [
  ['gaps', gaps],
  ['summary', summary],
  ['verdict', verdict],
  ['timeline', timeline],
  ['evidence', evidence],
  ['ruled_out', ruledOut],
  ['runbook', runbook],
  ['similar', similar],
  ['actions', actions],
  ['unchecked', unchecked],
  ['next_steps', nextSteps],
];

export interface Composed {
  headline: string;
  sections: Section[];
  markdown: string;
}

/** A pure function of the facts: no clock, no randomness, and no regard to the order in which steps finished. */
export function compose(given: ReportFacts): Composed {
  const facts = {
    ...given,
    evidence: given.evidence.toSorted((a, b) => a.number - b.number),
    steps: given.steps.toSorted((a, b) => a.number - b.number),
  };
  const words = WORDING[facts.language];
  const headline = headlineOf(facts, words);
  const sections = SECTIONS.map(([kind, write]): Section => {
    const claims = write(facts, words).map((draft, index) => ({
      id: `${kind}-${index + 1}`,
      verification: 'computed' as const,
      ...draft,
    }));
    return { kind, title: words.titles[kind], claims };
  }).filter(({ claims }) => claims.length);
  return { headline, sections, markdown: toMarkdown(headline, sections, facts.evidence, words) };
}
