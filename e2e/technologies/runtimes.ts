import type { Labels } from '@inquest/contracts';
import {
  type Case,
  climbing,
  counter,
  FAILING,
  failingService,
  failureRule,
  gauge,
  labelled,
  outcomes,
  type Series,
  SLOW,
  slowItself,
  slowService,
  target,
  timed,
} from './case';

const GIB = 2 ** 30;

/** The service fails, because its calls with these labels do. */
const calleeFails = (name: string, metric: string, callee: Labels, bad: Labels, good: Labels = {}): Case => ({
  name,
  series: [failingService(labelled(callee, outcomes(metric, good, bad, 0.4)))],
  alert: FAILING,
  blames: { name: Object.values(callee)[0] ?? '' },
});

/** `basket` calls `invoices`, which fails. Both count their requests in the server's metric. */
function chain(name: string, server: string, client: string, api: string, status: string, codes: string[]): Case {
  const [good = '', bad = ''] = codes;
  const calls = (metric: string, service: string, share: number): Series =>
    labelled({ [api]: service }, outcomes(metric, { [status]: good }, { [status]: bad }, share));
  return {
    name,
    series: [
      target('basket', 'app-1:9090', calls(server, 'mall.Cart', 0.3), calls(client, 'mall.Billing', 0.45)),
      target('invoices', 'app-2:9090', calls(server, 'mall.Billing', 0.45)),
    ],
    alert: failureRule(server, 'job', 'job="basket"', `${status}="${bad}"`),
    blames: { name: 'invoices' },
  };
}

const throttled = (service: string, share: number): Series =>
  target(service, `${service}:8080`, outcomes('http_requests_total', { code: '200' }, { code: '429' }, share));

/** Runtimes that work hard, and always did. */
export const BUSY_RUNTIMES: Series[] = [
  gauge('go_goroutines', {}, 5000),
  counter('go_gc_duration_seconds_count', {}, 30),
  counter('python_gc_collections_total', { generation: '2' }, 1),
  counter('jvm_gc_pause_seconds_sum', {}, 0.2),
  gauge('hikaricp_connections_pending', { pool: 'main' }, 4),
  gauge('executor_queued_tasks', { name: 'work' }, 100),
];

export const RUNTIMES: Case[] = [
  slowItself('process.cpu', [counter('process_cpu_seconds_total', {}, 0.1, 0.98)]),
  slowItself(
    'process.cpu',
    [gauge('process_cpu_usage', {}, 0.03, 0.5), gauge('system_cpu_count', {}, 4)],
    'process.cpu, from Micrometer',
  ),
  slowItself('nodejs.event_loop', [gauge('nodejs_eventloop_lag_p99_seconds', {}, 0.01, 0.7)]),
  slowItself('go.pool', [counter('go_sql_wait_duration_seconds_total', { db_name: 'mall' }, 0, 25)]),
  slowItself('go.goroutine_leak', [gauge('go_goroutines', {}, 40, climbing(40, 30))]),
  slowItself('python.garbage_collection', [counter('python_gc_collections_total', { generation: '2' }, 0.01, 3)]),
  slowItself('micrometer.pool', [gauge('hikaricp_connections_pending', { pool: 'main' }, 0, 30)]),
  slowItself('otel-database.pool', [gauge('db_client_connection_pending_requests', {}, 0, 30)]),
  slowItself('jvm.heap_full', [
    counter('jvm_gc_pause_seconds_sum', { gc: 'G1 Old Generation' }, 0.01, 0.7),
    gauge('jvm_memory_used_bytes', { area: 'heap', id: 'G1 Old Gen' }, 0.4 * GIB, 0.97 * GIB),
    gauge('jvm_memory_max_bytes', { area: 'heap', id: 'G1 Old Gen' }, GIB),
    gauge('jvm_memory_max_bytes', { area: 'heap', id: 'G1 Eden Space' }, -1),
  ]),
  slowItself('jvm.lock_contention', [
    counter('jvm_gc_collection_seconds_sum', { gc: 'ZGC Cycles' }, 0.01, 0.7),
    gauge('jvm_threads_state', { state: 'BLOCKED' }, 0, 60),
  ]),
  slowItself('django.more_queries', [
    counter('django_http_responses_total_by_status_view_method_total', { view: 'home', status: '200' }, 30),
    counter('django_db_execute_total', { alias: 'default', vendor: 'postgresql' }, 90, 3000),
  ]),
  {
    name: 'django: the store of its vendor turns slow',
    series: [
      slowService(
        counter('django_db_execute_total', { alias: 'default', vendor: 'mysql' }, 30),
        timed('django_db_query_duration_seconds', { alias: 'default', vendor: 'mysql' }, 0.85),
      ),
      target('ledger', 'my-1:9104', gauge('mysql_up', {}, 1)),
      target('reports', 'pg-1:9187', gauge('pg_up', {}, 1)),
    ],
    alert: SLOW,
    blames: { name: 'ledger', kind: 'database' },
  },
  calleeFails(
    'micrometer: a call that gets no answer',
    'http_client_requests_seconds_count',
    { client_name: 'cards.example.com' },
    { status: 'IO_ERROR', outcome: 'UNKNOWN' },
    { status: '200', outcome: 'SUCCESS' },
  ),
  calleeFails(
    'otel-http: a call that gets no answer',
    'http_client_request_duration_seconds_count',
    { server_address: 'cards.example.com' },
    { error_type: 'timeout' },
    { http_response_status_code: '200' },
  ),
  calleeFails(
    'otel-messaging: a broker that refuses messages',
    'messaging_client_operation_duration_seconds_count',
    { server_address: 'broker.example.com', messaging_system: 'kafka', messaging_operation_type: 'send' },
    { error_type: 'KAFKA_STORAGE_ERROR' },
  ),
  chain(
    'grpc: a server known by its API',
    'grpc_server_handled_total',
    'grpc_client_handled_total',
    'grpc_service',
    'grpc_code',
    ['OK', 'Unavailable'],
  ),
  chain(
    'otel-rpc: the old conventions',
    'rpc_server_duration_milliseconds_count',
    'rpc_client_duration_milliseconds_count',
    'rpc_service',
    'rpc_grpc_status_code',
    ['0', '14'],
  ),
  calleeFails(
    'otel-rpc: the new conventions',
    'rpc_client_call_duration_seconds_count',
    { server_address: 'cards.example.com' },
    { rpc_response_status_code: 'UNAVAILABLE', error_type: 'UNAVAILABLE' },
    { rpc_response_status_code: 'OK' },
  ),
  {
    name: 'a status that only the rule counts as a failure',
    series: [
      throttled('basket', 0.15),
      throttled('invoices', 0.45),
      throttled('browse', 0),
      labelled(
        { job: 'basket', instance: 'basket:8080', server_address: 'invoices' },
        counter('http_client_requests_total', { code: '200' }, 30),
      ),
    ],
    alert: failureRule('http_requests_total', 'job', 'job="basket"', 'code=~"5..|429"'),
    blames: { name: 'invoices' },
  },
];
