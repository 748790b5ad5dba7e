import type { Random } from '@inquest/testing';
import { TO_A_REPLICA, TO_ALL } from './catalogue';

export interface Planned {
  name: string;
  /** Which replica, for a fault that is done to one. */
  target: number;
  pauseMs: number;
}

/** Lists every fault on every replica in shuffled order, so that none repeats until all have occurred. */
export function schedule(random: Random, replicas: number, count: number): Planned[] {
  const deck = [
    ...Object.keys(TO_A_REPLICA).flatMap((name) => Array.from({ length: replicas }, (_, target) => ({ name, target }))),
    ...Object.keys(TO_ALL).map((name) => ({ name, target: 0 })),
  ];
  const shuffled = (): typeof deck =>
    deck
      .map((fault) => ({ fault, place: random.next() }))
      .sort((a, b) => a.place - b.place)
      .map(({ fault }) => fault);
  return Array.from({ length: Math.ceil(count / deck.length) }, shuffled)
    .flat()
    .slice(0, count)
    .map((fault) => ({ ...fault, pauseMs: random.between(500, 3500) }));
}
