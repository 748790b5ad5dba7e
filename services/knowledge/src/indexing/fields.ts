import { hashOf, hashOfName, identifiersIn, tokenize } from '../language/terms';
import { DESCRIBING_HEADING, PART_HEADING, TITLE_FILLER } from '../language/vocabulary';
import { readable } from './outline';
import { namesAlert, type Topic } from './topics';

/**
 * Where in a topic a term appears. `Name` is the topic's own name as a whole, and `Mention` is a whole identifier in
 * its text.
 */
export const Field = { Title: 0, Context: 1, Lead: 2, Heading: 3, Body: 4, Code: 5, Name: 6, Mention: 7 } as const;
export const FIELD_MASK = 7;
/** Marks a term that is its two neighbouring words written as one. */
export const JOINED = 8;
/** Set on the first term of a title or a block. */
export const STARTS = 16;

/** A topic as it is stored and searched: its terms in reading order, each with its field. */
export interface IndexedTopic {
  title: string;
  /** Its title is an alert's name, so it is about that alert and hardly any other. */
  forOneAlert: boolean;
  introduces: boolean;
  terms: Uint32Array;
  fields: Uint8Array;
}

/** A runbook says what it is about in its first few sentences. */
const LEAD_TERMS = 60;
/** Past this, a table or a code block is a dump, of which only the identifiers are searched. */
const MAX_BLOCK_CHARACTERS = 200_000;
/** A table of contents, or a pointer to another page, says nothing of this topic. */
const ONLY_A_LINK = /^\[[^\]\n]{0,300}\]\([^)\n]{0,2000}\)$/gm;
/** Matches the alert's name in an alerting rule that a page quotes. */
const DECLARED_ALERT = /^[ \t>*-]*alert(?:[ _]?name)?\W{0,2}[:=]\W{0,4}([\w.:-]{3,100})\W{0,3}$/gim;
const RULE_SUMMARY = /^[ \t]*(?:summary|message):(.+)$/gm;

export function indexTopic({ titles, context, sections, introduces, continues }: Topic): IndexedTopic {
  const terms: number[] = [];
  const fields: number[] = [];
  const push = (hash: number, field: number): void => {
    terms.push(hash);
    fields.push(field);
  };
  let lead = LEAD_TERMS;
  const add = (text: string, field: number): void =>
    tokenize(text, field === Field.Title).forEach(({ term, joined }, at) => {
      const place = field === Field.Lead && lead-- <= 0 ? Field.Body : field;
      if (joined && at) push(hashOf(joined), place | JOINED);
      push(hashOf(term), at ? place : place | STARTS);
    });

  const subjects = titles.map((title) => title.replace(TITLE_FILLER, ' ').trim()).filter(Boolean);
  const names = new Set(continues ? [] : [...titles, ...subjects, ...titles.flatMap(identifiersIn)]);
  const mentions = new Set<string>();
  const read = (text: string, field: number): void => {
    add(text.slice(0, MAX_BLOCK_CHARACTERS), field);
    for (const identifier of identifiersIn(text)) mentions.add(identifier);
    for (const [, name = ''] of text.matchAll(DECLARED_ALERT)) names.add(name);
  };

  for (const title of subjects) add(title, Field.Title);
  for (const title of context) add(title, Field.Context);
  sections.forEach(({ heading, blocks }, at) => {
    const describes = !at || DESCRIBING_HEADING.test(heading);
    if (!describes && !PART_HEADING.test(heading)) read(heading, Field.Heading);
    for (const { prose, code } of blocks) {
      read(readable(prose.replace(ONLY_A_LINK, '')), describes || lead === LEAD_TERMS ? Field.Lead : Field.Body);
      for (const { text } of code) {
        for (const [, summary = ''] of text.matchAll(RULE_SUMMARY)) add(readable(summary), Field.Lead);
        read(readable(text), Field.Code);
      }
    }
  });
  for (const name of names) push(hashOfName(name), Field.Name);
  for (const mention of mentions) if (!names.has(mention)) push(hashOfName(mention), Field.Mention);
  return {
    title: titles[0] ?? '',
    introduces,
    forOneAlert: titles.some(namesAlert),
    terms: Uint32Array.from(terms),
    fields: Uint8Array.from(fields),
  };
}
