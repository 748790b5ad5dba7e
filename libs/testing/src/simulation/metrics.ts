import type { MetricSeries } from '@inquest/analysis';
import type { Random } from './random';
import { EPOCH, type Exchange, POD_START, releasedPod } from './requests';
import type { Service, InjectedFault } from './system';

/**
 * `counters` are raw OpenTelemetry histograms and process metrics. `levels` are a mesh's and cAdvisor's, after PromQL.
 */
export type Dialect = 'counters' | 'levels';

export interface Simulation {
  random: Random;
  services: Service[];
  faults: InjectedFault[];
  releases: Map<Service, number>;
  exchanges: Exchange[];
  seconds: number;
  step: number;
  dialect: Dialect;
  /** Whether client metrics name the service that is called. */
  peers: boolean;
}

class Scraper {
  readonly series = new Map<string, MetricSeries>();

  level(name: string, labels: Record<string, string>, time: number, value: number): void {
    const key = name + Object.values(labels).join();
    const series = this.series.get(key) ?? { name, labels, times: [], values: [] };
    this.series.set(key, series);
    series.times.push(EPOCH + time * 1000);
    series.values.push(value);
  }

  /** A counter appears with its first event, and is then reported at every scrape. */
  count(name: string, labels: Record<string, string>, time: number, increase: number): void {
    const total = this.series.get(name + Object.values(labels).join())?.values.at(-1);
    if (increase || total !== undefined) this.level(name, labels, time, (total ?? 0) + increase);
  }

  histogram(
    name: string,
    labels: Record<string, string>,
    time: number,
    seen: Exchange[],
    field: 'served' | 'waited',
  ): void {
    for (const code of ['200', '500']) {
      const some = seen.filter(({ failed }) => failed === (code === '500'));
      const withCode = { ...labels, http_response_status_code: code };
      this.count(`${name}_count`, withCode, time, some.length);
      this.count(
        `${name}_sum`,
        withCode,
        time,
        some.reduce((sum, exchange) => sum + exchange[field] / 1000, 0),
      );
    }
  }
}

function scrapeRequests(
  scraper: Scraper,
  simulation: Simulation,
  service: Service,
  pod: string,
  time: number,
  seen: Exchange[],
): void {
  const labels = { service: service.name, pod };
  const own = seen.filter((exchange) => exchange.pod === pod);
  if (simulation.dialect === 'counters') {
    return scraper.histogram(
      'http_server_request_duration_seconds',
      labels,
      time,
      own.filter(({ reached }) => reached),
      'served',
    );
  }
  scraper.level('istio_requests_per_second', labels, time, own.length / simulation.step);
  scraper.level('istio_errors_per_second', labels, time, own.filter(({ failed }) => failed).length / simulation.step);
  const durations = own.map(({ waited }) => waited).sort((a, b) => a - b);
  for (const percent of [50, 95]) {
    const duration = durations[Math.floor((durations.length * percent) / 100)];
    if (duration !== undefined)
      scraper.level(`istio_request_duration_milliseconds_p${percent}`, labels, time, duration);
  }
}

function scrapeProcess(
  scraper: Scraper,
  simulation: Simulation,
  service: Service,
  pod: string,
  time: number,
  served: number,
): void {
  const { random, step, faults } = simulation;
  const active = faults.filter(
    (injected) => injected.service === service && time > injected.from && time <= injected.to,
  );
  if (active.some(({ fault }) => fault === 'down')) return;
  const hog = active.find(({ fault }) => fault === 'cpu');
  const leak = active.find(({ fault }) => fault === 'leak');
  const spike = random.next() < 0.01 ? 4 : 1;
  const cores = (service.idleCores * spike + (served / step) * 0.002 + 0.3 * (hog?.strength ?? 0)) * random.jitter(0.2);
  const sawtooth = 0.15 * (((time + service.bytes) % 90) / 90);
  const bytes = service.bytes * (1 + sawtooth + (leak ? (leak.strength * (time - leak.from)) / 120 : 0));
  const labels = { service: service.name, pod };
  if (simulation.dialect === 'counters') scraper.count('process_cpu_seconds_total', labels, time, cores * step);
  else scraper.level('container_cpu_usage_cores', labels, time, cores);
  scraper.level(
    simulation.dialect === 'counters' ? 'process_resident_memory_bytes' : 'container_memory_working_set_bytes',
    labels,
    time,
    bytes,
  );
  scraper.level('cache_entries', labels, time, 1000 * random.jitter(0.3));
}

export function scrape(simulation: Simulation): MetricSeries[] {
  const { services, releases, exchanges, seconds, step } = simulation;
  const slots = Array.from({ length: Math.floor(seconds / step) }, (): Exchange[] => []);
  for (const exchange of exchanges) slots[Math.floor(exchange.time / step)]?.push(exchange);
  const scraper = new Scraper();
  slots.forEach((slot, index) => {
    const time = (index + 1) * step;
    for (const service of services) {
      const seen = slot.filter(({ server }) => server === service);
      const isLive = time > (releases.get(service) ?? Infinity) + POD_START;
      for (const pod of isLive ? [...service.pods, releasedPod(service)] : service.pods) {
        scrapeRequests(scraper, simulation, service, pod, time, seen);
        scrapeProcess(scraper, simulation, service, pod, time, seen.length / service.pods.length);
      }
      if (simulation.dialect !== 'counters') continue;
      const made = slot.filter(({ client }) => client === service);
      for (const peer of simulation.peers ? service.calls.map(({ to }) => to) : [null]) {
        const labels = { service: service.name, ...(peer && { server_address: peer.name }) };
        const some = made.filter(({ server }) => !peer || server === peer);
        scraper.histogram('http_client_request_duration_seconds', labels, time, some, 'waited');
      }
    }
  });
  return [...scraper.series.values()];
}
