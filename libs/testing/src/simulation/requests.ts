import type { LogRecord, Span } from '@inquest/analysis';
import type { Random } from './random';
import type { Service, SimulatedFault, InjectedFault } from './system';

/** One call, as both of its ends saw it. Times are seconds, and durations milliseconds. */
export interface Exchange {
  time: number;
  client?: Service;
  server: Service;
  pod: string;
  served: number;
  waited: number;
  reached: boolean;
  failed: boolean;
}

export const EPOCH = Date.UTC(2026, 0, 15, 12);
/** The pod that a release brings takes this long to start. */
export const POD_START = 20;
export const releasedPod = ({ name }: Service): string => `${name}-7f8b6d4c5-q9z2w`;

/** Sends requests through a system, and records what tracing, logging and request metrics would. */
export class Requests {
  readonly exchanges: Exchange[] = [];

  private ids = 0;

  constructor(
    private readonly random: Random,
    private readonly faults: InjectedFault[],
    private readonly releases: Map<Service, number>,
    /** These are null when they are not wanted. */
    readonly spans: Span[] | null,
    readonly logs: LogRecord[] | null,
  ) {}

  send(front: Service, time: number): void {
    this.call(undefined, front, time, { traceId: this.newId(32) });
  }

  private newId(length: number): string {
    return (this.ids++).toString(16).padStart(length, '0');
  }

  private strength(service: Service | undefined, fault: SimulatedFault, time: number): number {
    const injected = this.faults.find(
      (one) => one.service === service && one.fault === fault && time >= one.from && time < one.to,
    );
    if (!injected) return 0;
    return fault === 'leak' ? injected.strength * Math.min(1, (time - injected.from) / 120) : injected.strength;
  }

  private call(
    client: Service | undefined,
    server: Service,
    time: number,
    parent: Pick<Span, 'traceId' | 'parentSpanId' | 'pod'>,
  ): Exchange {
    const { random } = this;
    const isLive = time > (this.releases.get(server) ?? Infinity) + POD_START;
    const pod = random.pick(isLive ? [...server.pods, releasedPod(server)] : server.pods);
    const delay = 80 * (this.strength(server, 'network', time) + this.strength(client, 'network', time));
    const wire = (1 + delay) * random.jitter(0.2);
    const spanId = this.newId(16);
    const reached = !this.strength(server, 'down', time);
    const inner = { traceId: parent.traceId, parentSpanId: client && spanId, pod };
    const { served, failed } = reached ? this.serve(server, time + wire / 2000, inner) : { served: 0, failed: true };
    const exchange = { time, client, server, pod, served, waited: served + wire, reached, failed };
    this.exchanges.push(exchange);
    if (client) {
      const start = EPOCH + time * 1000;
      this.spans?.push({
        traceId: parent.traceId,
        parentSpanId: parent.parentSpanId,
        pod: parent.pod,
        spanId,
        service: client.name,
        name: 'GET',
        kind: 'client',
        peer: `${server.name}:8080`,
        start,
        duration: exchange.waited,
        error: failed,
      });
    }
    return exchange;
  }

  private serve(
    service: Service,
    time: number,
    context: Pick<Span, 'traceId' | 'parentSpanId' | 'pod'>,
  ): { served: number; failed: boolean } {
    const { random } = this;
    const { traceId, pod } = context;
    const spanId = this.newId(16);
    const has = (fault: SimulatedFault): number => this.strength(service, fault, time);
    const log = (level: string, message: string): unknown =>
      this.logs?.push({ time: EPOCH + time * 1000, service: service.name, pod, level, message, traceId, spanId });

    const pause = random.next() < 0.005 ? 100 * random.jitter(0.8) : 0;
    const added =
      60 * (has('slow') + (pod === service.pods[0] ? 3 * has('one-pod') : 0)) + 25 * (has('cpu') + has('leak'));
    let served = (service.work * (1 + has('cpu')) + added) * random.jitter(0.4) + pause;
    const broken = 0.2 * has('errors') + (pod === releasedPod(service) ? 0.3 * has('release') : 0);
    let failed = random.next() < service.failures + broken;
    log('INFO', `received request id=${this.ids} from user ${random.pick(['north', 'south', 'east'])}`);
    if (failed) log('ERROR', `query ${this.ids} was refused by the store`);

    const stops = failed || has('early-return') > 0;
    for (const { to, chance, times } of stops ? [] : service.calls) {
      for (let left = random.next() < chance ? times : 0; left > 0 && !failed; left--) {
        const answer = this.call(service, to, time + served / 1000, { traceId, parentSpanId: spanId, pod });
        served += answer.waited;
        failed = answer.failed;
        if (failed) log('ERROR', `upstream call ${this.ids} gave no usable answer`);
      }
    }
    if (!stops && !failed) log('INFO', `finished in ${served.toFixed(1)} ms`);
    const start = EPOCH + time * 1000;
    this.spans?.push({
      traceId,
      parentSpanId: context.parentSpanId,
      pod,
      spanId,
      service: service.name,
      name: 'GET /items/{id}',
      kind: 'server',
      start,
      duration: served,
      error: failed,
    });
    return { served, failed };
  }
}
