import type { Labels } from '@inquest/contracts';

// Times are milliseconds since the epoch, and durations are milliseconds. All of this is plain JSON.

export interface MetricSeries {
  name: string;
  /** Connectors translate their own label names to `cluster`, `namespace`, `service`, `pod`, `node`, `client` and `server`. */
  labels: Labels;
  /** As the source declares them. Without them the name decides. */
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
  /** The query that gives this series, and that query in the source's own UI. */
  query?: string;
  link?: string;
}

export type Points = Pick<MetricSeries, 'times' | 'values'>;
