import type { Entity } from '@inquest/contracts';
import type { Attribution } from '../anomaly';
import type { Durations } from '../events/durations';
import type { Operation } from './operations';

export interface Failures {
  operation: Operation;
  attribution: Attribution;
  callee?: Entity;
  hits: Float64Array;
  /** The latest, as an example. */
  traceId: string;
}

/** Something that the spans of an operation do: run a child, or call a service. */
export interface SpanStep {
  parent: Operation;
  child: Operation;
  callee?: Entity;
  /** Per bin, the parent's spans that took this step, and those for which it was the last. */
  hits: Float64Array;
  last: Float64Array;
  /** The parent span that was last counted, so that a loop counts once. */
  counted: number;
}

export type StepChange = 'skipped' | 'added' | 'unanswered' | 'final';

/** Which part of a span's time: see `describeSlowdown`. */
export type Timing = 'self' | 'leaf' | 'gap' | 'call' | 'total';

export interface Stream {
  timing: Timing;
  operation: Operation;
  /** Set for the timings of a call. */
  callee?: Entity;
  byPod: Map<string | undefined, Durations>;
}
