import { cellAt, itemAt } from './collections';

export const clamp = (value: number, low = 0, high = 1): number => Math.min(high, Math.max(low, value));

/** Rises from 0 to 1, through one half at `half`. Unlike a cap, it keeps the order of large values. */
export const saturate = (value: number, half: number): number => (value > 0 ? value / (value + half) : 0);

let scratch = new Float64Array(256);

/** Moves the value of this rank into its sorted place, with none larger before it and none smaller after. */
function select(values: Float64Array, length: number, rank: number): void {
  for (let low = 0, high = length - 1; low < high;) {
    const pivot = cellAt(values, rank);
    let left = low;
    let right = high;
    while (left <= right) {
      while (cellAt(values, left) < pivot) left++;
      while (cellAt(values, right) > pivot) right--;
      if (left > right) break;
      const moved = cellAt(values, left);
      values[left++] = cellAt(values, right);
      values[right--] = moved;
    }
    if (right < rank) low = left;
    if (rank < left) high = right;
  }
}

/** It runs several times for every series, so it neither sorts nor allocates. */
export function quantile(values: ArrayLike<number>, share: number): number {
  const { length } = values;
  if (length < 2) return values[0] ?? NaN;
  if (length === 2 && share === 0.5) return (itemAt(values, 0) + itemAt(values, 1)) / 2;
  if (length > scratch.length) scratch = new Float64Array(2 * length);
  scratch.set(values);
  const position = share * (length - 1);
  const rank = Math.floor(position);
  select(scratch, length, rank);
  let next = Infinity;
  for (let index = rank + 1; index < length; index++) next = Math.min(next, cellAt(scratch, index));
  const value = cellAt(scratch, rank);
  return position > rank ? value + (next - value) * (position - rank) : value;
}

export const median = (values: ArrayLike<number>): number => quantile(values, 0.5);

export function mean(values: ArrayLike<number>): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index] ?? NaN;
  return sum / values.length;
}

/**
 * Among thousands of signals, some reach 3 standard deviations by chance, and real telemetry has heavier tails than
 * that suggests. So certainty starts at 2.5 and is whole only at 7.
 */
export const certaintyOf = (deviations: number): number => clamp((deviations - 2.5) / 4.5);

/** Pearson's coefficient, or null if either side is constant. */
export function correlation(a: number[], b: number[]): number | null {
  const meanA = mean(a);
  const meanB = mean(b);
  let product = 0;
  let squaresA = 0;
  let squaresB = 0;
  for (let index = 0; index < a.length; index++) {
    const offsetA = (a[index] ?? NaN) - meanA;
    const offsetB = (b[index] ?? NaN) - meanB;
    product += offsetA * offsetB;
    squaresA += offsetA ** 2;
    squaresB += offsetB ** 2;
  }
  return squaresA > 1e-12 && squaresB > 1e-12 ? product / Math.sqrt(squaresA * squaresB) : null;
}

/** How many of the ascending values are at most `limit`. */
export function countUpTo(ascending: ArrayLike<number>, limit: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((ascending[middle] ?? NaN) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
