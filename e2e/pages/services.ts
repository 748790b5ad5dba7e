import { noisy, type Recording } from '@inquest/testing';

/** From 20 minutes before the alert, `bank` fails four calls in ten, and `checkout` answers those with 502 on `/pay`. */
export function burningBudget(recording: Recording, cluster: string): void {
  const labels = { cluster, job: 'checkout', service: 'checkout', instance: 'checkout:80' };
  const share = (failing: boolean, rate: number) => (second: number) => {
    const failed = second > -1200 ? 0.4 : 0.001;
    return rate * (failing ? failed : 1 - failed);
  };
  recording.gauge('up', labels, 1);
  for (const [handler, code, rate] of [
    ['/pay', '200', share(false, 20)],
    ['/pay', '502', share(true, 20)],
    ['/cart', '200', 60],
    ['/cart', '500', 0.02],
  ] as const) {
    recording.counter('http_requests_total', { ...labels, handler, code }, noisy(rate, handler));
  }
  for (const [server_address, code, rate] of [
    ['bank', '200', share(false, 20)],
    ['bank', '503', share(true, 20)],
    ['stock', '200', 60],
  ] as const) {
    recording.counter('http_client_requests_total', { ...labels, server_address, code }, noisy(rate, server_address));
  }
}

/** `checkout` calls `tax` and `stock`. Each of `slow` is slow between its two times. */
export function shop(recording: Recording, cluster: string, slow: Record<string, [from: number, to: number]>): void {
  const delay = (service: string, second: number): number => {
    const [from, to] = slow[service] ?? [0, 0];
    return second > from && second <= to ? 0.6 : 0;
  };
  for (const [service, ...callees] of [['checkout', 'tax', 'stock'], ['tax'], ['stock']] as [string, ...string[]][]) {
    const labels = { cluster, job: service, service, instance: `${service}:80` };
    const mean = (second: number): number =>
      [service, ...callees].reduce((sum, name) => sum + 0.02 + delay(name, second), 0);
    recording.gauge('up', labels, 1);
    recording.histogram('http_server_request_duration_seconds', labels, noisy(30, service), noisy(mean, service));
    for (const callee of callees) {
      const call = noisy((second) => 0.021 + delay(callee, second), callee);
      recording.histogram(
        'http_client_request_duration_seconds',
        { ...labels, server_address: callee },
        noisy(30, callee),
        call,
      );
    }
  }
}
