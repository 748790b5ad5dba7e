import { identifiersIn, tokenize } from '../language/terms';
import { DESCRIBING_HEADING, PART_HEADING, TITLE_FILLER } from '../language/vocabulary';
import { withoutNotionIds } from '../reading/notion';
import { pieces } from './chunks';
import { sectionsIn, type Block, type Section } from './outline';

/** One subject of a document, and the unit that is ranked: a whole runbook, or one alert's part of a long page. */
export interface Topic {
  /** What it is called. A document's first topic has the file's name too. */
  titles: string[];
  /** The titles above it. */
  context: string[];
  sections: Section[];
  /** This topic is the introduction to the runbooks of several alerts that follow it. */
  introduces: boolean;
  /** This topic is a later part of one that was too long. */
  continues?: boolean;
}

/** About two screens. A longer page is split at its headings even if they name no alert. */
const LONG_CHARACTERS = 4000;
/** Bounds what a search reads of one topic, in a text with too few headings. */
const MAX_TOPIC_CHARACTERS = 30_000;
/** These file names say nothing about the subject, so the folder's name is used instead. */
const INDEX_PAGE = /^(readme|_?index|runbooks?|playbooks?|alerts?|troubleshooting)$/i;

/**
 * A CamelCase word of two parts is often a product, like `PostgreSQL`, so it counts as an alert only if it is the whole
 * heading.
 */
export function namesAlert(heading: string): boolean {
  const bare = heading.replace(TITLE_FILLER, '').replace(/^[^\p{L}]+|[^\p{L}\p{N}]+$/gu, '');
  const names = identifiersIn(bare).filter((word) => tokenize(word).length >= (word === bare ? 2 : 3));
  return names.join('').length > bare.length / 3;
}

const isPart = ({ heading }: Section): boolean => PART_HEADING.test(heading) || DESCRIBING_HEADING.test(heading);
const lengthOf = (section: Section): number =>
  sectionsIn(section)
    .flatMap(({ blocks }) => blocks)
    .reduce((sum, { text }) => sum + text.length, 0);

function split(top: Section, titles: string[], context: string[]): Topic[] {
  const sections: Section[] = [];
  const others: Topic[][] = [];
  const isAlert = titles.some(namesAlert);
  const long = lengthOf(top) > LONG_CHARACTERS;
  const visit = (section: Section, withinPart: boolean): void => {
    sections.push(section);
    for (const child of section.children) {
      // A section whose subheadings are the usual parts of a runbook is a runbook, whatever its title looks like.
      const hasParts = child.children.some(isPart);
      const stands = namesAlert(child.heading)
        ? !(isAlert && withinPart) || hasParts
        : !isPart(child) && !(isAlert && withinPart) && (hasParts || (long && !isAlert));
      if (stands) others.push(split(child, [child.heading], [...context, ...titles]));
      else visit(child, withinPart || isPart(child));
    }
  };
  visit(top, false);
  const below = others.flat();
  const introduces = !isAlert && below.filter((topic) => topic.titles.some(namesAlert)).length > 1;
  return [{ titles, context, sections, introduces }, ...below];
}

function bounded(topic: Topic): Topic[] {
  let stretch: Topic = { ...topic, sections: [] };
  const stretches = [stretch];
  const cut = (block: Block): Block[] =>
    block.whole || block.text.length <= MAX_TOPIC_CHARACTERS
      ? [block]
      : pieces(block).map((text) => ({ ...block, text, prose: text }));
  let length = 0;
  for (const section of topic.sections) {
    let blocks: Block[] = [];
    stretch.sections.push({ ...section, blocks });
    for (const block of section.blocks.flatMap(cut)) {
      if (length > MAX_TOPIC_CHARACTERS) {
        blocks = [];
        length = 0;
        stretch = { ...topic, continues: true, sections: [{ ...section, blocks }] };
        stretches.push(stretch);
      }
      blocks.push(block);
      length += block.text.length;
    }
  }
  return stretches;
}

/** The heading that is above all others, or else the first at level 1, unless that is just the first of several runbooks. */
function titleSection({ children }: Section): Section | undefined {
  const [first, ...others] = children.filter(
    (section) => !isPart(section) && (children.length === 1 || section.level === 1),
  );
  return first && others.length && (namesAlert(first.heading) || first.children.some(isPart)) ? undefined : first;
}

/** Whether many unrelated files have this name, as `README.md` and `overview.md` do. */
export function isCommonName(documentName: string): boolean {
  const stem = documentName.replace(/\.[a-z]{2,8}$/i, '');
  return INDEX_PAGE.test(stem) || PART_HEADING.test(stem) || !stem.replace(TITLE_FILLER, '').trim();
}

export function topicsOf(documentName: string, root: Section): Topic[] {
  const path = withoutNotionIds(documentName)
    .replace(/\.[a-z]{2,8}$/i, '')
    .split(/[/\\]|__/)
    .filter(Boolean);
  while (INDEX_PAGE.test(path.at(-1) ?? '')) path.pop();
  const fileTitle = path.pop() ?? '';
  const top = titleSection(root);
  const page = top
    ? {
        ...top,
        blocks: [...root.blocks, ...top.blocks],
        children: [...top.children, ...root.children.filter((other) => other !== top)],
      }
    : root;
  return split(page, [...new Set([page.heading, root.heading, fileTitle])].filter(Boolean), path).flatMap(bounded);
}
