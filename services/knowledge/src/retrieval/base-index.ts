import type { DocumentType } from '@inquest/contracts';
import { Field, FIELD_MASK, JOINED, type IndexedTopic } from '../indexing/fields';

export interface IndexedDocument {
  id: string;
  baseId: string;
  name: string;
  type: DocumentType;
  version: number;
  topics: IndexedTopic[];
}

export interface Entry {
  document: IndexedDocument;
  /** The topic's position in its document. */
  position: number;
  topic: IndexedTopic;
}

/** The weight of one occurrence of a term, by field. The unit is a quarter, so that weights are whole numbers. */
const QUARTERS = [12, 4, 10, 8, 4, 2, 4, 1];
/** A posting is an entry's number, followed by this many bits of the term's count in quarters. */
export const COUNT_BITS = 7;
export const MAX_COUNT = 2 ** COUNT_BITS - 1;
/** BM25's usual strength of length normalisation. */
export const B = 0.75;
/** This is fixed, and not the base's mean length, so that a topic's score does not depend on the other documents. */
const TYPICAL_TERMS = 120;

/**
 * Counts each term of a topic, weighted by field. Only body text and code are discounted for length, because a title
 * means as much on a long page.
 */
export function countsOf({ terms, fields }: IndexedTopic, wanted?: (term: number) => boolean): Map<number, number> {
  const discount = 1 / Math.max(1, 1 - B + (B * terms.length) / TYPICAL_TERMS);
  const counts = new Map<number, number>();
  terms.forEach((term, at) => {
    if (wanted && !wanted(term)) return;
    const flags = fields[at] ?? 0;
    const field = flags & FIELD_MASK;
    const weight = (QUARTERS[field] ?? 0) * (field === Field.Body || field === Field.Code ? discount : 1);
    counts.set(term, (counts.get(term) ?? 0) + (flags & JOINED ? weight * 0.75 : weight));
  });
  return counts;
}

/** One knowledge base's inverted index. Each base has its own, so a search can count only what its caller may read. */
export class BaseIndex {
  readonly documents = new Map<string, IndexedDocument>();
  /** A removed document leaves empty entries. The index is rebuilt when they outnumber the rest. */
  entries: (Entry | undefined)[] = [];
  postings = new Map<number, number[]>();
  readonly topicCounts: Record<DocumentType, number> = { runbook: 0, case: 0, general: 0 };
  termCount = 0;
  private readonly frequencies: Record<DocumentType, Map<number, number>> = {
    runbook: new Map(),
    case: new Map(),
    general: new Map(),
  };
  private readonly starts = new Map<string, number>();

  add(document: IndexedDocument): void {
    this.remove(document.id);
    this.documents.set(document.id, document);
    this.tally(document, 1);
    this.post(document);
  }

  remove(id: string): void {
    const document = this.documents.get(id);
    const start = this.starts.get(id);
    if (!document || start === undefined) return;
    this.entries.fill(undefined, start, start + document.topics.length);
    this.documents.delete(id);
    this.starts.delete(id);
    this.tally(document, -1);
    const { runbook, case: cases, general } = this.topicCounts;
    if (this.entries.length <= 2 * (runbook + cases + general)) return;
    this.entries = [];
    this.postings = new Map();
    for (const kept of this.documents.values()) this.post(kept);
  }

  entryAt(documentId: string, position: number): Entry | undefined {
    const entry = this.entries[(this.starts.get(documentId) ?? NaN) + position];
    return entry?.document.id === documentId ? entry : undefined;
  }

  entriesWith(term: number): Entry[] {
    return (this.postings.get(term) ?? []).flatMap((posting) => this.entries[posting >>> COUNT_BITS] ?? []);
  }

  /** How many topics of a type have a term. */
  frequency(term: number, type: DocumentType): number {
    const postings = this.postings.get(term);
    if (!postings || !this.topicCounts[type]) return 0;
    if (this.topicCounts[type] === this.entries.length) return postings.length;
    const known = this.frequencies[type];
    const frequency =
      known.get(term) ??
      postings.filter((posting) => this.entries[posting >>> COUNT_BITS]?.document.type === type).length;
    known.set(term, frequency);
    return frequency;
  }

  private tally({ type, topics }: IndexedDocument, sign: number): void {
    this.frequencies[type].clear();
    this.topicCounts[type] += sign * topics.length;
    for (const { terms } of topics) this.termCount += sign * terms.length;
  }

  private post(document: IndexedDocument): void {
    this.starts.set(document.id, this.entries.length);
    document.topics.forEach((topic, position) => {
      const number = this.entries.push({ document, position, topic }) - 1;
      for (const [term, count] of countsOf(topic)) {
        const posting = (number << COUNT_BITS) | Math.min(Math.ceil(count), MAX_COUNT);
        const list = this.postings.get(term);
        if (list) list.push(posting);
        else this.postings.set(term, [posting]);
      }
    });
  }
}
