import type { Entity } from '@inquest/contracts';
import type { LogRecord } from '../events/records';
import type { Operation } from '../traces/operations';
import type { Template } from './templates';

/** The lines of one template: those written in the spans of one operation, or those that belong to no known span. */
export interface Lines {
  entity: Entity;
  template: Template;
  operation: Operation | null;
  source: number;
  /** Some came from a truncated result. */
  partial: boolean;
  /** Per bin: lines, or spans with such a line. */
  hits: Float64Array;
  spans: Set<number>;
  latest: LogRecord[];
}
