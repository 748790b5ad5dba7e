import { identifiersIn, tokenize } from '../language/terms';
import { DESCRIBING_HEADING, PART_HEADING, TITLE_FILLER } from '../language/vocabulary';
import { sectionsIn, type Section } from './outline';

/** One subject of a document, and the unit that is ranked: a whole runbook, or one alert's part of a long page. */
export interface Topic {
  /** What it is called. A document's first topic has the file's name too. */
  titles: string[];
  /** The titles above it. */
  context: string[];
  sections: Section[];
  /** The runbooks of several alerts stand below it, so it is their introduction. */
  introduces: boolean;
}

/** About two screens. A longer page is split at its headings even if they name no alert. */
const LONG_CHARACTERS = 4000;
/** These say nothing, and leave the naming to their folder. */
const INDEX_PAGE = /^(readme|_?index|runbooks?|playbooks?|alerts?|troubleshooting)$/i;

/** Two humps are as often a product, like `PostgreSQL`, unless they are the whole heading. */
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
      // What has a runbook's parts below it is a runbook, whatever its title looks like.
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

export function topicsOf(documentName: string, root: Section): Topic[] {
  const path = documentName
    .replace(/\.[a-z]{2,8}$/i, '')
    .split(/[/\\]|__/)
    .filter(Boolean);
  while (path.length && INDEX_PAGE.test(path.at(-1)!)) path.pop();
  const fileTitle = path.pop() ?? '';
  // A first heading that is above all the others is the page's title.
  const [first, ...rest] = root.children;
  const titled = first && !isPart(first) && (!rest.length || (first.level === 1 && rest.every(isPart)));
  const top = titled
    ? { ...first, blocks: [...root.blocks, ...first.blocks], children: [...first.children, ...rest] }
    : root;
  return split(top, [...new Set([top.heading, root.heading, fileTitle])].filter(Boolean), path);
}
