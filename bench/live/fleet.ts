import { noisy } from '@inquest/testing';
import { RemoteRecording } from './remote-write';

const FAN_OUT = 3;
const PODS = ['b2x7q', 'k9m4z'];
const ROUTES = ['/list', '/get', '/put', '/search', '/count', '/delete'];
/** Prometheus takes no sample that is an hour older than its newest. */
const HISTORY = { from: -3480, to: 0, interval: 30 };
const ONSET = -300;

export const ALERT_RULE =
  'histogram_quantile(0.9, sum by (service, le) (rate(http_server_request_duration_seconds_bucket[2m]))) > 0.25';
export const nameOf = (index: number): string => `svc${index}`;

/** A service, its caller, and so on up to the first. */
export const pathFrom = (index: number): number[] =>
  index > 0 ? [index, ...pathFrom(Math.floor((index - 1) / FAN_OUT))] : [0];

/** A fleet whose last service turns slow five minutes before `zero`. */
export async function loadFleet(url: string, size: number, zero: number): Promise<{ series: number; culprit: string }> {
  const recording = new RemoteRecording(zero, HISTORY);
  const affected = new Set(pathFrom(size - 1));
  await sendFleet(url, recording, size, (index, second) => affected.has(index) && second > ONSET);
  return { series: recording.series, culprit: nameOf(size - 1) };
}

/** A tree of services with about 400 series each. */
export async function sendFleet(
  url: string,
  recording: RemoteRecording,
  size: number,
  isSlow: (index: number, second: number) => boolean,
): Promise<void> {
  const meanOf = (index: number) => (second: number) => 0.02 + (isSlow(index, second) ? 0.3 : 0);
  for (let index = 0; index < size; index++) {
    const service = nameOf(index);
    const callees = Array.from({ length: FAN_OUT }, (_, nth) => index * FAN_OUT + nth + 1).filter((one) => one < size);
    for (const suffix of PODS) {
      const pod = { namespace: 'shop', pod: `${service}-7c9d6b5f4d-${suffix}` };
      const own = { ...pod, job: service, service, instance: `${pod.pod}:8080` };
      const wobbly = (curve: Parameters<typeof noisy>[0], what: string): ReturnType<typeof noisy> =>
        noisy(curve, pod.pod + what, 0.1);
      for (const http_route of ROUTES) {
        for (const [http_response_status_code, rate] of [
          ['200', 10],
          ['500', 0.01],
        ] as const) {
          const labels = { ...own, http_route, http_response_status_code };
          const mean = wobbly(meanOf(index), http_route);
          recording.histogram('http_server_request_duration_seconds', labels, wobbly(rate, 'rate'), mean);
        }
      }
      for (const server_address of [...callees.map(nameOf), 'auth']) {
        const labels = { ...own, server_address, http_response_status_code: '200' };
        const mean = wobbly(
          server_address === 'auth' ? 0.005 : meanOf(Number(server_address.slice(3))),
          server_address,
        );
        recording.histogram('http_client_request_duration_seconds', labels, wobbly(20, 'calls'), mean);
      }
      const container = { ...pod, job: 'kubelet', container: 'app', node: `node-${index % 40}` };
      recording.gauge('up', own, 1);
      recording.counter('container_cpu_usage_seconds_total', container, wobbly(0.3, 'cpu'));
      recording.gauge('container_memory_working_set_bytes', container, wobbly(3e8, 'memory'));
      recording.gauge('go_goroutines', own, wobbly(80, 'goroutines'));
    }
    await recording.send(url);
  }
  await recording.send(url, 1);
}
