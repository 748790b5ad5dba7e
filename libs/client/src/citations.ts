/** A reply has the link in place. A report has `[E3]` alone, and defines the link at its end. */
const CITATION = /( ?(?<!\\)\[E\d+\])(?:\(#evidence-[\w-]+\))?/g;
const DEFINITION = /^\[E\d+\]: #evidence-[\w-]+\n?/gm;

/** A report's or a reply's Markdown, for a reader who cannot see the evidence. */
export const withoutCitations = (markdown: string): string => markdown.replace(DEFINITION, '').replace(CITATION, '');

/** The same with `[E3]` left standing, for where a link has nothing to open. */
export const withPlainCitations = (markdown: string): string =>
  markdown.replace(DEFINITION, '').replace(CITATION, '$1');

/** The same with citations that lead to the diagnosis at `url`. */
export const withLinkedCitations = (markdown: string, url: string): string =>
  markdown.replace(/(?<=(?<!\\)\]\(|^\[E\d+\]: )(?=#evidence-)/gm, () => url);
