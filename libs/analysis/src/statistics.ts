export const clamp = (value: number, low = 0, high = 1): number => Math.min(high, Math.max(low, value));

/** Rises from 0 to 1, through one half at `half`. Unlike a cap, it keeps the order of large values. */
export const saturate = (value: number, half: number): number => (value > 0 ? value / (value + half) : 0);

export function quantile(values: ArrayLike<number>, share: number): number {
  const sorted = new Float64Array(values).sort();
  const position = share * (sorted.length - 1);
  const below = sorted[Math.floor(position)]!;
  return below + (sorted[Math.ceil(position)]! - below) * (position % 1);
}

export const median = (values: ArrayLike<number>): number => quantile(values, 0.5);

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index]!;
  return sum / values.length;
}

/**
 * Among thousands of signals, some reach 3 standard deviations by chance, and real telemetry has heavier tails than
 * that suggests. So certainty starts at 2.5 and is whole only at 7.
 */
export const certaintyOf = (deviations: number): number => clamp((deviations - 2.5) / 4.5);

/** Pearson's coefficient, or null if either side is constant. */
export function correlation(a: number[], b: number[]): number | null {
  const [meanA, meanB] = [mean(a), mean(b)];
  let [product, squaresA, squaresB] = [0, 0, 0];
  for (let index = 0; index < a.length; index++) {
    product += (a[index]! - meanA) * (b[index]! - meanB);
    squaresA += (a[index]! - meanA) ** 2;
    squaresB += (b[index]! - meanB) ** 2;
  }
  return squaresA > 1e-12 && squaresB > 1e-12 ? product / Math.sqrt(squaresA * squaresB) : null;
}

/** How many of the ascending values are at most `limit`. */
export function countUpTo(ascending: ArrayLike<number>, limit: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ascending[middle]! <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
