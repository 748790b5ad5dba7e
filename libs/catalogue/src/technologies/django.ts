import { rate, rateOfAll, requestSignals } from '../queries';
import { state } from '../signals';
import type { CallSpec, SignalSpec, Technology } from '../technology';

const RESPONSES = 'django_http_responses_total_by_status_view_method_total';
const QUERIES = 'django_db_execute_total';
const NOT_CONNECTED = 'django_db_new_connection_errors_total';
const REMOTE_CACHE = 'backend=~".*(redis|memcached).*"';

// Django names the kind of store, and never its address.
const database: CallSpec = { to: [], system: ['vendor'], store: true };
const cache: CallSpec = { to: [], system: ['backend'], store: true };

const failures = (query: string, per: string, calls: CallSpec): SignalSpec => ({
  query,
  per,
  role: 'errors',
  unit: 'ratio',
  name: { en: 'errors', zh: '错误' },
  calls,
});

/** From django-prometheus: its middleware, and its database and cache back ends. */
export const django: Technology = {
  id: 'django',
  title: 'Django',
  reportedBy: 'django-prometheus',
  recognisedBy: [RESPONSES, QUERIES],
  metrics: 'django_(http|db|cache|model|migrations)_',
  entity: { kind: 'service', layer: 'service' },
  signals: {
    ...requestSignals('server', {
      count: RESPONSES,
      time: 'django_http_requests_latency_seconds_by_view_method_sum',
      failed: ['status=~"5.."'],
      only: 'view!="prometheus-django-metrics"',
    }),
    ...requestSignals('database', {
      count: QUERIES,
      time: 'django_db_query_duration_seconds_sum',
      only: 'vendor!="sqlite"',
      calls: database,
    }),
    // A query that gets no connection is never executed, so it has a separate counter.
    databaseAttempts: state(rateOfAll([QUERIES, NOT_CONNECTED]), 'per_second', 'database calls', '数据库调用', {
      calls: database,
    }),
    databaseErrors: failures(
      rateOfAll(['django_db_errors_total', NOT_CONNECTED], 'vendor!="sqlite"'),
      'databaseAttempts',
      database,
    ),
    ...requestSignals('cache', { count: 'django_cache_get_total', only: REMOTE_CACHE, calls: cache }),
    cacheErrors: failures(rate('django_cache_get_fail_total', REMOTE_CACHE), 'cacheRequests', cache),
    queriesEach: state(rate(QUERIES), 'count', 'queries for each request', '每个请求的查询数', {
      per: 'serverRequests',
    }),
    misses: state(
      `${rate('django_cache_get_misses_total')} / (${rate('django_cache_get_total')} > 1)`,
      'ratio',
      'the share of cache look-ups that miss',
      '缓存未命中率',
    ),
  },
  causes: [
    {
      code: 'django.more_queries',
      check: 'amplification',
      fault: 'latency',
      when: [{ signal: 'queriesEach', above: 8, rose: 4 }],
      unless: [{ signal: 'misses', above: 0.2, rose: 1.6 }],
      felt: ['slow'],
      title: { en: 'runs far more queries for each request', zh: '每个请求的查询数剧增' },
      sentence: {
        en: 'Since {since}, {name} runs {queriesEach} database queries for each request, against {queriesEach.usual} before. A query in a loop (N+1) does that.',
        zh: '自 {since} 起，{name} 每个请求执行 {queriesEach} 次数据库查询，此前为 {queriesEach.usual} 次。循环中的查询（N+1）会造成这种情况。',
      },
      advice: {
        en: 'Find the view of {name} that changed, and load its related rows with select_related or prefetch_related.',
        zh: '找出 {name} 中有改动的视图，用 select_related 或 prefetch_related 加载关联数据。',
      },
    },
    {
      code: 'django.cache_misses',
      check: 'amplification',
      fault: 'latency',
      when: [{ signal: 'misses', above: 0.4, rose: 2.5 }],
      felt: ['slow'],
      weak: true,
      alerts: ['django_cache_get_misses_total', 'django_cache_get_hits_total'],
      title: { en: 'has far more cache misses', zh: '缓存未命中' },
      sentence: {
        en: 'Since {since}, {misses} of the cache look-ups of {name} miss, against {misses.usual} before.',
        zh: '自 {since} 起，{name} 的缓存未命中率为 {misses}，此前为 {misses.usual}。',
      },
      advice: {
        en: 'Check whether the cache of {name} was emptied, or its KEY_PREFIX or VERSION changed.',
        zh: '检查 {name} 的缓存是否被清空，或其 KEY_PREFIX、VERSION 是否被更改。',
      },
    },
  ],
};
