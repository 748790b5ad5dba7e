import type { Evidence } from '@inquest/contracts';

export type Exhibit = Pick<
  Evidence,
  'id' | 'number' | 'stepId' | 'kind' | 'status' | 'title' | 'excerpt' | 'query' | 'from' | 'to' | 'finding'
> & {
  /** The mechanisms for which the engine used this finding as evidence. */
  mechanisms?: string[];
};

/** What is known to be true of a diagnostic. */
export interface CaseFile {
  evidence: Exhibit[];
  /** Writes that a person approved and that succeeded. */
  actions: { stepId: string; tool: string; arguments: unknown }[];
}

export type Problem =
  | { fault: 'uncited' | 'negation' | 'empty' | 'hearsay' | 'no_subject' | 'no_substance' }
  | {
      fault:
        | 'missing'
        | 'failed'
        | 'name'
        | 'number'
        | 'time'
        | 'quote'
        | 'direction'
        | 'topic'
        | 'mechanism'
        | 'object'
        | 'action'
        | 'blame'
        | 'made_up';
      what: string;
    };

/** Returns all the text of a piece of evidence. A finding has its text in both languages, and its metric's name. */
export function wordsOf({ title, excerpt, finding }: Exhibit): string {
  if (!finding) return `${title}\n${excerpt}`;
  const { text, entity, pod, signal, examples = [] } = finding;
  return [text.en, text.zh, entity.name, ...Object.values(entity.labels), pod, signal, ...examples]
    .filter(Boolean)
    .join('\n');
}

/**
 * Each check blanks the text that it has read, so that the next does not read it as something else. Positions are kept.
 */
export function blank(text: string, pattern: RegExp, filler = ' '): string {
  return text.replace(pattern, (match) => filler.repeat(match.length));
}
