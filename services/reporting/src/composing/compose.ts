import type { Input, ReportFacts, Section, SectionKind } from '@inquest/contracts';
import { headlineOf, ruledOut, verdict } from './cause';
import { evidence, summary, timeline } from './context';
import type { Draft, SectionWriter } from './draft';
import { actions, nextSteps, runbook, similar } from './guidance';
import { gaps, unchecked } from './limits';
import { toList, toMarkdown } from './markdown';
import { shortfallOf, unverified } from './model';
import { WORDING, type Wording } from './wording';

const SECTIONS: [SectionKind, SectionWriter][] = [
  ['gaps', gaps],
  ['verdict', verdict],
  ['next_steps', nextSteps],
  ['summary', summary],
  ['evidence', evidence],
  ['timeline', timeline],
  ['ruled_out', ruledOut],
  ['runbook', runbook],
  ['similar', similar],
  ['actions', actions],
  ['unchecked', unchecked],
  ['unverified', unverified],
];

export interface Composed {
  headline: string;
  sections: Section[];
  markdown: string;
}

function toSection(kind: SectionKind, drafts: Draft[], words: Wording): Section {
  const claims = drafts.map((draft, index) => ({
    id: `${kind}-${index + 1}`,
    verification: 'computed' as const,
    ...draft,
  }));
  return { kind, title: words.titles[kind], claims };
}

/** A reply keeps the model's order, with each sentence marked as the check found it. */
export function composeReply({ language, model, evidence: cited }: Input<'writeReply'>): Composed {
  const words = WORDING[language];
  const section = toSection('reply', [...model.claims, ...shortfallOf(model, words)], words);
  return { headline: section.title, sections: [section], markdown: `${toList(section.claims, cited, words)}\n` };
}

/** A pure function of the facts: no clock, no randomness, and no regard to the order in which steps finished. */
export function compose(given: ReportFacts): Composed {
  const facts = {
    ...given,
    evidence: given.evidence.toSorted((a, b) => a.number - b.number),
    steps: given.steps.toSorted((a, b) => a.number - b.number),
  };
  const words = WORDING[facts.language];
  const headline = headlineOf(facts);
  const sections = SECTIONS.map(([kind, write]) => toSection(kind, write(facts, words), words)).filter(
    ({ claims }) => claims.length,
  );
  const selectors = new Map(facts.analysis?.findings.map(({ id, selector }) => [id, selector]));
  return { headline, sections, markdown: toMarkdown({ headline, sections }, facts.evidence, selectors, words) };
}
