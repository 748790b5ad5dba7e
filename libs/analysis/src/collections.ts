export function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, create: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = create()));
  return value;
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The first of the items with the highest score. */
export function best<Item>(items: Iterable<Item>, scoreOf: (item: Item) => number): Item | undefined {
  let found: Item | undefined;
  let highest = -Infinity;
  for (const item of items) {
    const score = scoreOf(item);
    if (score > highest) [found, highest] = [item, score];
  }
  return found;
}

/** The highest score, and at least 0. */
export function highest<Item>(items: Iterable<Item>, scoreOf: (item: Item) => number): number {
  let found = 0;
  for (const item of items) found = Math.max(found, scoreOf(item));
  return found;
}

/** By code unit: `localeCompare` would differ between machines, and is slow to start. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
