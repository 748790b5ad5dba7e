import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import MarkdownIt from 'markdown-it';

const ROOT = join(__dirname, '../..');
const SOURCE_FOLDERS = ['docs', 'bench', 'e2e', 'gateway', 'infra', 'libs', 'services', 'web-admin'];

const FILES = [
  ...readdirSync(ROOT),
  ...SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((path) => join(folder, path)),
  ),
].filter((path) => !path.includes('node_modules'));

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const tokensOf = (path) => new MarkdownIt().parse(read(path), {});

/** The anchors that GitHub gives to the headings of a page. */
function anchorsOf(path) {
  return tokensOf(path)
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );
}

/** The relative links and images of a page, as paths from the root of the project. */
function linksOf(path) {
  return tokensOf(path)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((link) => !/^[a-z]+:/.test(link))
    .map((link) => (link.startsWith('#') ? path + link : relative(ROOT, join(ROOT, dirname(path), link))));
}

function resolves(link) {
  const [path, anchor] = link.split('#');
  return existsSync(join(ROOT, path)) && (!anchor || anchorsOf(path).includes(anchor));
}

function brokenAmong(paths, linksIn) {
  const links = paths.flatMap((path) => linksIn(path).map((link) => ({ path, link })));
  expect(links).not.toEqual([]);
  return links.filter(({ link }) => !resolves(link)).map(({ path, link }) => `${path}: ${link}`);
}

it('has no link to a file or a heading that does not exist', () => {
  const pages = FILES.filter((path) => path.endsWith('.md'));
  expect(brokenAmong(pages, linksOf)).toEqual([]);
});

it('names only pages that exist in comments, messages and the chart', () => {
  const sources = FILES.filter((path) => /\.(tsx?|mjs|ya?ml|txt)$/.test(path));
  const pagesNamedIn = (path) => read(path).match(/(?<![\w/])docs\/[a-z-]+\.md(#[a-z-]+)?/g) ?? [];
  expect(brokenAmong(sources, pagesNamedIn)).toEqual([]);
});

it('lists every page of the manual in the README', () => {
  const pages = FILES.filter((path) => /^docs\/.*\.md$/.test(path));
  const listed = linksOf('README.md');
  expect(pages.filter((page) => !listed.includes(page))).toEqual([]);
});
