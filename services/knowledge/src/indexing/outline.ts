import MarkdownIt from 'markdown-it';
import { asCommonMark, withoutEntities } from '../reading/dialects';

export interface Block {
  /** As it was written. */
  text: string;
  /** Code and tables, and lists that hold them, are never cut. */
  whole: boolean;
  prose: string;
  code: { language: string; text: string }[];
}

export interface Section {
  heading: string;
  level: number;
  /** The heading's own line comes first. */
  blocks: Block[];
  children: Section[];
}

// Inline markup is only noise between words, so it is left unparsed. HTML is off, or it would swallow the Markdown inside <details>.
const parser = new MarkdownIt({ html: false });
parser.core.ruler.enableOnly(['normalize', 'block']);

const FRONT_MATTER = /^\s*(---|\+\+\+)[ \t]*\n((?:[\w"'-]+ *[:=].*\n)(?:.*\n){0,200}?)\1[ \t]*(?:\n|$)/;
const NOT_READ =
  /\]\([^()\s]{0,2000}\)|https?:\/\/[^\s<>)]+|<\/?[a-z][a-z\d]{0,10}(?: [^<>\n]{0,500})?>|\{\{[^{}]{0,500}\}\}|\{#[\w-]+\}/g;
/** A table's cell that is all code, and more than one name. */
const CODE_CELL = /^(?=.*[ ({])(?:`([^`]+)`|(?:<pre>|<code>)+([^<>]+)(?:<\/code>|<\/pre>)+)$/;

/** Drops link targets, tags and template slots. */
export const readable = (markdown: string): string => markdown.replace(NOT_READ, ' ').replace(/\\(?=[_*])/g, '');

const headingText = (markdown: string): string =>
  readable(markdown)
    .replace(/[`*[\]]/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, 300);

/** A comment that starts a line is hidden from readers, and so are the headings and commands in it. */
function withoutComments(markdown: string): string {
  const [first, ...rest] = markdown.split(/^<!--/m);
  return (
    first +
    rest.map((piece) => (piece.includes('-->') ? piece.slice(piece.indexOf('-->') + 3) : `<!--${piece}`)).join('')
  );
}

/** The document as a tree of headings. The root's heading is the title in the front matter, if there is one. */
export function outline(markdown: string): Section {
  const matter = FRONT_MATTER.exec(markdown);
  const field = (name: string): string =>
    new RegExp(`^${name} *[:=] *["']?(.*?)["']? *$`, 'mi').exec(matter?.[2] ?? '')?.[1] ?? '';
  const body = asCommonMark(withoutComments(markdown.slice(matter?.[0].length ?? 0)));
  const root: Section = { heading: headingText(field('title')), level: 0, blocks: [], children: [] };
  if (matter)
    root.blocks.push({
      text: '',
      whole: true,
      prose: `${field('description')} ${field('alert(?:_?name)?s?')}`,
      code: [],
    });

  const lines = body.split('\n');
  const open: Section[] = [];
  const innermost = (): Section => open.at(-1) ?? root;
  const tokens = parser.parse(body, {});
  let block: Block | undefined;
  tokens.forEach((token, at) => {
    if (token.level === 0 && token.map) {
      block = {
        text: lines
          .slice(...token.map)
          .join('\n')
          .trimEnd(),
        whole: false,
        prose: '',
        code: [],
      };
      if (token.type === 'heading_open') {
        const level = Number(token.tag.slice(1));
        while (innermost().level >= level) open.pop();
        const section: Section = {
          heading: headingText(tokens[at + 1]?.content ?? ''),
          level,
          blocks: [],
          children: [],
        };
        innermost().children.push(section);
        open.push(section);
      }
      innermost().blocks.push(block);
    }
    if (!block) return;
    if (token.type === 'fence' || token.type === 'code_block')
      block.code.push({ language: /^[\w-]+/.exec(token.info.trim())?.[0].toLowerCase() ?? '', text: token.content });
    const cell = tokens[at - 1]?.type === 'td_open' ? CODE_CELL.exec(token.content) : null;
    if (cell) block.code.push({ language: '', text: cell[1] ?? withoutEntities(cell[2] ?? '') });
    else if (token.type === 'inline' && !(tokens[at - 1]?.type === 'heading_open' && token.level === 1))
      block.prose += `${token.content}\n`;
    block.whole ||= block.code.length > 0 || token.type === 'table_open';
  });
  return root;
}

export const sectionsIn = (section: Section): Section[] => [section, ...section.children.flatMap(sectionsIn)];
