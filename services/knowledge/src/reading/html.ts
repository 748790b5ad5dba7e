import { NodeHtmlMarkdown } from 'node-html-markdown';

const converter = new NodeHtmlMarkdown(
  {
    ignore: ['nav', 'script', 'style', 'noscript', 'template', 'svg', 'img', 'footer', 'head'],
    // An escaped underscore would cut `http_requests_total` in three.
    globalEscape: [/[`*]/g, '\\$&'],
    useLinkReferenceDefinitions: false,
  },
  {
    // Wikis often put code in a bare <pre>, which the converter would leave as prose.
    pre: ({ node }) => {
      const code = node.querySelector('code');
      const language = /(?:language|lang)-([\w-]+)/.exec(
        `${code?.getAttribute('class')} ${node.getAttribute('class')}`,
      )?.[1];
      const text = (node.textContent ?? '').replace(/^\n+|\s+$/g, '');
      const fence = text.includes('```') ? '~~~~' : '```';
      return {
        content: `${fence}${language ?? ''}\n${text}\n${fence}`,
        recurse: false,
        noEscape: true,
        preserveWhitespace: true,
        surroundingNewlines: 2,
      };
    },
  },
);

export function htmlToMarkdown(html: string): string {
  return converter.translate(html.replace(/<!doctype[^>]*>/i, ''));
}
