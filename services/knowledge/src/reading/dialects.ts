import MarkdownIt from 'markdown-it';

const { unescapeAll } = new MarkdownIt().utils;

/** MkDocs's `!!! tip`, `??? note` and `=== "Tab"`, whose content is indented by four spaces. */
const CONTAINER = /^ *(?:(?:!!!|\?\?\?\+?) +[\w"]|===[!+]* +")/;
/** Hugo's and Jekyll's code blocks. */
const HIGHLIGHT =
  /^( *)\{(?:\{[<%]|%-?) *highlight +"?([\w-]*)[^\n]{0,200}?(?:[>%]\}\}|%\})([^]{0,8000}?)\{(?:\{[<%] *\/ *|%-? *end)highlight *(?:[>%]\}\}|-?%\})/gm;
const PRE = /^( *)<pre\b[^<>]{0,200}>(?:<code\b[^<>]{0,200}>)?([^]{0,8000}?)(?:<\/code>)?<\/pre>/gm;

/** The text of HTML that has no tags. Backslashes are a query's own, and stay. */
export const withoutEntities = (html: string): string => html.replace(/&#?\w+;/g, unescapeAll);

function fenced(indent: string, language: string, code: string): string {
  const lines = /^ *\n/.test(code) ? code.replace(/^ *\n/, '') : indent + code;
  return `${indent}~~~~${language}\n${lines.trimEnd()}\n${indent}~~~~\n`;
}

/** Markdown takes indented text for code, so a container's content is moved out to its marker. */
function unindented(markdown: string): string {
  const open: number[] = [];
  const lines = markdown.split('\n').map((written) => {
    if (!written.trim()) return written;
    const line = open.length ? written.replace(/^\t+/, (tabs) => '    '.repeat(tabs.length)) : written;
    const indent = line.search(/[^ ]/);
    while (indent < (open.at(-1) ?? 0)) open.pop();
    const moved = line.slice(4 * open.length);
    if (CONTAINER.test(line)) open.push(indent + 4);
    return moved;
  });
  return lines.join('\n');
}

/** Rewrites what site generators add to Markdown, so that their code blocks are read as any other. */
export function asCommonMark(markdown: string): string {
  return unindented(markdown)
    .replace(HIGHLIGHT, (_all, indent: string, language: string, code: string) => fenced(indent, language, code))
    .replace(PRE, (_all, indent: string, code: string) => fenced(indent, '', withoutEntities(code)));
}
