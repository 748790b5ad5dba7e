/** A chunk, and in how many dimensions its sign differs from a question's. */
export interface Candidate {
  documentId: string;
  topic: number;
  position: number;
  distance: number;
}

/** The signs of one document's vectors, each in the same number of 32-bit words. */
export interface DocumentSigns {
  id: string;
  version: number;
  topics: number[];
  positions: number[];
  words: Int32Array;
}

/**
 * Holds a base's signs in one block of memory. A scan of scattered arrays would spend most of its time waiting for
 * memory.
 */
export interface BaseSigns {
  /** Each document's `words` is a view into the block. */
  documents: DocumentSigns[];
  words: Int32Array;
  /** For each chunk of the block, its document's place in `documents`. */
  owners: Int32Array;
}

export function joinSigns(apart: DocumentSigns[]): BaseSigns {
  const words = new Int32Array(apart.reduce((sum, document) => sum + document.words.length, 0));
  const owners = new Int32Array(apart.reduce((sum, { topics }) => sum + topics.length, 0));
  let at = 0;
  let chunk = 0;
  const documents = apart.map((document, place) => {
    words.set(document.words, at);
    owners.fill(place, chunk, (chunk += document.topics.length));
    return { ...document, words: words.subarray(at, (at += document.words.length)) };
  });
  return { documents, words, owners };
}

export const wordsOf = (bytes: Uint8Array): Int32Array => new Int32Array(new Uint8Array(bytes).buffer);

/** As Postgres sends a string of bits: the first dimension is the first byte's highest bit. */
export function packSigns(vector: Float32Array): Int32Array {
  const bytes = new Uint8Array(Math.ceil(vector.length / 32) * 4);
  vector.forEach((value, at) => {
    if (value > 0) bytes[at >> 3] = (bytes[at >> 3] ?? 0) | (0x80 >> (at & 7));
  });
  return wordsOf(bytes);
}

function bitCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Ties break the same way on every replica, whatever order it read the documents in. */
const byDistance = (a: Candidate, b: Candidate): number =>
  a.distance - b.distance || Number(a.documentId < b.documentId) - Number(a.documentId > b.documentId);

function distanceAt(words: Int32Array, at: number, asked: Int32Array): number {
  let distance = 0;
  for (let word = 0; word < asked.length; word++) distance += bitCount((words[at + word] ?? 0) ^ (asked[word] ?? 0));
  return distance;
}

/** The chunks that agree with a question in most signs, the nearest first. */
export function nearestBySigns(bases: BaseSigns[], asked: Int32Array, limit: number): Candidate[] {
  let kept: Candidate[] = [];
  let farthest = 32 * asked.length;
  for (const { documents, words, owners } of bases) {
    for (let chunk = 0; chunk < owners.length; chunk++) {
      const distance = distanceAt(words, chunk * asked.length, asked);
      if (distance > farthest) continue;
      const document = documents[owners[chunk] ?? -1];
      if (!document) continue;
      const within = chunk - document.words.byteOffset / asked.byteLength;
      const topic = document.topics[within];
      const position = document.positions[within];
      if (topic === undefined || position === undefined) continue;
      kept.push({ documentId: document.id, topic, position, distance });
      if (kept.length < 4 * limit) continue;
      kept = kept.sort(byDistance).slice(0, limit);
      farthest = kept.at(-1)?.distance ?? farthest;
    }
  }
  return kept.sort(byDistance).slice(0, limit);
}
