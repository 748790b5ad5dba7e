import { roleReader } from './roles';

const roleOf = (name: string, labels = {}, unit?: string) =>
  roleReader()({ name, labels, unit, times: [], values: [] });

it.each([
  ['http_request_duration_seconds:p99', 'latency', 'seconds', 1],
  ['http.server.request.duration', 'latency', 'none', 1],
  ['http_server_requests_seconds', 'latency', 'seconds', 1],
  ['http_server_requests_seconds_count', 'traffic', 'per_second', 1],
  ['grpc_server_handling_seconds_sum', 'latency', 'seconds', 1],
  ['istio_request_duration_milliseconds', 'latency', 'seconds', 1e-3],
  ['istio_request_duration_milliseconds_count', 'traffic', 'per_second', 1],
  ['TargetResponseTime', 'latency', 'none', 1],
  ['CPUUtilization', 'cpu', 'none', 1],
  ['container_cpu_usage_seconds_total', 'cpu', 'cores', 1],
  ['container_cpu_cfs_throttled_seconds_total', 'saturation', 'seconds', 1],
  ['container_memory_working_set_bytes', 'memory', 'bytes', 1],
  ['container_memory_failures_total', 'other', 'per_second', 1],
  ['container_fs_writes_bytes_total', 'saturation', 'bytes_per_second', 1],
  ['container_network_receive_bytes_total', 'other', 'bytes_per_second', 1],
  ['HTTPCode_Target_5XX_Count', 'errors', 'per_second', 1],
  ['rpc_error_ratio', 'errors', 'ratio', 1],
  ['kube_pod_container_status_restarts_total', 'down', 'none', 1],
  ['widgets', 'other', 'none', 1],
])('reads %s as %s in %s', (name, category, unit, factor) => {
  expect(roleOf(name)).toMatchObject({ category, unit, factor });
});

it.each(['container_spec_memory_limit_bytes', 'process_start_time_seconds', 'kube_pod_info', 'rpc_seconds_bucket'])(
  'takes %s for no signal',
  (name) => expect(roleOf(name)).toBeNull(),
);

it('knows that a fall in successes is bad, and that requests with a 5xx status are errors', () => {
  expect(roleOf('checkout_success_rate')).toMatchObject({ category: 'errors', inverted: true });
  expect(roleOf('http_requests_total', { code: '503' })?.category).toBe('errors');
  expect(roleOf('http_requests_total', { code: '200' })?.category).toBe('traffic');
});

it('believes a declared unit over the name', () => {
  expect(roleOf('rpc.server.duration', {}, 'ms')).toMatchObject({ unit: 'seconds', factor: 1e-3, side: 'server' });
});
