import { firstOf, max, requestSignals, sum, timer } from '../queries';
import { poolExhausted, state } from '../signals';
import type { Technology } from '../technology';

const SERVER = 'http_server_requests_seconds';
const CLIENT = 'http_client_requests_seconds';
const PENDING = ['hikaricp_connections_pending', 'hikaricp_pending_threads'];
const BUSY = ['tomcat_threads_busy_threads', 'jetty_threads_busy'];

/** From Micrometer, as Spring Boot and Quarkus set it up, and from HikariCP's own Prometheus tracker. */
export const micrometer: Technology = {
  id: 'micrometer',
  title: 'Micrometer',
  reportedBy: 'Micrometer or HikariCP',
  recognisedBy: [`${SERVER}_count`, `${CLIENT}_count`, ...PENDING, ...BUSY, 'executor_queued_tasks'],
  metrics:
    'http_(server|client)_requests_(active_)?seconds|hikaricp_|jdbc_connections_|tomcat_|jetty_threads_|executor_(active|completed|pool|queue|queued|idle|seconds)_',
  entity: { kind: 'service', layer: 'service' },
  signals: {
    ...requestSignals('server', {
      ...timer(SERVER),
      failed: ['status=~"5.."', 'outcome="SERVER_ERROR"'],
      only: 'uri!~"/actuator.*|/q/.*"',
    }),
    // As a status, CLIENT_ERROR means that no answer came. As an outcome it is a 4xx.
    ...requestSignals('client', {
      ...timer(CLIENT),
      failed: ['status=~"5..|IO_ERROR|CLIENT_ERROR"', 'outcome="SERVER_ERROR"'],
      calls: { to: ['client_name', 'clientName'] },
    }),
    waiting: state(
      firstOf(...PENDING.map((metric) => sum(metric))),
      'count',
      'threads that wait for a connection',
      '等待连接的线程数',
    ),
    threads: state(
      firstOf(
        `max by ($by) (tomcat_threads_busy_threads{$where} / (tomcat_threads_config_max_threads{$where} > 0))`,
        `${max('jetty_threads_busy')} / (${max('jetty_threads_config_max')} > 0)`,
      ),
      'ratio',
      'the share of request threads that are busy',
      '请求线程使用率',
    ),
    tasks: state(sum('executor_queued_tasks'), 'count', 'tasks that wait for a thread', '等待线程的任务数'),
  },
  causes: [
    {
      ...poolExhausted('micrometer', 'maximumPoolSize'),
      when: [{ signal: 'waiting', above: 2, rose: 3 }],
      alerts: [...PENDING, 'hikaricp_connections_active', 'hikaricp_connections_timeout_total'],
    },
    {
      code: 'micrometer.threads',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'threads', above: 0.95 }],
      felt: ['slow', 'failing'],
      // Threads also run out whenever something that they call is slow.
      weak: true,
      alerts: BUSY,
      title: { en: 'is out of request threads', zh: '请求线程耗尽' },
      sentence: {
        en: 'Since {since}, {threads} of its request threads are busy, against {threads.usual} before.',
        zh: '自 {since} 起有 {threads} 处于忙碌状态，此前为 {threads.usual}。',
      },
      advice: {
        en: 'Take a thread dump of {name} to see what its request threads wait for.',
        zh: '采集 {name} 的线程转储，查看请求线程在等待什么。',
      },
    },
    {
      code: 'micrometer.executor',
      check: 'backlog',
      fault: 'capacity',
      when: [{ signal: 'tasks', above: 20, rose: 5 }],
      felt: ['slow', 'failing'],
      weak: true,
      alerts: ['executor_queued_tasks', 'executor_queue_remaining_tasks'],
      title: { en: 'has tasks queueing for an executor', zh: '任务在线程池中排队' },
      sentence: {
        en: 'Since {since}, {tasks} tasks wait for a thread in an executor of {name}, against {tasks.usual} before.',
        zh: '自 {since} 起，{name} 的线程池中有 {tasks} 个任务在等待线程，此前为 {tasks.usual} 个。',
      },
      advice: {
        en: 'Take a thread dump of {name} to see what holds the executor’s threads, and check the size of its pool.',
        zh: '采集 {name} 的线程转储，查看是什么占用了线程池，并检查线程池的大小。',
      },
    },
  ],
};
