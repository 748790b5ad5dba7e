export type NonEmpty<Item> = [Item, ...Item[]];

/** Returns the item at a position that must exist. */
export function itemAt<Item>(items: ArrayLike<Item>, index: number): Item {
  const item = items[index];
  if (item === undefined) throw new RangeError(`There is no item ${index} in a list of ${items.length}.`);
  return item;
}

/** Does the same as `itemAt` for typed arrays. V8 keeps it fast in hot loops only if it sees no other kind of array. */
export function cellAt(cells: Float64Array | Int32Array, index: number): number {
  return cells[index] ?? itemAt(cells, index);
}

export function addTo(counters: Float64Array, index: number, amount: number): void {
  counters[index] = (counters[index] ?? 0) + amount;
}

export function getOrThrow<Key, Value>(map: ReadonlyMap<Key, Value>, key: Key): Value {
  const value = map.get(key);
  if (value === undefined) throw new RangeError('A map lacks a key that it must have.');
  return value;
}

/** Returns the value of a key, which is created and stored if it is missing. */
export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = create()));
  return value;
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, NonEmpty<Item>> {
  const groups = new Map<Key, NonEmpty<Item>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Returns the item with the highest score. In a tie, the first one wins. */
export function best<Item>(items: Iterable<Item>, scoreOf: (item: Item) => number): Item | undefined {
  let found: Item | undefined;
  let highest = -Infinity;
  for (const item of items) {
    const score = scoreOf(item);
    if (score > highest) {
      found = item;
      highest = score;
    }
  }
  return found;
}

/** The highest score, and at least 0. */
export function highest<Item>(items: Iterable<Item>, scoreOf: (item: Item) => number): number {
  let found = 0;
  for (const item of items) found = Math.max(found, scoreOf(item));
  return found;
}

/** Compares by code unit, because `localeCompare` differs between machines and is slow to start. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
