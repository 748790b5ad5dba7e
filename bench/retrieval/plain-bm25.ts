import { itemAt } from '@inquest/analysis';
import type { RunbookPage, Trial } from './sets';

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{Script=Han}|[a-z\d]+/gu) ?? [];

/** The floor: Okapi BM25 over whole documents, which always has an answer. */
export function plainBm25(pages: RunbookPage[]): (trial: Trial) => string | null {
  const postings = new Map<string, Map<number, number>>();
  const lengths = pages.map(({ content }, page) => {
    const words = wordsOf(content);
    for (const word of words) {
      const counts = postings.get(word) ?? new Map<number, number>();
      postings.set(word, counts.set(page, (counts.get(page) ?? 0) + 1));
    }
    return words.length;
  });
  const meanLength = lengths.reduce((sum, length) => sum + length, 0) / pages.length;
  return ({ alert, query }) => {
    const scores = pages.map(() => 0);
    for (const word of wordsOf([query, ...Object.values({ ...alert?.labels, ...alert?.annotations })].join(' '))) {
      const counts = postings.get(word) ?? new Map<number, number>();
      const rarity = Math.log(1 + (pages.length - counts.size + 0.5) / (counts.size + 0.5));
      for (const [page, count] of counts)
        scores[page] =
          itemAt(scores, page) +
          (rarity * count) / (count + 1.2 * (0.25 + (0.75 * itemAt(lengths, page)) / meanLength));
    }
    return pages[scores.indexOf(Math.max(...scores))]?.key ?? null;
  };
}
