import { Parser } from 'htmlparser2';
import { Unreadable } from './unreadable';

/** Browsers stop at about this depth too. */
const MAX_DEPTH = 512;
const HIDDEN = new Set('title nav script style noscript template svg footer button select'.split(' '));
const BLOCKS = new Set(
  'p div section article main header aside blockquote details summary dl dt dd figure hr ul ol caption'.split(' '),
);
/** The ids and classes of what Confluence puts around an exported page. */
const PAGE_CHROME = /(^| )(breadcrumb-section|page-metadata|footer-body|toc-macro)( |$)/;
const MARKS: Record<string, string | undefined> = { code: '`', kbd: '`', b: '**', strong: '**' };

/** Turns a parser's events into Markdown in one pass. Converters that build a tree take minutes over a megabyte. */
class MarkdownWriter {
  private readonly lines: string[] = [];
  private text = '';
  /** What the next line starts with: a heading's or a list item's mark. */
  private prefix = '';
  private readonly lists: { ordered: boolean; items: number }[] = [];
  private readonly links: string[] = [];
  private code: { language: string; text: string } | null = null;
  private table: { rows: number; cells: string[] } | null = null;
  /** A Markdown cell cannot hold a code block, so these follow their row. */
  private readonly codeOfRow: string[] = [];
  /** Confluence's title, which starts with the name of the space. */
  private inPageTitle = false;
  private hidden = 0;
  private depth = 0;

  onopentag(name: string, attributes: Record<string, string>): void {
    if (++this.depth > MAX_DEPTH) throw new Unreadable(`This document nests elements more than ${MAX_DEPTH} deep.`);
    if (this.hidden || HIDDEN.has(name) || PAGE_CHROME.test(`${attributes.id} ${attributes.class}`))
      return void this.hidden++;
    this.inPageTitle ||= attributes.id === 'title-text';
    if (name === 'pre' && !this.code) {
      if (this.table) this.text += ' ';
      else this.endBlock();
      this.code = { language: '', text: '' };
    }
    if (this.code) {
      this.code.language ||= /\b(?:language-|lang-|sourceCode )([\w-]+)/.exec(attributes.class ?? '')?.[1] ?? '';
      if (name === 'br') this.code.text += '\n';
    } else if (name === 'a') {
      const href = /^https?:\/\/[^\s()]+$/.exec(attributes.href ?? '')?.[0] ?? '';
      this.links.push(href);
      if (href) this.text += '[';
    } else if (Object.hasOwn(MARKS, name)) this.text += MARKS[name];
    else if (this.table) this.inTable(name, true, this.table);
    else this.openBlock(name);
  }

  ontext(text: string): void {
    if (this.hidden) return;
    if (this.code) this.code.text += text;
    else this.text += text;
  }

  onclosetag(name: string): void {
    this.depth--;
    if (this.hidden) return void this.hidden--;
    if (this.code) return name === 'pre' ? this.endCode(this.code) : undefined;
    if (this.inPageTitle) this.text = this.text.replace(/^.*? : /s, '');
    this.inPageTitle = false;
    if (name === 'a') {
      const href = this.links.pop();
      if (href) this.text += `](${href})`;
    } else if (Object.hasOwn(MARKS, name)) this.text += MARKS[name];
    else if (this.table) this.inTable(name, false, this.table);
    else if (name === 'li') this.endLine();
    else if (BLOCKS.has(name) || /^h[1-6]$/.test(name)) {
      this.endBlock();
      if (name === 'ul' || name === 'ol') this.lists.pop();
    }
    if (name === 'li' || /^h[1-6]$/.test(name)) this.prefix = '';
  }

  finish(): string {
    this.endBlock();
    return this.lines.join('\n').trim();
  }

  private openBlock(name: string): void {
    if (name === 'br') return this.prefix.startsWith('#') ? void (this.text += ' ') : this.endLine();
    if (name === 'li') {
      this.endLine();
      const list = this.lists.at(-1);
      this.prefix = '   '.repeat(Math.max(0, this.lists.length - 1)) + (list?.ordered ? `${++list.items}. ` : '- ');
    }
    if (BLOCKS.has(name) || name === 'table' || /^h[1-6]$/.test(name)) this.endBlock();
    if (/^h[1-6]$/.test(name)) this.prefix = `${'#'.repeat(Number(name[1]))} `;
    if (name === 'ul' || name === 'ol') this.lists.push({ ordered: name === 'ol', items: 0 });
    if (name === 'table') this.table = { rows: 0, cells: [] };
  }

  /** Pages leave closing tags out, so a cell or a row ends where the next one opens. */
  private inTable(name: string, opens: boolean, table: NonNullable<MarkdownWriter['table']>): void {
    const startsCell = opens && (name === 'td' || name === 'th');
    const endsTable = !opens && name === 'table';
    if (BLOCKS.has(name) || ['br', 'li'].includes(name)) this.text += ' ';
    if (!startsCell && !endsTable && name !== 'tr') return;
    const text = this.takeText().replaceAll('|', '\\|');
    if (text) table.cells.splice(-1, 1, text);
    if (startsCell) return void table.cells.push('');
    if (table.cells.length) {
      this.lines.push(`| ${table.cells.join(' | ')} |`);
      if (!table.rows++) this.lines.push(`|${' --- |'.repeat(table.cells.length)}`);
      table.cells = [];
    }
    if (this.codeOfRow.length) {
      this.lines.push('', ...this.codeOfRow.splice(0));
      table.rows = 0;
    }
    if (!endsTable) return;
    this.table = null;
    this.endBlock();
  }

  private endCode({ language, text }: { language: string; text: string }): void {
    const fence = text.includes('```') ? '~~~~' : '```';
    (this.table ? this.codeOfRow : this.lines).push(
      fence + language,
      text.replace(/^[\r\n]+/, '').trimEnd(),
      fence,
      '',
    );
    this.code = null;
  }

  private takeText(): string {
    const text = this.text.replace(/\s+/g, ' ').trim();
    this.text = '';
    return text;
  }

  private endLine(): void {
    const text = this.takeText();
    if (!text) return;
    // A line of prose that starts with # is a shell's comment or prompt, not a heading.
    this.lines.push(this.prefix + text.replace(/^(?=#|```|<!--)/, '\\'));
    this.prefix = '';
  }

  private endBlock(): void {
    this.endLine();
    if (this.lines.at(-1)) this.lines.push('');
  }
}

export function htmlToMarkdown(html: string): string {
  const writer = new MarkdownWriter();
  new Parser(writer, { recognizeSelfClosing: true }).end(html);
  return writer.finish();
}
