import type { DocumentType } from '@inquest/contracts';
import { COUNT_BITS, MAX_COUNT, type BaseIndex, type Entry, type IndexedDocument } from './base-index';
import type { Question } from './question';

export interface Scored {
  entry: Entry;
  score: number;
}

/** BM25's usual saturation of 1.2, in the quarters that terms are counted in. */
const K1 = 4.8;
/**
 * Rarity is computed as if the base had this many more topics, one of which has the term. In a base of three runbooks,
 * the real counts alone would say nothing. In a base of hundreds, this makes no difference.
 */
const UNSEEN_TOPICS = 20;

export const saturate = (count: number): number => count / (count + K1);

/** The indexes that one caller may search, with the statistics of those and of no others. */
export class Collection {
  /** The mean number of terms in a topic. */
  readonly meanLength: number;
  private readonly size: number;
  private readonly frequencies = new Map<number, number>();

  constructor(
    private readonly indexes: BaseIndex[],
    private readonly types: readonly DocumentType[],
  ) {
    this.size = indexes.reduce((sum, index) => sum + types.reduce((own, type) => own + index.topicCounts[type], 0), 0);
    const topics = indexes
      .flatMap(({ topicCounts }) => Object.values(topicCounts))
      .reduce((sum, count) => sum + count, 0);
    this.meanLength = indexes.reduce((sum, { termCount }) => sum + termCount, 0) / topics || 1;
  }

  documents(): IndexedDocument[] {
    return this.indexes.flatMap((index) =>
      [...index.documents.values()].filter(({ type }) => this.types.includes(type)),
    );
  }

  entryAt(documentId: string, position: number): Entry | undefined {
    return this.indexes
      .map((index) => index.entryAt(documentId, position))
      .find((entry) => entry && this.types.includes(entry.document.type));
  }

  entriesWith(term: number): Entry[] {
    return this.indexes
      .flatMap((index) => index.entriesWith(term))
      .filter(({ document }) => this.types.includes(document.type));
  }

  /** Inverse document frequency, from near 0 for a term that is everywhere to 1 for one that is nowhere. */
  rarity(term: number): number {
    const topics = this.size + UNSEEN_TOPICS;
    return Math.log((topics + 1) / (this.frequency(term) + 1)) / Math.log(topics + 1);
  }

  /** Returns the topics of each type with the highest BM25, which are then ranked in more detail. */
  candidates({ terms, joins }: Question, limit: number): Entry[] {
    const weights = new Map([...terms].map(([term, { weight }]) => [term, weight * this.rarity(term)]));
    for (const [joined, [first, second]] of joins)
      if (!weights.has(joined)) weights.set(joined, Math.min(weights.get(first) ?? 0, weights.get(second) ?? 0));

    const leaders = new Map(this.types.map((type) => [type, { floor: Number.MIN_VALUE, scored: [] as Scored[] }]));
    const cut = (scored: Scored[]): Scored[] => scored.sort(byScore).slice(0, limit);
    for (const index of this.indexes) {
      const scores = new Float64Array(index.entries.length);
      for (const [term, weight] of weights)
        for (const posting of index.postings.get(term) ?? []) {
          const number = posting >>> COUNT_BITS;
          scores[number] = (scores[number] ?? 0) + weight * saturate(posting & MAX_COUNT);
        }
      scores.forEach((score, number) => {
        const entry = score ? index.entries[number] : undefined;
        const kept = entry && leaders.get(entry.document.type);
        if (!kept || score < kept.floor || kept.scored.push({ entry, score }) < 4 * limit) return;
        kept.scored = cut(kept.scored);
        kept.floor = kept.scored.at(-1)?.score ?? kept.floor;
      });
    }
    return [...leaders.values()].flatMap(({ scored }) => cut(scored).map(({ entry }) => entry));
  }

  private frequency(term: number): number {
    let frequency = this.frequencies.get(term);
    if (frequency === undefined) {
      const counts = this.indexes.flatMap((index) => this.types.map((type) => index.frequency(term, type)));
      frequency = counts.reduce((sum, count) => sum + count, 0);
      this.frequencies.set(term, frequency);
    }
    return frequency;
  }
}

/** Ties break the same way on every replica: the newer document first, and its topics as they were written. */
export function byScore({ score: ours, entry: a }: Scored, { score: theirs, entry: b }: Scored): number {
  if (ours !== theirs) return theirs - ours;
  if (a.document === b.document) return a.position - b.position;
  return a.document.id < b.document.id ? 1 : -1;
}
