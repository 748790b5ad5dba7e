import type { SearchResult } from '@inquest/contracts';
import { Field, FIELD_MASK } from '../indexing/fields';
import type { Neighbour } from '../meaning/vectors';
import type { Entry } from './base-index';
import { byScore, type Collection, type Scored } from './collection';
import { fitOf } from './fit';
import { linkedBy } from './links';
import type { Question } from './question';
import { measurer } from './signals';
import { standingsAmong } from './standing';

export interface Match extends Scored {
  matchedBy: SearchResult['matchedBy'];
}

const CANDIDATES = 40;
/**
 * The range that a score falls in says how the document matched. Its place in that range says how well the words agree.
 */
const RANGES = { runbook_url: [0.99, 1], alert_name: [0.9, 0.99], words: [0, 0.9], meaning: [0, 0.9] } as const;

function scoreOf(matchedBy: keyof typeof RANGES, margin: number): number {
  const [low, high] = RANGES[matchedBy];
  return low + (high - low) / (1 + Math.exp(-margin / 4));
}

const isCalled = ({ topic: { terms, fields } }: Entry, name: number): boolean =>
  terms.some((term, at) => term === name && ((fields[at] ?? 0) & FIELD_MASK) === Field.Name);

/** Every topic that fits the question, best first. */
export function rank(question: Question, collection: Collection, limit: number, neighbours: Neighbour[] = []): Match[] {
  const holders = (names: number[]): Entry[] =>
    names.flatMap((name) => collection.entriesWith(name).slice(-5 * CANDIDATES));
  const mentioning = new Set(holders(question.names));
  const servicePages = new Set(
    holders(question.subjects).filter(
      (entry) =>
        !entry.position &&
        !entry.document.topics.some(({ forOneAlert }) => forOneAlert) &&
        question.subjects.some((name) => isCalled(entry, name)),
    ),
  );
  const nearness = new Map(neighbours.map((near) => [collection.entryAt(near.documentId, near.topic), near.nearness]));
  const near = [...nearness.keys()].filter((entry) => entry !== undefined);
  const measure = measurer(question, collection);
  const found = [...mentioning, ...servicePages, ...near, ...collection.candidates(question, CANDIDATES + limit)];
  const measured = new Map([...new Set(found)].map((entry) => [entry, measure(entry.topic)]));
  const standingOf = standingsAmong(measured);
  // The words of the alert's name come first among the question's terms.
  const [firstWord] = question.terms.keys();
  const judge = (entry: Entry): Match & { margin: number; fits: boolean } => {
    const signals = measured.get(entry) ?? measure(entry.topic);
    const relation = {
      ...standingOf(entry, signals),
      startsAsAlert: entry.topic.terms[0] === firstWord,
      forOneAlert: entry.topic.forOneAlert,
      introduces: entry.topic.introduces,
      mentionsAlert: mentioning.has(entry),
      isServicePage: servicePages.has(entry),
      nearness: nearness.get(entry) ?? 0,
    };
    const named = relation.mentionsAlert && question.names.some((name) => isCalled(entry, name));
    const { margin, by } = fitOf(signals, relation, question);
    const matchedBy = named ? 'alert_name' : (by ?? 'words');
    return { entry, matchedBy, margin, score: scoreOf(matchedBy, margin), fits: named || by !== null };
  };

  const judged = [...measured.keys()].map(judge).sort(byScore);
  const linked = question.links
    .flatMap((link) => linkedBy(link, collection.documents()))
    .slice(0, CANDIDATES)
    .flatMap(({ document, position }): Match[] => {
      const topic = document.topics[position ?? 0];
      if (!topic) return [];
      const best =
        position === null ? judged.find(({ entry, fits }) => fits && entry.document === document) : undefined;
      const { entry, margin } = best ?? judge({ document, position: position ?? 0, topic });
      return [{ entry, score: scoreOf('runbook_url', margin), matchedBy: 'runbook_url' }];
    });
  return [...linked.sort(byScore), ...judged.filter(({ fits }) => fits)];
}

/** One match for each document. Other types never take the best runbook's place in the list. */
export function shortlist(matches: Match[], limit: number): Match[] {
  const seen = new Set<string>();
  const distinct = matches.filter(({ entry: { document } }) => !seen.has(document.id) && seen.add(document.id));
  const runbook = distinct.findIndex(({ entry }) => entry.document.type === 'runbook');
  const last = Math.min(limit, 3) - 1;
  if (runbook > last) distinct.splice(last, 0, ...distinct.splice(runbook, 1));
  return distinct.slice(0, limit);
}
