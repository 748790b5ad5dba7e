import type { Input, Language } from '@inquest/contracts';
import { Field, FIELD_MASK, JOINED } from '../indexing/fields';
import { impliedBy } from '../language/paraphrases';
import type { Symptoms } from '../language/symptoms';
import { COMMON_TERMS, hashOf, termsOf } from '../language/terms';
import type { Match } from './rank';

type Suspect = Input<'retrieveForCause'>['suspect'];

/**
 * This asks for ten times the odds that an alert's runbook needs. On public runbooks, most matches that scored less
 * were about something else.
 */
const LEAST_SCORE = 0.575;
/** A cause whose code starts with one of these belongs to no particular technology. */
const NO_TECHNOLOGY = ['shift', 'target'];

/** The words of a cause's code, such as `postgres.blocked`: what it is, and what is wrong with it. */
function codeOf({ cause }: Suspect): { technology: string; mechanism: string } {
  const [source = '', ...rest] = cause.split('.');
  // For a technology such as `kube-pods`, people write only the last word.
  const technology = NO_TECHNOLOGY.includes(source) ? '' : source.replace(/.*-/, '');
  return { technology, mechanism: rest.join(' ').replaceAll('_', ' ') };
}

/** A cause, worded as an alert about it would be. */
export function symptomsOf(suspect: Suspect, language: Language): Symptoms {
  const { technology, mechanism } = codeOf(suspect);
  // Without a mechanism, only the suspect and its kind of fault are known.
  const summary = suspect.title ? `${technology} ${suspect.title[language]}` : `${suspect.name} ${mechanism}`;
  return { alert: { labels: { component: suspect.name }, annotations: { summary, description: mechanism } } };
}

/**
 * A cause has few words, which many runbooks share. So the runbook must also mention the mechanism in its title or its
 * opening. It must also name the suspect or its technology, or have a title that names nothing else. If only latency
 * was found, a general runbook for latency is no help.
 */
export function isAboutCause({ entry: { topic }, score }: Match, suspect: Suspect): boolean {
  if (score < LEAST_SCORE) return false;
  const { technology, mechanism } = codeOf(suspect);
  const hashesOf = (text: string): Set<number> => new Set(termsOf(text).map(hashOf));
  const termsIn = (...fields: number[]): number[] =>
    [...topic.terms].filter((_, at) => {
      const field = topic.fields[at] ?? 0;
      return !(field & JOINED) && fields.includes(field & FIELD_MASK);
    });

  const what = hashesOf(`${technology} ${suspect.name}`);
  const wording = [mechanism, ...Object.values(suspect.title ?? {})].join(' ');
  const how = hashesOf(`${wording} ${impliedBy(wording)}`);
  const common = new Set([...COMMON_TERMS].map(hashOf));
  const opening = termsIn(Field.Title, Field.Context, Field.Lead);
  const title = termsIn(Field.Title);
  const namesIt = [technology, suspect.name].some((name) => {
    const words = [...hashesOf(name)];
    return words.length > 0 && words.every((term) => opening.includes(term));
  });
  const isGeneral = title.length > 0 && title.every((term) => how.has(term) || what.has(term) || common.has(term));
  const hasMechanism = opening.some((term) => how.has(term) && !what.has(term) && !common.has(term));
  return hasMechanism && (namesIt || (isGeneral && suspect.title !== undefined));
}
