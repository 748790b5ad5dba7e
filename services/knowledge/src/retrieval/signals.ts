import { Field, FIELD_MASK, JOINED, STARTS, type IndexedTopic } from '../indexing/fields';
import { countsOf } from './base-index';
import { saturate, type Collection } from './collection';
import type { Question } from './question';

/** How a topic and a question meet. Each is a share from 0 to 1, so it means the same in a base of any size. */
export interface Signals {
  /** BM25, of the most that the question could score. */
  asked: number;
  /** Of the title, what the question says too. */
  title: number;
  /** Of the opening sentences, what the question says too. */
  lead: number;
  /** Of the question's pairs of neighbouring words, those that are neighbours in the topic. */
  phrases: number;
  /** Of the words in the alert's name, those that the topic has. Null if the name has no word that the collection knows. */
  name: number | null;
}

const share = (part: number, whole: number): number => (whole ? part / whole : 0);

/** Each run of a field, such as each of the titles, as its terms with whether the question has them. */
function runsOf({ terms, fields }: IndexedTopic, field: number, question: Question): Map<number, boolean>[] {
  const runs: Map<number, boolean>[] = [];
  const asked = (term: number): boolean => question.terms.has(term) || question.joins.has(term);
  const joinAsked = (at: number): boolean => (fields[at]! & JOINED) !== 0 && asked(terms[at]!);
  for (let at = 0; at < terms.length; at++) {
    if ((fields[at]! & FIELD_MASK) !== field || fields[at]! & JOINED) continue;
    if (!runs.length || (field === Field.Title && fields[at]! & STARTS)) runs.push(new Map());
    runs.at(-1)!.set(terms[at]!, asked(terms[at]!) || joinAsked(at - 1) || joinAsked(at + 1));
  }
  return runs;
}

function coverage(run: Map<number, boolean>, collection: Collection, slack: number): number {
  let [covered, all] = [0, slack];
  for (const [term, isAsked] of run) {
    const rarity = collection.rarity(term);
    all += rarity;
    if (isAsked) covered += rarity;
  }
  return share(covered, all);
}

function phrasesShared({ terms, fields }: IndexedTopic, question: Question, worth: (term: number) => number): number {
  const shared = new Map<string, number>();
  let before = -1;
  for (let at = 0; at < terms.length; at++) {
    if (fields[at]! & JOINED) continue;
    const term = terms[at]!;
    if (question.followers.get(before)?.has(term))
      shared.set(`${before} ${term}`, Math.min(worth(before), worth(term)));
    before = term;
  }
  let all = 0;
  for (const [first, followers] of question.followers)
    for (const second of followers) all += Math.min(worth(first), worth(second));
  return share(
    [...shared.values()].reduce((sum, value) => sum + value, 0),
    all,
  );
}

export function signalsOf(topic: IndexedTopic, question: Question, collection: Collection): Signals {
  const counts = countsOf(topic);
  for (const [joined, parts] of question.joins)
    for (const part of parts)
      if (counts.has(joined)) counts.set(part, Math.max(counts.get(part) ?? 0, counts.get(joined)!));
  const worth = (term: number): number => question.terms.get(term)!.weight * collection.rarity(term);

  let [scored, possible, nameScored, namePossible, nameKnown] = [0, 0, 0, 0, false];
  for (const [term, { essential, inName }] of question.terms) {
    const score = worth(term) * saturate((counts.get(term) ?? 0) / 4);
    scored += score;
    if (essential || score) possible += worth(term);
    if (!inName) continue;
    nameScored += score;
    namePossible += worth(term);
    nameKnown ||= collection.frequency(term) > 0;
  }
  return {
    asked: share(scored, possible),
    title: Math.max(0, ...runsOf(topic, Field.Title, question).map((run) => coverage(run, collection, 0.2))),
    lead: Math.max(0, ...runsOf(topic, Field.Lead, question).map((run) => coverage(run, collection, 1))),
    phrases: phrasesShared(topic, question, worth),
    name: nameKnown ? share(nameScored, namePossible) : null,
  };
}
