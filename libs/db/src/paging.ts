import type { Page, PageQuery } from '@inquest/contracts';

/** Ids sort by time, so the last id of a page is the cursor of the next. Spread this into `where`. */
export function olderThan(cursor: PageQuery['cursor']): { id?: { lt: string } } {
  return cursor ? { id: { lt: cursor } } : {};
}

/** Spread this into `findMany`. The one extra row tells whether there is a next page. */
export function newestFirst(limit: number): { orderBy: { id: 'desc' }; take: number } {
  return { orderBy: { id: 'desc' }, take: limit + 1 };
}

export function toPage<Row extends { id: string }, Item>(
  rows: Row[],
  limit: number,
  toItem: (row: Row) => Item,
  cursorOf: (row: Row) => string = (row) => row.id,
): Page<Item> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return {
    items: items.map((row) => toItem(row)),
    nextCursor: last && rows.length > limit ? cursorOf(last) : null,
  };
}
