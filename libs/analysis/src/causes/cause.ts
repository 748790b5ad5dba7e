import type { Check, Complaint } from '@inquest/catalogue';
import type { Edge, Entity, Labels, LocalText, RuledOut, Suspect } from '@inquest/contracts';
import type { Fact } from './fact';

/**
 * A mechanism that was observed on an entity. Every check gives these, whatever its source, and the ranking decides
 * which of them, if any, explains the alert. No check sets a confidence.
 */
export interface Cause {
  /** Stable: `postgres.blocked`. */
  code: string;
  check: Check;
  entity: Entity;
  /** What tells the part at fault from the rest of the entity, such as `instance`, `pod` or `queue`. */
  labels?: Labels;
  /** Only some of the entity's replicas have it. */
  partial?: boolean;
  /** The replicas that have it, by pod or scrape target. */
  replicas?: string[];
  /** The process is gone, and not merely stuck. */
  stopped?: boolean;
  fault: Suspect['fault'];
  /** Makes a sentence after the entity's name. */
  title: LocalText;
  reason: LocalText;
  advice?: Suspect['advice'];
  facts: Fact[];
  felt: Complaint[];
  /** The signs often have other reasons. */
  weak?: boolean;
  /** When it began. Null if that was before the data, or if it is a state that has no beginning. */
  since: number | null;
  /** From 0 to 1: how well its time fits the symptom's. 1 for an object that is judged by its present state. */
  timing: number;
  /** The alert measures this very thing, so it needs no edge to the alert. */
  measured?: boolean;
  /** Nothing else in the telemetry can bear on it, as with a date. */
  alone?: boolean;
  /** It is the present state of a Kubernetes object, at the end of its chain. Two such causes are two separate faults. */
  ofObject?: boolean;
  /** A question names no service, and this lies in the namespace or cluster that it asks about. */
  inQuestion?: boolean;
  /** The entities that it is known to break. Their own trouble is then no rival, and an alert on one is an alert on this. */
  victims?: Omit<RuledOut, 'findingIds'>[];
  edges?: Edge[];
}
