import type { Check, Complaint } from '@inquest/catalogue';
import type { Edge, Entity, Labels, LocalText, RuledOut, Suspect } from '@inquest/contracts';
import type { Fact } from './fact';

/**
 * A mechanism that was observed on an entity. Every check gives these, whatever its source, and the ranking decides
 * which of them, if any, explains the alert. No check sets a confidence.
 */
export interface Cause {
  /** A code that stays the same between releases, such as `postgres.blocked`. */
  code: string;
  check: Check;
  entity: Entity;
  /** The labels that identify the faulty part of the entity, such as `instance`, `pod` or `queue`. */
  labels?: Labels;
  /** Only some of the entity's replicas have it. */
  partial?: boolean;
  /** The replicas that have it, by pod or scrape target. */
  replicas?: string[];
  /** The process is gone, and not merely stuck. */
  stopped?: boolean;
  fault: Suspect['fault'];
  /** The title forms a sentence when it follows the entity's name. */
  title: LocalText;
  reason: LocalText;
  /** What its check looked for and could not read. */
  gaps?: LocalText[];
  advice?: Suspect['advice'];
  facts: Fact[];
  felt: Complaint[];
  /** The evidence is weak, because it often has other explanations. */
  weak?: boolean;
  /** When it began. Null if that was before the data, or if it is a state that has no beginning. */
  since: number | null;
  /** For an outage that is over in the data, when it ended. */
  endedAt?: number;
  /** From 0 to 1: how well its time fits the symptom's. 1 for an object that is judged by its present state. */
  timing: number;
  /** The alert measures this very thing, so it needs no edge to the alert. */
  measured?: boolean;
  /** No other telemetry can affect this cause, as with an expiry date. */
  alone?: boolean;
  /** It is the present state of a Kubernetes object, at the end of its chain. Two such causes are two separate faults. */
  ofObject?: boolean;
  /** A question names no service, and this lies in the namespace or cluster that it asks about. */
  inQuestion?: boolean;
  /**
   * The entities that it is known to break. They are not rival suspects, and an alert on one of them counts as an alert
   * on this cause.
   */
  victims?: Omit<RuledOut, 'findingIds'>[];
  edges?: Edge[];
}
