import type { Labels } from '@inquest/contracts';
import { readable } from '../indexing/outline';
import { namesAlert } from '../indexing/topics';
import { impliedBy } from '../language/paraphrases';
import { alertNameOf, type Symptoms } from '../language/symptoms';
import { COMMON_TERMS, hashOf, hashOfName, identifiersIn, nameKey, termsOf, tokenize } from '../language/terms';

export interface AskedTerm {
  weight: number;
  /** The term says what is wrong, and not where, so a fitting runbook should have it. */
  essential: boolean;
  /** It is a word of the alert's name. */
  inName: boolean;
}

/** What an alert or a question asks of the index. Terms are hashes. */
export interface Question {
  terms: Map<number, AskedTerm>;
  /** Maps each pair of neighbouring words, written as one, to the two words. */
  joins: Map<number, [number, number]>;
  /** For each term, those that directly follow it. */
  followers: Map<number, Set<number>>;
  /** The alert's whole name, and whatever in a person's question may be one. */
  names: number[];
  /** Whether the alert's name is made of real words, and so can tell this alert from others. */
  hasMeaningfulName: boolean;
  /** The whole names of the service and the component that are alerting. */
  subjects: number[];
  links: string[];
  isAlert: boolean;
}

const HEADLINE = /^(summary|title|message|subject)$/i;
const DESCRIPTION = /^(description|details?|text|body|info)$/i;
/** Many published rules end their description with the value and every label. */
const LABEL_DUMP = /\b(VALUE|LABELS) ?[=:].*/s;
const RUNBOOK_LINK = /^(runbook|playbook|sop|doc(s|umentation)?)[_-]?(url|link|path)?$/i;
/** Labels that say what kind of thing is alerting. Others, such as `pod`, say only which one. */
const SUBJECT_LABEL = /^(job|service|app|application|component|type|system|subsystem|reason|resource|condition)$/i;
const WEIGHTS = { name: 1, query: 1, headline: 1, description: 0.6, implied: 0.5, subject: 0.3, advice: 0.25 };
/** The weight of words that every alert has, and of guessed Chinese words, most of which are not real words. */
const WEAK_WEIGHT = 0.35;
/** Bounds the cost of a search, whatever is pasted into it. */
const MAX_TERMS = 150;
const MAX_CHARACTERS = 4000;

/** A value with a digit in it, such as a pod's name or a host's, is in no runbook. */
function withoutAddresses(text: string, labels: Labels): string {
  const addresses = Object.values(labels).filter(
    (value) => value.length > 3 && /\d/.test(value) && /[.:-]/.test(value),
  );
  return addresses.reduce((rest, address) => rest.replaceAll(address, ' '), text.slice(0, MAX_CHARACTERS));
}

export function questionOf({ alert, query }: Symptoms): Question {
  const name = alertNameOf(alert);
  const { alertname: _name, severity: _severity, ...labels } = alert?.labels ?? {};
  const valuesOf = (fields: Record<string, string>, key: RegExp): string[] =>
    Object.entries(fields)
      .filter(([field]) => key.test(field))
      .map(([, value]) => value);
  const annotations = alert?.annotations ?? {};
  const subjects = [...valuesOf(labels, SUBJECT_LABEL), alert?.service ?? ''].filter(Boolean);
  const question: Question = {
    terms: new Map(),
    joins: new Map(),
    followers: new Map(),
    names: [
      name,
      query ?? '',
      ...identifiersIn(query ?? '')
        .filter(namesAlert)
        .slice(0, 5),
    ]
      .filter(nameKey)
      .map(hashOfName),
    hasMeaningfulName:
      termsOf(name).length > 1 && termsOf(name).some((term) => term.length > 2 && !COMMON_TERMS.has(term)),
    subjects: subjects.map(hashOfName),
    links: valuesOf({ ...labels, ...annotations }, RUNBOOK_LINK),
    isAlert: Boolean(alert),
  };
  const places = new Set(termsOf(Object.values(labels).join(' ').slice(0, MAX_CHARACTERS)));

  const ask = (text: string, kind: keyof typeof WEIGHTS): void => {
    let before: number | undefined;
    for (const { term, joined, guessed } of tokenize(readable(text.slice(0, MAX_CHARACTERS)), true)) {
      const hash = hashOf(term);
      const known = question.terms.get(hash);
      if (!known && question.terms.size >= MAX_TERMS) break;
      // A description is a template, so label values in it say where the trouble is and not what it is.
      const filledIn = (kind === 'description' || kind === 'advice') && places.has(term);
      const weight = WEIGHTS[filledIn ? 'subject' : kind] * (guessed || COMMON_TERMS.has(term) ? WEAK_WEIGHT : 1);
      question.terms.set(hash, {
        weight: Math.max(weight, known?.weight ?? 0),
        essential: known?.essential || (kind !== 'subject' && kind !== 'implied' && !filledIn),
        inName: known?.inName || kind === 'name',
      });
      if (before !== undefined && kind !== 'implied') {
        if (joined) question.joins.set(hashOf(joined), [before, hash]);
        question.followers.set(before, (question.followers.get(before) ?? new Set()).add(hash));
      }
      before = hash;
    }
  };
  const headlines = [alert?.summary ?? '', ...valuesOf(annotations, HEADLINE)];
  // A description's first sentence says what is wrong. The rest is advice, which neighbouring alerts share.
  const [description = '', ...advice] = valuesOf(annotations, DESCRIPTION)
    .join('. ')
    .slice(0, MAX_CHARACTERS)
    .replace(LABEL_DUMP, '')
    .split(/\.\s|。/);
  ask(name, 'name');
  ask(query ?? '', 'query');
  for (const text of headlines) ask(withoutAddresses(text, labels), 'headline');
  ask(description, 'description');
  for (const text of subjects) ask(text, 'subject');
  ask(impliedBy([query, ...headlines, description].join('\n').slice(0, MAX_CHARACTERS)), 'implied');
  ask(advice.join('. '), 'advice');
  return question;
}
