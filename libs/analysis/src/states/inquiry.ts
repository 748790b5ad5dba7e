import type { Analysis, Edge, Entity, Labels, RuledOut, Suspect } from '@inquest/contracts';
import type { Fact } from '../causes/fact';
import type { AnyInput } from '../telemetry';
import type { Entities } from '../topology/entities';
import type { Page } from './page';

/** What a situation is judged from. */
export interface Inquiry {
  input: AnyInput;
  page: Page;
  /** What the search for shifts found. */
  analysis: Analysis;
  entities: Entities;
  /** When the alert's condition began to hold, if that is in the data, and when it last held. */
  onset: number | null;
  at: number;
}

export interface Explanation {
  /** What the facts are about. */
  entity: Entity;
  facts: Fact[];
  /** Absent where the facts only add to the ranking of shifts. */
  cause?: Pick<Suspect, 'fault' | 'confidence' | 'reason' | 'advice'> & { onset: number | null };
  ruledOut?: Omit<RuledOut, 'findingIds'>[];
  edges?: Edge[];
  /** Nothing else in the telemetry can bear on it. */
  alone?: true;
}

/** The source states it outright. */
export const CERTAIN = 0.95;
/** It follows from comparing signals, or something behind it may yet be the cause. */
export const LIKELY = 0.8;

export function entityOf(kind: Entity['kind'], name: string, labels: Labels, ...kept: string[]): Entity {
  const names = ['cluster', ...kept].filter((label) => labels[label]);
  return { kind, name, labels: Object.fromEntries(names.map((label) => [label, labels[label]!])) };
}
