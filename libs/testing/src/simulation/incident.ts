import type { AnalysisInput } from '@inquest/analysis';
import { type Dialect, scrape } from './metrics';
import { Random } from './random';
import { EPOCH, Requests } from './requests';
import { randomSystem, type Service, type SimulatedFault, type InjectedFault } from './system';

/** Times are seconds. */
export interface Scenario {
  seed: number;
  /** Null for a healthy system. */
  fault: SimulatedFault | null;
  services?: number;
  requestsPerSecond?: number;
  /** How long the system is recorded before the fault, and with it. */
  before?: number;
  after?: number;
  step?: number;
  dialect?: Dialect;
  signals?: ('metrics' | 'spans' | 'logs' | 'calls')[];
  /** Adds an earlier incident that is over, and an innocent release just before the alert. */
  distractions?: boolean;
}

export interface SimulatedIncident {
  input: AnalysisInput;
  culprit: string | null;
  onset: number;
}

/** A random system of services with one fault, simulated request by request. The same scenario gives the same data. */
export function simulateIncident(scenario: Scenario): SimulatedIncident {
  const { fault, requestsPerSecond = 5, before = 480, after = 120, step = 15, dialect = 'levels' } = scenario;
  const { signals = ['metrics', 'calls'], distractions = false } = scenario;
  const random = new Random(scenario.seed);
  const services = randomSystem(random, scenario.services ?? 8);
  const [front, ...backEnds] = services;
  if (!front) throw new Error('A simulated system needs at least one service.');
  const culprit = random.pick(backEnds);
  const noticed = before + after * random.between(0.25, 1);

  const faults: InjectedFault[] = fault
    ? [{ service: culprit, fault, from: before, to: Infinity, strength: random.between(1, 3) }]
    : [];
  const releases = new Map<Service, number>(fault === 'release' ? [[culprit, before]] : []);
  if (distractions) {
    const others = services.filter((service) => service !== culprit);
    const earlier = random.pick(['cpu', 'slow', 'errors'] as const);
    faults.push({ service: random.pick(others), fault: earlier, from: before * 0.25, to: before * 0.5, strength: 3 });
    releases.set(random.pick(others), noticed - 15);
  }

  const requests = new Requests(
    random,
    faults,
    releases,
    signals.includes('spans') ? [] : null,
    signals.includes('logs') ? [] : null,
  );
  const seconds = before + after;
  for (
    let time = 0;
    time < seconds;
    time -= Math.log(random.next()) / (requestsPerSecond * (1 + 0.3 * Math.sin(time / 70)))
  ) {
    requests.send(front, time);
  }
  const { exchanges, spans, logs } = requests;
  const peers = signals.includes('calls');
  const telemetry = {
    metrics: signals.includes('metrics')
      ? scrape({ random, services, faults, releases, exchanges, seconds, step, dialect, peers })
      : [],
    spans: spans ?? [],
    logs: logs ?? [],
    calls: peers
      ? services.flatMap(({ name, calls }) => calls.map(({ to }) => ({ client: name, server: to.name })))
      : [],
    changes: [...releases].map(([{ name }, time]) => ({
      time: new Date(EPOCH + time * 1000).toISOString(),
      service: name,
      kind: 'deploy',
      description: 'Rolling update',
    })),
  };
  const noticedAt = Math.round(EPOCH + noticed * 1000);
  const alert = {
    labels: { alertname: 'Degraded', service: front.name },
    annotations: {},
    startsAt: new Date(noticedAt).toISOString(),
  };
  const input = {
    alert,
    relatedAlerts: [],
    service: front.name,
    query: null,
    noticedAt,
    until: null,
    telemetry: [telemetry],
  };
  return { input, culprit: fault && culprit.name, onset: EPOCH + before * 1000 };
}
