import type { Edge, Entity, Labels, RuledOut } from '@inquest/contracts';
import type { Cause } from '../causes/cause';
import type { Fact } from '../causes/fact';
import type { Measure } from '../metrics/measures';
import type { AnyInput } from '../telemetry';
import type { Entities } from '../topology/entities';
import type { AlertContext } from '../alert-context';

/** The input of each state check. */
export interface StateInput {
  input: AnyInput;
  page: AlertContext;
  /** The service to which the requests clearly lead, and since when it is in trouble. */
  located?: { entity: Entity; onset: number | null };
  entities: Entities;
  measures: Measure[];
  /** When the alert's condition began to hold, if that is in the data, and when it last held. */
  onset: number | null;
  at: number;
}

export interface Explanation {
  /** What the facts are about. */
  entity: Entity;
  facts: Fact[];
  /** Absent where the facts only describe the symptom. */
  cause?: Pick<Cause, 'code' | 'check' | 'fault' | 'reason' | 'advice' | 'since' | 'gaps'> &
    Partial<Pick<Cause, 'title'>>;
  ruledOut?: Omit<RuledOut, 'findingIds'>[];
  edges?: Edge[];
  /** No other telemetry can affect this explanation. */
  alone?: true;
}

export function entityOf(kind: Entity['kind'], name: string, labels: Labels, ...kept: string[]): Entity {
  const pairs = ['cluster', ...kept].flatMap((label): [string, string][] =>
    labels[label] ? [[label, labels[label]]] : [],
  );
  return { kind, name, labels: Object.fromEntries(pairs) };
}
