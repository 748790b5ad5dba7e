import { isCollection, isMap, isNode, isScalar, type Document } from 'yaml';

/** Finds the offset of a field in the YAML text. For a missing field, it gives the offset of the nearest parent. */
export function offsetOf({ contents }: Document, path: PropertyKey[]): number {
  let node: unknown = contents;
  let offset = contents?.range?.[0] ?? 0;
  for (const key of path) {
    if (!isCollection(node)) break;
    const written = isMap(node)
      ? node.items.find((pair) => isScalar(pair.key) && pair.key.value === key)?.key
      : node.get(key, true);
    if (isNode(written)) offset = written.range?.[0] ?? offset;
    node = node.get(key, true);
  }
  return offset;
}
