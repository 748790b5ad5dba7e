import type { Labels } from '@inquest/contracts';
import { noisy } from '@inquest/testing';
import { RemoteRecording } from '../live/remote-write';
import { databaseOf, type Fault, faultyBeneath, type Service } from './layout';

/** In seconds from the moment at which the alerts fire. The samples go on after it, while they are diagnosed. */
const ONSET = -300;
const LAST = 180;
const INTERVAL = 30;
const REPLICAS = 3;
const NODES_IN_A_PRODUCT = 5;
const ROUTES = ['/list', '/get', '/put', '/search', '/count', '/delete', '/export', '/import'];
const BUSINESS = ['orders', 'carts', 'items', 'mails', 'jobs', 'syncs', 'lookups', 'writes'];
/** Series that differ only in their noise share this many histories, which keeps the writing fast. */
const VARIANTS = 23;

type Curve = (second: number) => number | null;
/** When a pod's samples begin and end. */
type Life = [from: number, until: number];

const ALWAYS: Life = [-Infinity, Infinity];
const during = ([from, until]: Life, curve: Curve): Curve => {
  return (second) => (second >= from && second < until ? curve(second) : null);
};
const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

export const isFailing = (fault: Fault | undefined): boolean => fault === 'failing' || fault === 'released';

/** The histogram of the requests that a service answers, and its label for their status. */
export function requestMetricOf({ name, hasOwnPrefix }: Service): { metric: string; status: string } {
  if (hasOwnPrefix) return { metric: `${name}_http_request_duration_seconds`, status: 'code' };
  return { metric: 'http_server_request_duration_seconds', status: 'http_response_status_code' };
}

/** Writes what kube-prometheus would keep of an estate. Filler metrics have made-up names under real prefixes. */
class Writer {
  private drawn = 0;

  constructor(readonly recording: RemoteRecording) {}

  /** `after` is its level from the onset on. */
  series(name: string, labels: Labels, life: Life, level: number, after = level, spread = 0.05): void {
    const isCounter = /_(total|count|sum|bucket)$|xact_commit|tup_returned/.test(name);
    const key = [isCounter, life, level, after, spread, spread && this.drawn++ % VARIANTS].join();
    this.recording.repeat(key, { __name__: name, ...labels }, () => {
      const curve = noisy((second) => (second > ONSET ? after : level), key, spread);
      this.recording[isCounter ? 'counter' : 'gauge']('', {}, during(life, curve));
    });
  }

  constant(name: string, labels: Labels, life: Life, value: number): void {
    this.series(name, labels, life, value, value, 0);
  }

  /** Writes `names` metrics under a prefix, with `each` series for each. */
  bulk(prefix: string, labels: Labels, life: Life, names: number, each = 1): void {
    for (const nth of range(names)) {
      const name = `${prefix}_stat${nth}${nth % 2 ? '_total' : ''}`;
      for (const part of range(each)) this.series(name, { ...labels, ...(part && { part: `p${part}` }) }, life, 5);
    }
  }

  /** Requests that go to `target`, and so show any fault beneath it. */
  requests(metric: string, status: string, labels: Labels, life: Life, target?: Service): void {
    const fault = target && faultyBeneath(target)?.fault;
    const failedShare = (second: number): number => (isFailing(fault) && second > ONSET ? 0.2 : 0.001);
    const mean = (second: number): number => 0.02 + (fault && !isFailing(fault) && second > ONSET ? 0.4 : 0);
    for (const code of ['200', '500']) {
      const key = [metric, life, fault, code, this.drawn++ % VARIANTS].join();
      this.recording.repeat(key, { ...labels, [status]: code }, () => {
        const rate = (second: number): number => 10 * (code === '500' ? failedShare(second) : 1 - failedShare(second));
        this.recording.histogram(metric, {}, during(life, noisy(rate, key, 0.1)), noisy(mean, `${key}mean`, 0.1));
      });
    }
  }
}

function writeApplication(writer: Writer, service: Service, own: Labels, life: Life): void {
  const { name, namespace, fault, hasOwnPrefix } = service;
  const { metric, status } = requestMetricOf(service);
  for (const route of ROUTES) {
    writer.requests(metric, status, { ...own, [hasOwnPrefix ? 'handler' : 'http_route']: route }, life, service);
  }
  for (const callee of service.measuresCalls ? service.callees : []) {
    const address = `${callee.name}.${callee.namespace}.svc.cluster.local`;
    const calls = hasOwnPrefix ? `${name}_client_request_duration_seconds` : 'http_client_request_duration_seconds';
    writer.requests(calls, status, { ...own, [hasOwnPrefix ? 'target' : 'server_address']: address }, life, callee);
  }
  if (service.tier === 'back' && service.measuresCalls && !hasOwnPrefix) {
    const store = { ...own, db_system_name: 'postgresql', server_address: databaseOf(namespace) };
    writer.series('db_client_operation_duration_seconds_count', store, life, 100);
    writer.series('db_client_operation_duration_seconds_sum', store, life, 0.3, fault === 'locked' ? 32 : 0.3);
  }
  for (const [nth, thing] of BUSINESS.entries()) {
    const business = `${name}_${thing}${nth % 2 ? '_total' : '_active'}`;
    for (const kind of range(4)) writer.series(business, { ...own, kind: `k${kind}` }, life, 20);
  }
  writer.constant('up', own, life, 1);
  writer.series('scrape_duration_seconds', own, life, 0.01);
  writer.series('process_cpu_seconds_total', own, life, 0.3, fault === 'throttled' ? 0.5 : 0.3);
  writer.series('process_resident_memory_bytes', own, life, 2e8);
  writer.series('process_open_fds', own, life, 40);
  writer.constant('process_max_fds', own, life, 65_536);
  writer.constant('process_start_time_seconds', own, life, writer.recording.zero + Math.max(life[0], -86_400));
  writer.constant('app_build_info', { ...own, version: life[0] > -Infinity ? '1.1.0' : '1.0.0' }, life, 1);
  writer.series('go_goroutines', own, life, 80);
  writer.series('go_gc_duration_seconds_count', own, life, 0.2);
  writer.bulk('go_memstats', own, life, 30);
}

function writeContainer(writer: Writer, { fault }: Service, pod: Labels, node: string, life: Life): void {
  const isThrottled = fault === 'throttled';
  for (const container of ['app', '']) {
    const labels = { ...pod, node, job: 'kubelet', instance: `${node}:10250`, ...(container && { container }) };
    writer.series('container_cpu_usage_seconds_total', labels, life, 0.3, isThrottled ? 0.5 : 0.3);
    writer.series('container_memory_working_set_bytes', labels, life, 3e8);
    writer.constant('container_cpu_cfs_periods_total', labels, life, 10);
    writer.series('container_cpu_cfs_throttled_periods_total', labels, life, 0.1, isThrottled ? 8 : 0.1);
    writer.bulk('container_fs', labels, life, 30);
  }
  const state = { ...pod, job: 'kube-state-metrics', instance: 'kube-state-metrics:8080' };
  writer.constant('kube_pod_info', { ...state, node }, life, 1);
  writer.constant('kube_pod_container_status_restarts_total', { ...state, container: 'app' }, life, 0);
  writer.constant('kube_pod_container_resource_limits', { ...state, container: 'app', resource: 'memory' }, life, 1e9);
  writer.bulk('kube_pod', state, life, 30);
}

/** A third of the services replace all their pods at some time in the history. */
function writeService(writer: Writer, service: Service, nodes: number, first: number): void {
  const { index, name, namespace, fault } = service;
  const innocent = index % 3 === 1 ? first + 120 + ((index * 397) % (-first - 120)) : undefined;
  const rollout = fault === 'released' ? ONSET : innocent;
  const lives: Record<string, Life> =
    rollout === undefined
      ? { '7c9d6b5f4d': ALWAYS }
      : { '7c9d6b5f4d': [-Infinity, rollout], '5b8f9c7d6b': [rollout, Infinity] };
  for (const [hash, life] of Object.entries(lives)) {
    for (const replica of range(REPLICAS)) {
      const pod = { namespace, pod: `${name}-${hash}-b2x7${'qrstv'[replica]}` };
      const instance = `10.${index >> 8}.${index & 255}.${replica + (life[0] > -Infinity ? 10 : 1)}:8080`;
      writeApplication(writer, service, { ...pod, job: name, service: name, instance }, life);
      writeContainer(writer, service, pod, `node-${(index * REPLICAS + replica) % nodes}`, life);
    }
  }
}

function writeStores(writer: Writer, namespace: string, isLocked: boolean): void {
  const name = databaseOf(namespace);
  const postgres = { namespace, job: name, instance: `${name}:9187`, server: `${name}:5432` };
  const sessions = { ...postgres, datname: namespace, state: 'active' };
  for (const metric of ['up', 'pg_up']) writer.constant(metric, postgres, ALWAYS, 1);
  writer.constant('pg_settings_max_connections', postgres, ALWAYS, 200);
  writer.series('pg_stat_database_xact_commit', postgres, ALWAYS, 1800);
  writer.series('pg_stat_database_tup_returned', postgres, ALWAYS, 40_000);
  writer.series('pg_stat_activity_count', { ...sessions, wait_event_type: 'Client' }, ALWAYS, 20);
  writer.series('pg_stat_activity_count', { ...sessions, wait_event_type: 'Lock' }, ALWAYS, 0, isLocked ? 30 : 0);
  writer.series('pg_stat_activity_max_tx_duration', sessions, ALWAYS, 0.05, isLocked ? 200 : 0.05);
  for (const nth of range(200)) writer.constant(`pg_settings_option${nth}`, postgres, ALWAYS, 1);
  writer.bulk('pg_stat_user_tables', postgres, ALWAYS, 20, 40);

  const redis = { namespace, job: `${namespace}-cache`, instance: `${namespace}-cache:9121` };
  for (const metric of ['up', 'redis_up']) writer.constant(metric, redis, ALWAYS, 1);
  writer.series('redis_commands_processed_total', redis, ALWAYS, 900);
  writer.series('redis_memory_used_bytes', redis, ALWAYS, 1e8);
  writer.series('redis_connected_clients', redis, ALWAYS, 30);
  writer.bulk('redis', redis, ALWAYS, 90);
}

function writeNode(writer: Writer, node: string): void {
  const labels = { job: 'node-exporter', instance: `${node}:9100`, node };
  writer.constant('up', labels, ALWAYS, 1);
  for (const cpu of range(16)) {
    for (const mode of ['idle', 'user', 'system', 'iowait', 'irq', 'softirq', 'steal', 'nice']) {
      const share = { idle: 0.6, user: 0.3 }[mode] ?? 0.01;
      writer.series('node_cpu_seconds_total', { ...labels, cpu: String(cpu), mode }, ALWAYS, share);
    }
  }
  writer.series('node_memory_MemAvailable_bytes', labels, ALWAYS, 3e10);
  writer.constant('node_memory_MemTotal_bytes', labels, ALWAYS, 6.4e10);
  const disk = { ...labels, fstype: 'ext4', mountpoint: '/' };
  writer.constant('node_filesystem_avail_bytes', disk, ALWAYS, 6e10);
  writer.constant('node_filesystem_size_bytes', disk, ALWAYS, 1e11);
  writer.bulk('node', labels, ALWAYS, 250, 4);
  writer.bulk('kubelet', { job: 'kubelet', instance: `${node}:10250`, node }, ALWAYS, 100, 14);
  writer.bulk('apiserver', { job: 'apiserver', instance: 'apiserver:443', resource: node }, ALWAYS, 150, 3);
  const state = { job: 'kube-state-metrics', instance: 'kube-state-metrics:8080', node };
  writer.constant('kube_node_status_condition', { ...state, condition: 'Ready', status: 'true' }, ALWAYS, 1);
}

/** Sends `seconds` of history before `zero`. Prometheus takes no sample that is an hour older than its newest. */
export async function writeEstate(url: string, services: Service[], zero: number, seconds: number): Promise<void> {
  const writer = new Writer(new RemoteRecording(zero, { from: -seconds, to: LAST, interval: INTERVAL }));
  const namespaces = [...new Set(services.map(({ namespace }) => namespace))];
  const nodes = namespaces.length * NODES_IN_A_PRODUCT;
  const isLocked = (namespace: string): boolean =>
    services.some((service) => service.namespace === namespace && service.fault === 'locked');
  const parts = [
    ...services.map((service) => () => writeService(writer, service, nodes, -seconds)),
    ...namespaces.map((namespace) => () => writeStores(writer, namespace, isLocked(namespace))),
    ...range(nodes).map((node) => () => writeNode(writer, `node-${node}`)),
  ];
  for (const write of parts) {
    write();
    await writer.recording.send(url);
  }
  await writer.recording.send(url, 1);
}
