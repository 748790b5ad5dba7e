import type { Entry } from './base-index';
import type { Signals } from './signals';

/** How a topic compares with the others that a question found. The right runbook tends to stand out. */
export interface Standing {
  /** The topic's plain BM25, as a share of the highest. */
  ofBest: number;
  /**
   * The mean plain BM25 of the second and third best topics. If they score well too, the question has only common
   * words.
   */
  rivals: number;
  /** This grows with the number of other topics in the same document that match. */
  support: number;
}

/** Only this many of the strongest topics lend support, so that it does not depend on how many results are asked for. */
const SUPPORTERS = 25;

export function standingsAmong(measured: Map<Entry, Signals>): (entry: Entry, signals: Signals) => Standing {
  const [best = 0, second = 0, third = 0] = [...measured.values()].map(({ plain }) => plain).sort((a, b) => b - a);
  const strongest = [...measured].sort(([, a], [, b]) => b.strength - a.strength).slice(0, SUPPORTERS);
  const mostStrength = strongest[0]?.[1].strength || 1;
  return (entry, { plain }) => {
    const support = strongest
      .filter(([other]) => other.document === entry.document && other.position !== entry.position)
      .reduce((sum, [, { strength }]) => sum + (strength / mostStrength) ** 2, 0);
    return { ofBest: best && Math.min(plain / best, 1), rivals: (second + third) / 2, support: Math.log1p(support) };
  };
}
