import type { Change, Entity } from '@inquest/contracts';
import type { Fact } from '../causes/fact';
import { iso } from '../wording';

/** A change that nobody recorded, and that the metrics show. */
export interface ObservedChange {
  entity: Entity;
  time: number;
  kind: 'restart' | 'version' | 'setting';
  /** The same in every language. */
  description: string;
  fact: Fact;
}

export function asChange({ entity, time, kind, description }: ObservedChange): Change {
  return { time: iso(time), service: entity.name, kind, description };
}
