import MarkdownIt from 'markdown-it';
import { required } from '../required';

const parser = new MarkdownIt({ html: false, linkify: true });
const { escapeHtml } = parser.utils;
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
// Every link is parsed, so that one to a neighbouring file reads as its words. Only a web address becomes `href`.
parser.validateLink = () => true;

/** The page itself uses the first two levels of heading, so the text's headings are moved down. */
const HEADINGS: Record<string, string> = { h1: 'h3', h2: 'h3', h3: 'h4' };

parser.core.ruler.push('headings', ({ tokens }) => {
  for (const token of tokens) token.tag = HEADINGS[token.tag] ?? token.tag;
});

Object.assign(parser.renderer.rules, {
  link_open(tokens, at) {
    const href = escapeHtml(String(required(tokens[at], 'the token').attrGet('href')));
    return /^https?:\/\//i.test(href) ? `<a href="${href}" title="${href}" target="_blank" rel="noreferrer">` : '<a>';
  },
  // An image is shown as its text. Fetching it would send its host whatever the author put in the address.
  image: (tokens, at) => escapeHtml(required(tokens[at], 'the token').content),
} satisfies typeof parser.renderer.rules);

/** Untrusted Markdown as HTML that is safe to show: its own HTML stays text, and nothing is loaded. */
export const markdownHtml = (markdown: string): string => parser.render(markdown);
