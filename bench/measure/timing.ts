export const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? NaN;

export const median = (values: number[]): number => quantile(values, 0.5);

/** In milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Prints each query's p95, and its ratio to the first, which is the floor. */
export async function printLatencies(
  queries: Record<string, (round: number) => Promise<unknown>>,
  rounds: number,
): Promise<void> {
  const table: Record<string, object> = {};
  let floor: number | undefined;
  for (const [name, query] of Object.entries(queries)) {
    const times: number[] = [];
    for (let round = 0; round < rounds; round++) times.push(await timed(() => query(round)));
    const p95 = quantile(times, 0.95);
    table[name] = { 'p95 ms': +p95.toFixed(1), 'to the floor': +(p95 / (floor ??= p95)).toFixed(1) };
  }
  console.table(table);
}
