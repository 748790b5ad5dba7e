import type { DocumentType } from '@inquest/contracts';
import { POSTING_BASE, type BaseIndex, type Entry, type IndexedDocument } from './base-index';
import type { Question } from './question';

/** BM25's usual saturation. */
const K1 = 1.2;
/**
 * Rarity is counted as if there were this many more topics, of which one has the term. In a base of three runbooks
 * the counts alone would say nothing; in one of hundreds this changes nothing.
 */
const UNSEEN_TOPICS = 20;

export const saturate = (count: number): number => count / (count + K1);

/** The indexes that one caller may search, with the statistics of those and of no others. */
export class Collection {
  private readonly size: number;
  private readonly frequencies = new Map<number, number>();

  constructor(
    private readonly indexes: BaseIndex[],
    private readonly types: readonly DocumentType[],
  ) {
    this.size = indexes.reduce((sum, index) => sum + types.reduce((own, type) => own + index.topicCounts[type], 0), 0);
  }

  documents(): IndexedDocument[] {
    return this.indexes.flatMap((index) =>
      [...index.documents.values()].filter(({ type }) => this.types.includes(type)),
    );
  }

  entriesWith(term: number): Entry[] {
    const entries: Entry[] = [];
    for (const index of this.indexes) this.visit(index, term, (number) => entries.push(index.entries[number]!));
    return entries;
  }

  frequency(term: number): number {
    let frequency = this.frequencies.get(term);
    if (frequency === undefined) {
      let count = 0;
      for (const index of this.indexes) this.visit(index, term, () => count++);
      this.frequencies.set(term, (frequency = count));
    }
    return frequency;
  }

  /** Inverse document frequency, from near 0 for a term that is everywhere to 1 for one that is nowhere. */
  rarity(term: number): number {
    const topics = this.size + UNSEEN_TOPICS;
    return Math.log((topics + 1) / (this.frequency(term) + 1)) / Math.log(topics + 1);
  }

  /** The topics with the highest BM25, for a closer look. */
  candidates({ terms, joins }: Question, limit: number): Entry[] {
    const weights = new Map([...terms].map(([term, { weight }]) => [term, weight * this.rarity(term)]));
    for (const [joined, [first, second]] of joins)
      if (!weights.has(joined)) weights.set(joined, Math.min(weights.get(first)!, weights.get(second)!));

    const scored = this.indexes.map((index) => {
      const scores = new Float32Array(index.entries.length);
      for (const [term, weight] of weights)
        this.visit(index, term, (number, count) => (scores[number]! += weight * saturate(count)));
      return scores;
    });
    const floor = Math.max(
      Number.MIN_VALUE,
      Float32Array.from(scored.flatMap((scores) => [...scores.toSorted().subarray(-limit)]))
        .sort()
        .at(-limit) ?? 0,
    );
    const best: { entry: Entry; score: number }[] = [];
    scored.forEach((scores, at) =>
      scores.forEach(
        (score, number) => score >= floor && best.push({ entry: this.indexes[at]!.entries[number]!, score }),
      ),
    );
    return best
      .sort((a, b) => b.score - a.score || inOrder(a.entry, b.entry))
      .slice(0, limit)
      .map(({ entry }) => entry);
  }

  private visit(index: BaseIndex, term: number, each: (number: number, count: number) => void): void {
    for (const posting of index.postings.get(term) ?? []) {
      const number = Math.floor(posting / POSTING_BASE);
      const entry = index.entries[number];
      if (entry && this.types.includes(entry.document.type)) each(number, (posting % POSTING_BASE) / 4);
    }
  }
}

/** Breaks ties the same way on every replica: the newer document first, and its topics as they were written. */
export function inOrder(a: Entry, b: Entry): number {
  if (a.document === b.document) return a.position - b.position;
  return a.document.id < b.document.id ? 1 : -1;
}
