import { Field, FIELD_MASK, JOINED, STARTS, type IndexedTopic } from '../indexing/fields';
import { B, countsOf } from './base-index';
import { saturate, type Collection } from './collection';
import type { Question } from './question';

/** Measures of how well a topic matches a question. None of them grows with the size of the base. */
export interface Signals {
  /**
   * The BM25 score divided by the square root of the highest possible one. A good match of a sentence gives about 1.
   */
  strength: number;
  /** The same by plain BM25, which knows no fields and favours a short topic. */
  plain: number;
  /** The share of the question's essential words that appear anywhere in the topic. */
  found: number;
  /** The share of the question's pairs of neighbouring words that are also neighbours in the topic. */
  phrases: number;
  /** The share of the topic's opening sentences that the question also has. */
  lead: number;
  /**
   * The share of the title that the question has, by count of words and by rarity, and the share that the alert's name
   * has. It is null without a title.
   */
  title: { words: number; rarity: number; inName: number } | null;
}

/** A sequence of words, each with whether the question has it. */
type Run = Map<number, boolean>;

const QUARTERS_IN_ONE = 4;

const share = (part: number, whole: number): number => (whole ? part / whole : 0);

/** Each title forms a run of its own. Any other field forms a single run. */
function runsOf({ terms, fields }: IndexedTopic, field: number, asked: (term: number) => boolean): Run[] {
  const runs: Run[] = [];
  const joinAsked = (at: number): boolean => {
    const term = terms[at];
    return term !== undefined && ((fields[at] ?? 0) & JOINED) !== 0 && asked(term);
  };
  terms.forEach((term, at) => {
    const flags = fields[at] ?? 0;
    if ((flags & FIELD_MASK) !== field || flags & JOINED) return;
    if (!runs.length || (field === Field.Title && flags & STARTS)) runs.push(new Map());
    runs.at(-1)?.set(term, asked(term) || joinAsked(at - 1) || joinAsked(at + 1));
  });
  return runs;
}

/**
 * Returns the share of the best run that the question covers. `slack` is added to each run's total, so that one word of
 * one counts for less than four of four.
 */
function coverage(runs: Run[], worth: (term: number) => number, slack: number): number {
  const shares = runs.map((run) => {
    let covered = 0;
    let all = slack;
    for (const [term, isAsked] of run) {
      all += worth(term);
      if (isAsked) covered += worth(term);
    }
    return share(covered, all);
  });
  return Math.max(0, ...shares);
}

/** Does the work that is the same for every topic, and returns a function that measures one topic. */
export function measurer(question: Question, collection: Collection): (topic: IndexedTopic) => Signals {
  const { terms: asked, joins, followers } = question;
  const rarity = (term: number): number => collection.rarity(term);
  const worths = new Map([...asked].map(([term, { weight }]) => [term, weight * rarity(term)]));
  const worthOf = (term: number): number => worths.get(term) ?? 0;
  const pairWorth = (first: number, second: number): number => Math.min(worthOf(first), worthOf(second));
  let allPairs = 0;
  for (const [first, seconds] of followers) for (const second of seconds) allPairs += pairWorth(first, second);
  const isAsked = (term: number): boolean => asked.has(term) || joins.has(term);
  const inName = (term: number): boolean => (joins.get(term) ?? [term]).every((part) => asked.get(part)?.inName);

  const phrasesIn = ({ terms, fields }: IndexedTopic): number => {
    const shared = new Map<string, number>();
    let before = -1;
    terms.forEach((term, at) => {
      if ((fields[at] ?? 0) & JOINED) return;
      if (followers.get(before)?.has(term)) shared.set(`${before} ${term}`, pairWorth(before, term));
      before = term;
    });
    return share(
      [...shared.values()].reduce((sum, value) => sum + value, 0),
      allPairs,
    );
  };

  const occurrencesIn = ({ terms }: IndexedTopic): Map<number, number> => {
    const occurrences = new Map<number, number>();
    for (const term of terms) {
      if (!isAsked(term)) continue;
      for (const word of asked.has(term) ? [term] : (joins.get(term) ?? []))
        occurrences.set(word, (occurrences.get(word) ?? 0) + 1);
    }
    return occurrences;
  };

  return (topic) => {
    const counts = countsOf(topic, isAsked);
    for (const [joined, parts] of joins) {
      const count = counts.get(joined);
      if (count !== undefined) for (const part of parts) counts.set(part, Math.max(counts.get(part) ?? 0, count));
    }
    const occurrences = occurrencesIn(topic);
    const lengthFactor = 1 - B + (B * topic.terms.length) / collection.meanLength;
    let scored = 0;
    let plain = 0;
    let found = 0;
    let possible = 0;
    for (const [term, { essential }] of asked) {
      const count = counts.get(term) ?? 0;
      const worth = worthOf(term);
      scored += worth * saturate(count);
      plain += worth * saturate((QUARTERS_IN_ONE * (occurrences.get(term) ?? 0)) / lengthFactor);
      if (count) found += worth;
      if (count || essential) possible += worth;
    }
    const titles = runsOf(topic, Field.Title, isAsked);
    return {
      strength: share(scored, Math.sqrt(possible)),
      plain: share(plain, Math.sqrt(possible)),
      found: share(found, possible),
      phrases: phrasesIn(topic),
      lead: coverage(runsOf(topic, Field.Lead, isAsked), rarity, 1),
      title: titles.length
        ? {
            words: coverage(titles, () => 1, 0.5),
            rarity: coverage(titles, rarity, 0.2),
            inName: coverage(runsOf(topic, Field.Title, inName), rarity, 0),
          }
        : null,
    };
  };
}
