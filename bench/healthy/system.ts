import type { Labels } from '@inquest/contracts';
import { type Random, type Recording } from '@inquest/testing';

/** A pod's life, in seconds from the start of its system's history. */
interface Pod {
  name: string;
  version: string;
  from: number;
  to: number;
}

export const HISTORY = 9000;
export const SERVICES = ['portal', 'basket', 'invoices', 'lookup'];
const CALLS: Record<string, string[]> = { portal: ['basket', 'lookup'], basket: ['invoices'] };
const HOUR = 3600;
const JOB_LENGTH = 240;
/** A new pod is slow and busy for this long. */
const WARM_UP = 45;

function podsOf(service: string, random: Random): Pod[] {
  const letters = (count: number): string =>
    Array.from({ length: count }, () => random.pick([...'bcdfghjkmnpqrstvwxz2456789'])).join('');
  const releasedAt = random.next() < 0.7 ? random.between(HOUR, HISTORY) : Infinity;
  const sets = [letters(9), letters(9)];
  const pod = (set: number, from: number, to: number): Pod => ({
    name: `${service}-${sets[set]}-${letters(5)}`,
    version: `1.${set}`,
    from,
    to,
  });
  const scaledAt = random.between(HOUR, HISTORY);
  return [
    ...[0, 40].flatMap((delay) => [pod(0, -HOUR, releasedAt + delay + 30), pod(1, releasedAt + delay, Infinity)]),
    pod(scaledAt > releasedAt ? 1 : 0, scaledAt, scaledAt + random.between(600, 2400)),
  ].filter(({ from }) => from < HISTORY);
}

/** Whole requests, as a Poisson process would bring them in one interval. */
function arrivals(rate: number, interval: number, random: Random): number {
  const expected = rate * interval;
  if (expected > 20) return Math.round(expected * random.jitter(1 / Math.sqrt(expected))) / interval;
  let count = 0;
  for (let product = random.next(); product > Math.exp(-expected); product *= random.next()) count++;
  return count / interval;
}

/** A system in which nothing is wrong, with an hourly job, releases, autoscaling and a daily cycle. */
export function addHealthySystem(recording: Recording, start: number, interval: number, random: Random): void {
  const usesOtel = random.next() < 0.5;
  const peak = random.between(0, 24 * HOUR);
  const busiest = random.between(8, 200);
  const jobAt = random.between(0, HOUR - JOB_LENGTH);
  const load = (second: number): number =>
    busiest * (0.55 + 0.45 * Math.cos((2 * Math.PI * (second - start - peak)) / (24 * HOUR)));
  const inJob = (second: number): boolean => (second - start - jobAt + HOUR) % HOUR < JOB_LENGTH;

  for (const service of SERVICES) {
    const pods = podsOf(service, random);
    const usual = random.between(0.015, 0.08);
    const isAlive = ({ from, to }: Pod, second: number): boolean => second - start >= from && second - start < to;
    pods.forEach((pod, index) => {
      const labels: Labels = {
        namespace: 'prod',
        job: service,
        service,
        pod: pod.name,
        instance: `10.4.${SERVICES.indexOf(service)}.${index + 2}:8080`,
      };
      const living = (curve: (second: number) => number) => (second: number) =>
        isAlive(pod, second) ? curve(second) : null;
      const isCold = (second: number): boolean => second - start - pod.from < WARM_UP;
      const isBusy = (second: number): boolean => service === 'invoices' && inJob(second);
      const share = (second: number): number => load(second) / pods.filter((one) => isAlive(one, second)).length;
      const remembered = (make: (second: number) => number): ((second: number) => number | null) => {
        const known = new Map<number, number>();
        return living((second) => known.get(second) ?? known.set(second, make(second)).get(second) ?? 0);
      };
      const requests = (name: string, more: Labels, mean: number): void => {
        const status = usesOtel ? 'http_response_status_code' : 'code';
        const latency = remembered(
          (second) => mean * (isCold(second) ? 2.5 : 1) * (isBusy(second) ? 1.2 : 1) * random.jitter(0.12),
        );
        for (const [code, part] of [
          ['200', 1],
          ['500', 0.001],
        ] as const) {
          const rate = remembered((second) => arrivals(share(second) * part, interval, random));
          recording.histogram(name, { ...labels, ...more, [status]: code }, rate, latency);
        }
      };
      requests(usesOtel ? 'http_server_request_duration_seconds' : 'http_request_duration_seconds', {}, usual);
      for (const callee of usesOtel ? (CALLS[service] ?? []) : [])
        requests('http_client_request_duration_seconds', { server_address: callee }, 0.04);
      recording.gauge(
        'up',
        labels,
        living((second) => Number(second - start - pod.from >= interval)),
      );
      recording.gauge(
        'app_build_info',
        { ...labels, version: pod.version },
        living(() => 1),
      );
      recording.gauge(
        'process_start_time_seconds',
        labels,
        living(() => Math.round(recording.zero + start + pod.from)),
      );
      recording.counter(
        'process_cpu_seconds_total',
        labels,
        living(
          (second) =>
            (0.02 + share(second) * 0.003 + (isBusy(second) || isCold(second) ? 0.8 : 0)) * random.jitter(0.1),
        ),
      );
      recording.gauge(
        'process_resident_memory_bytes',
        labels,
        living((second) => (1.5e8 + (isBusy(second) ? 4e8 : 0)) * random.jitter(0.03)),
      );
    });
  }

  for (let hour = 0; hour * HOUR < HISTORY; hour++) {
    const job = { namespace: 'prod', job: 'kubelet', pod: `export-${29_000_000 + hour * 60}-x7k2p`, container: 'job' };
    const running = (value: number) => (second: number) =>
      inJob(second) && Math.floor((second - start) / HOUR) === hour ? value : null;
    recording.counter('container_cpu_usage_seconds_total', job, running(1.5));
    recording.gauge('container_memory_working_set_bytes', job, running(9e8));
  }
  const store = { namespace: 'prod', job: 'postgres', instance: '10.4.9.2:9187' };
  const ofJob = (usual: number, during: number) => (second: number) =>
    (inJob(second) ? during : usual) * random.jitter(0.1);
  for (const name of ['up', 'pg_up']) recording.gauge(name, store, 1);
  recording.gauge('pg_settings_max_connections', store, 100);
  recording.gauge('pg_stat_activity_count', { ...store, state: 'active' }, (second) => Math.round(ofJob(1, 6)(second)));
  recording.gauge('pg_stat_activity_max_tx_duration', { ...store, state: 'active' }, ofJob(0.02, 90));
  recording.counter('pg_stat_database_xact_commit', store, (second) => 2 * load(second) * random.jitter(0.05));
  recording.counter('pg_stat_database_tup_returned', store, ofJob(3000, 4e6));
}
