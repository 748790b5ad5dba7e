import { formatOfName, InquestError, type DocumentFormat } from '@inquest/contracts';
import { withoutEntities } from '../reading/dialects';
import { withoutNotionIds } from '../reading/notion';
import { Unpacker, type PackedFile } from './archive';

export interface ExportedDocument extends PackedFile {
  format: DocumentFormat;
}

/** The folder around a Notion export, which has a new id each time. */
const NOTION_ROOT = /^Export(Block)?-[\da-f-]{32,36}(-Part-\d+)?\//i;
const CONFLUENCE_TITLE = /id="title-text"[^<>]{0,200}>([^<]{1,1000})</;
/** The title comes after the breadcrumbs, and before the content. */
const HEAD_BYTES = 20_000;

const confluenceTitleOf = ({ name, bytes }: PackedFile): string | undefined =>
  formatOfName(name) === 'html' ? CONFLUENCE_TITLE.exec(bytes.toString('utf8', 0, HEAD_BYTES))?.[1] : undefined;

/** Confluence's index lists all pages of a space, so it would match every alert that has a page. */
const isConfluenceIndex = (file: PackedFile): boolean =>
  /(^|\/)index\.html$/.test(file.name) && Boolean(confluenceTitleOf(file));

const pathOf = ({ name }: PackedFile): string =>
  name
    .replace(NOTION_ROOT, '')
    .replace(/^(\.{0,2}\/)+/, '')
    .trim();

/** What people call the page. Confluence's own file names are often only a number. */
function readableName(file: PackedFile): string {
  const path = withoutNotionIds(pathOf(file));
  const title = withoutEntities(confluenceTitleOf(file) ?? '')
    .replace(/^.*? : /s, '')
    .replace(/[\s/\\]+/g, ' ')
    .trim();
  return title ? `${path.replace(/[^/]*$/, '')}${title}.html` : path;
}

/** The documents in ZIP files, such as Notion's and Confluence's exports, under names that the next export will have too. */
export async function documentsIn(archives: PackedFile[]): Promise<{ documents: ExportedDocument[]; skipped: number }> {
  const unpacker = new Unpacker();
  const files: PackedFile[] = [];
  for (const archive of archives) files.push(...(await unpacker.unpack(archive)));
  const pages = files.filter((file) => !isConfluenceIndex(file)).map((file) => ({ file, name: readableName(file) }));
  if (!pages.length)
    throw new InquestError(
      'INVALID_INPUT',
      `There is no Markdown, text, HTML, PDF or DOCX file in ${archives.map(({ name }) => name).join(' or ')}.`,
    );
  const counts = new Map<string, number>();
  for (const { name } of pages) counts.set(name, (counts.get(name) ?? 0) + 1);
  const documents = pages.flatMap(({ file, name }) => {
    const format = formatOfName(file.name);
    // Pages with the same title keep their ids in their names, so that one does not replace the other.
    return format ? [{ name: counts.get(name) === 1 ? name : pathOf(file), format, bytes: file.bytes }] : [];
  });
  return { documents, skipped: unpacker.skipped + files.length - pages.length };
}
