import type { Evidence } from '@inquest/contracts';

export type Exhibit = Pick<
  Evidence,
  'id' | 'number' | 'stepId' | 'kind' | 'status' | 'title' | 'excerpt' | 'query' | 'from' | 'to' | 'finding'
> & {
  /** The mechanisms that the engine worked out from this finding, among others. */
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

/** All that an exhibit says. A finding says it in both languages, and names its metric. */
export function wordsOf({ title, excerpt, finding }: Exhibit): string {
  if (!finding) return `${title}\n${excerpt}`;
  const { text, entity, pod, signal, examples = [] } = finding;
  return [text.en, text.zh, entity.name, ...Object.values(entity.labels), pod, signal, ...examples]
    .filter(Boolean)
    .join('\n');
}

/** Each check reads what is its own and blanks it, keeping positions, so that the next does not read it as something else. */
export function blank(text: string, pattern: RegExp, filler = ' '): string {
  return text.replace(pattern, (match) => filler.repeat(match.length));
}
