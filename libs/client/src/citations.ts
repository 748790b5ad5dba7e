/** A reply writes each citation as an inline link. A report writes only `[E3]`, and defines the link at its end. */
const CITATION = /( ?(?<!\\)\[E\d+\])(?:\(#evidence-[\w-]+\))?/g;
const DEFINITION = /^\[E\d+\]: #evidence-[\w-]+\n?/gm;

/** Removes the citations from a report or a reply, for a reader who cannot see the evidence. */
export const withoutCitations = (markdown: string): string => markdown.replace(DEFINITION, '').replace(CITATION, '');

/** Keeps `[E3]` as plain text, for places where a link has nothing to open. */
export const withPlainCitations = (markdown: string): string =>
  markdown.replace(DEFINITION, '').replace(CITATION, '$1');

/** Makes the citations link to the diagnosis at `url`. */
export const withLinkedCitations = (markdown: string, url: string): string =>
  markdown.replace(/(?<=(?<!\\)\]\(|^\[E\d+\]: )(?=#evidence-)/gm, () => url);
