import type { Labels } from '@inquest/contracts';

// Times are milliseconds since the epoch, and durations are milliseconds. All of this is plain JSON.

export interface MetricSeries {
  name: string;
  /** Connectors translate their own label names to `cluster`, `namespace`, `service`, `pod`, `node`, `client` and `server`. */
  labels: Labels;
  /** The type and unit that the source declares. If they are missing, they are inferred from the name. */
  type?: 'counter' | 'gauge';
  unit?: string;
  /**
   * Set for a signal of the catalogue, which gives its entity, role and unit. Its labels may also hold `address` (the
   * entity's own), `entity` (its name), and for a call `slot` and `system`.
   */
  technology?: string;
  signal?: string;
  /** Ascending, with finite values only: a missing sample is left out. */
  times: number[];
  values: number[];
  /** The query that gives this series. */
  query?: string;
  /** That query in the source's own UI. It may hold `QUERY_IN_LINK` in place of the query, so read it with `linkOf`. */
  link?: string;
}

/** A survey reads hundreds of series and cites a few, so their links are written out only when they are cited. */
export const QUERY_IN_LINK = '{query}';

export function linkOf({ link, query = '' }: MetricSeries): string | undefined {
  return link?.replace(QUERY_IN_LINK, () => encodeURIComponent(query.toWellFormed()));
}

export type Points = Pick<MetricSeries, 'times' | 'values'>;
