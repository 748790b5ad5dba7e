import { firstOf, max, min, rate, rateOfAll } from '../queries';
import { availability, serverDown, state, throughput } from '../signals';
import type { Technology } from '../technology';

const STATUS = 'elasticsearch_cluster_health_status';
const NODES = 'elasticsearch_cluster_health_number_of_nodes';
const REJECTED = 'elasticsearch_thread_pool_rejected_count';
const SEARCHES = 'elasticsearch_indices_search_query_total';
const FREE = 'elasticsearch_filesystem_data_available_bytes';
const GC = 'elasticsearch_jvm_gc_collection_seconds_sum';

/** Elasticsearch and OpenSearch, from prometheus-community/elasticsearch_exporter. */
export const elasticsearch: Technology = {
  id: 'elasticsearch',
  title: 'Elasticsearch',
  reportedBy: 'elasticsearch_exporter, also for OpenSearch',
  recognisedBy: [STATUS, 'elasticsearch_cluster_health_up', 'elasticsearch_clusterinfo_up'],
  metrics: 'elasticsearch_',
  entity: { kind: 'database', layer: 'store', exporter: true, knownAs: ['elasticsearch', 'opensearch'] },
  signals: {
    // Newer exporters dropped the first of these.
    up: availability(
      firstOf(
        min('elasticsearch_cluster_health_up'),
        max('elasticsearch_scrape_success'),
        min('elasticsearch_clusterinfo_up'),
      ),
    ),
    operations: throughput(rateOfAll([SEARCHES, 'elasticsearch_indices_indexing_index_total']), {
      en: 'searches and writes',
      zh: '搜索和写入量',
    }),
    red: state(max(STATUS, 'color="red"'), 'none', 'the red status', '红色状态'),
    nodes: state(max(NODES), 'count', 'nodes', '节点数', { bad: 'down' }),
    rejected: state(
      rate(REJECTED, 'type=~"search|write|bulk|index|get"'),
      'per_second',
      'rejected tasks',
      '被拒绝的任务',
      {
        by: ['type'],
      },
    ),
    tripped: state(rate('elasticsearch_breakers_tripped'), 'per_second', 'circuit breaker trips', '熔断次数'),
    collecting: state(
      `max by ($by) (rate(${GC}{$where}[$window]))`,
      'ratio',
      'the share of time in garbage collection',
      '垃圾回收的时间比例',
    ),
    disk: state(
      `max by ($by) (1 - ${FREE}{$where} / elasticsearch_filesystem_data_size_bytes{$where})`,
      'ratio',
      'the share of space in use',
      '空间使用率',
    ),
    searchTime: state(
      `${rate('elasticsearch_indices_search_query_time_seconds')} / (${rate(SEARCHES)} > 0)`,
      'seconds',
      'the mean time of a search on a shard',
      '分片上搜索的平均耗时',
    ),
  },
  causes: [
    serverDown('elasticsearch', 'Elasticsearch', 'elasticsearch_cluster_health_up'),
    {
      code: 'elasticsearch.node_lost',
      check: 'down',
      fault: 'down',
      when: [{ signal: 'nodes', fell: 1.02 }],
      felt: ['failing', 'slow'],
      alerts: [NODES, STATUS, 'elasticsearch_cluster_health_unassigned_shards'],
      title: { en: 'has lost a node', zh: '有节点脱离集群' },
      sentence: {
        en: '{name} lost a node at {since}: it has {nodes}, against {nodes.usual} before.',
        zh: '{name} 于 {since} 失去了节点：现有 {nodes} 个，此前为 {nodes.usual} 个。',
      },
      advice: {
        en: 'Find the node that left {name}, and read the end of its log.',
        zh: '找出脱离 {name} 的节点，并查看其日志的末尾。',
      },
      command: 'curl -s localhost:9200/_cat/nodes?v',
    },
    {
      code: 'elasticsearch.red',
      check: 'down',
      fault: 'down',
      when: [{ signal: 'red', above: 1 }],
      unless: [{ signal: 'nodes', fell: 1.02 }],
      felt: ['failing'],
      alerts: [STATUS],
      title: { en: 'has unassigned primary shards', zh: '有主分片未分配' },
      sentence: {
        en: '{name} has been red since {since}: a primary shard is unassigned, so part of its data cannot be read or written.',
        zh: '自 {since} 起 {name} 处于红色状态：有主分片未分配，部分数据无法读写。',
      },
      advice: { en: 'Ask {name} why it cannot assign the shard.', zh: '查询 {name} 无法分配该分片的原因。' },
      command: 'curl -s localhost:9200/_cluster/allocation/explain?pretty',
    },
    {
      code: 'elasticsearch.disk_full',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'disk', above: 0.95 }],
      felt: ['failing'],
      alerts: [FREE, 'elasticsearch_filesystem_data_free_bytes'],
      title: { en: 'is running out of disk space', zh: '磁盘空间告急' },
      sentence: {
        en: 'Since {since}, a data disk of {name} is {disk} full. By default, its indices become read-only at 95%.',
        zh: '自 {since} 起，{name} 的一块数据盘已使用 {disk}。默认情况下，达到 95% 时其上的索引会变为只读。',
      },
      advice: { en: 'Delete old indices from {name}, or add space.', zh: '删除 {name} 上的旧索引，或增加空间。' },
      command: 'curl -s localhost:9200/_cat/allocation?v',
    },
    {
      code: 'elasticsearch.rejections',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'rejected', above: 0.2, rose: 5 }],
      felt: ['failing', 'slow'],
      alerts: [REJECTED, 'elasticsearch_thread_pool_queue_count'],
      title: { en: 'is rejecting requests', zh: '正在拒绝请求' },
      sentence: {
        en: 'The {type} thread pool of {name} is full: since {since} it rejects tasks, at {rejected}.',
        zh: '{name} 的 {type} 线程池已满：自 {since} 起以 {rejected} 的速度拒绝任务。',
      },
      advice: {
        en: 'Find the requests that keep the threads of {name} busy, and slow their sender down.',
        zh: '找出占用 {name} 线程的请求，并让其发送方降低速度。',
      },
      command: 'curl -s localhost:9200/_nodes/hot_threads',
    },
    {
      code: 'elasticsearch.circuit_breaker',
      check: 'limit',
      fault: 'memory',
      when: [{ signal: 'tripped', above: 0.1, rose: 5 }],
      felt: ['failing'],
      alerts: ['elasticsearch_breakers_tripped'],
      title: { en: 'is refusing requests for lack of heap', zh: '因堆内存不足拒绝请求' },
      sentence: {
        en: 'Since {since}, its circuit breakers refuse requests, at {tripped}.',
        zh: '自 {since} 起，其熔断器以 {tripped} 的速度拒绝请求。',
      },
      advice: {
        en: 'Look for large aggregations or bulk requests on {name}.',
        zh: '检查 {name} 上是否有大型聚合或批量请求。',
      },
      command: 'curl -s localhost:9200/_nodes/stats/breaker?pretty',
    },
    {
      code: 'elasticsearch.garbage_collection',
      check: 'stall',
      fault: 'memory',
      when: [{ signal: 'collecting', above: 0.15, rose: 4 }],
      felt: ['slow', 'failing'],
      alerts: [GC, 'elasticsearch_jvm_memory_used_bytes'],
      title: { en: 'is stalled by garbage collection', zh: '因垃圾回收而停顿' },
      sentence: {
        en: 'Since {since}, a node of {name} spends {collecting} of its time in garbage collection, against {collecting.usual} before.',
        zh: '自 {since} 起，{name} 的一个节点有 {collecting} 的时间用于垃圾回收，此前为 {collecting.usual}。',
      },
      advice: {
        en: 'Look for large aggregations, field data or too many shards on {name}.',
        zh: '检查 {name} 上是否有大型聚合、fielddata 或过多的分片。',
      },
    },
    {
      code: 'elasticsearch.slow_searches',
      check: 'slow_operation',
      fault: 'latency',
      when: [{ signal: 'searchTime', above: 0.05, rose: 5 }],
      felt: ['slow'],
      weak: true,
      alerts: ['elasticsearch_indices_search_query_time_seconds'],
      title: { en: 'is slow to search', zh: '搜索缓慢' },
      sentence: {
        en: 'Since {since}, a search on {name} takes {searchTime} on each shard, against {searchTime.usual} before.',
        zh: '自 {since} 起，{name} 上的搜索在每个分片耗时 {searchTime}，此前为 {searchTime.usual}。',
      },
      advice: { en: 'See which searches are running on {name}.', zh: '查看 {name} 上正在执行哪些搜索。' },
      command: "curl -s 'localhost:9200/_tasks?actions=*search&detailed&pretty'",
    },
  ],
};
