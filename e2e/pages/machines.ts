import { noisy, type Recording } from '@inquest/testing';

const GIB = 2 ** 30;
const HOUR = 3600;
const downFrom = (time: number) => (second: number) => Number(second < time);

/** `/data` lost 0.1 GiB an hour until three hours before the alert, and 5 GiB an hour since. 10 GiB are left. */
export function fillingDisk(recording: Recording, cluster: string): void {
  const long = recording.over({ from: -8 * HOUR, interval: 60 });
  const host = { cluster, job: 'node-exporter', instance: 'db-1:9100' };
  long.gauge('up', host, 1);
  for (const mountpoint of ['/', '/data']) {
    const labels = { ...host, mountpoint, fstype: 'ext4', device: mountpoint === '/' ? '/dev/sda1' : '/dev/sdb1' };
    const falling = (second: number): number =>
      second > -3 * HOUR ? 10 - (5 * second) / HOUR : 24.7 - (0.1 * second) / HOUR;
    long.gauge(
      'node_filesystem_avail_bytes',
      labels,
      noisy((second) => (mountpoint === '/' ? 60 : falling(second)) * GIB, mountpoint, 0.001),
    );
    long.gauge('node_filesystem_size_bytes', labels, 100 * GIB);
    long.gauge('node_filesystem_readonly', labels, 0);
  }
}

/** Three hosts run `api`. On the second, either that process or the whole host fails ten minutes before the alert. */
export function targetDown(recording: Recording, cluster: string, what: 'process' | 'host' | 'job'): void {
  for (const host of ['app-1', 'app-2', 'app-3']) {
    const fails = host === 'app-2' || what === 'job';
    recording.gauge('up', { cluster, job: 'api', instance: `${host}:8080` }, fails ? downFrom(-600) : 1);
    recording.gauge(
      'up',
      { cluster, job: 'node-exporter', instance: `${host}:9100` },
      fails && what === 'host' ? downFrom(-600) : 1,
    );
  }
}

export function certificates(recording: Recording, cluster: string): void {
  for (const [instance, days] of [
    ['https://shop.example.com', 5],
    ['https://blog.example.com', 80],
  ] as const) {
    recording.gauge('up', { cluster, job: 'blackbox', instance }, 1);
    recording.gauge(
      'probe_ssl_earliest_cert_expiry',
      { cluster, job: 'blackbox', instance },
      recording.zero + days * 86_400 + 120,
    );
  }
}
