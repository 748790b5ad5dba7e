import type { Random } from './random';

export const SIMULATED_FAULTS = [
  'cpu',
  'leak',
  'slow',
  'network',
  'errors',
  'down',
  'early-return',
  'one-pod',
  'release',
] as const;
export type SimulatedFault = (typeof SIMULATED_FAULTS)[number];

export interface Service {
  name: string;
  /** Typical milliseconds of its own work for one request. */
  work: number;
  /** The share of requests that fail when all is well. */
  failures: number;
  idleCores: number;
  bytes: number;
  pods: string[];
  calls: { to: Service; chance: number; times: number }[];
}

/** A fault that a service has for a while. Times are seconds from the start of the simulation. */
export interface InjectedFault {
  service: Service;
  fault: SimulatedFault;
  from: number;
  to: number;
  /** From 1 to 3. */
  strength: number;
}

/** The first service takes the users' requests. Each of the others is called by one or two before it. */
export function randomSystem(random: Random, size: number): Service[] {
  const services: Service[] = [];
  for (let index = 0; index < size; index++) {
    const name = `${random.pick(['ash', 'birch', 'cedar', 'elm', 'fir', 'oak', 'pine', 'yew'])}${index}`;
    const service: Service = {
      name,
      work: 6 * random.jitter(0.8),
      failures: random.next() < 0.3 ? random.between(0, 0.005) : 0,
      idleCores: 0.03 * random.jitter(0.8),
      bytes: 2e8 * random.jitter(0.7),
      pods: Array.from({ length: random.pick([1, 2, 4]) }, (_, pod) => `${name}-6d5f7c9b8-x2k4${'bcdf'[pod]}`),
      calls: [],
    };
    const callers = new Set([random.pickIfAny(services), random.next() < 0.3 ? random.pickIfAny(services) : undefined]);
    for (const caller of callers)
      caller?.calls.push({ to: service, chance: random.pick([0.4, 0.7, 1, 1]), times: random.pick([1, 1, 1, 2]) });
    services.push(service);
  }
  return services;
}
