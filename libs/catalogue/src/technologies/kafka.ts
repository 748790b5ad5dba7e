import { backlogCauses, backlogSignals, type BacklogSpec } from '../backlog';
import { firstOf, max, rate, sum } from '../queries';
import { state, throughput } from '../signals';
import type { Technology } from '../technology';

const LAG = 'kafka_consumergroup_lag';
const GROUP_LAG = 'kafka_consumergroup_group_lag';
const COMMITTED = 'kafka_consumergroup_current_offset';
const WRITTEN = 'kafka_topic_partition_current_offset';
const LATEST = 'kafka_partition_latest_offset';
const UNDER_REPLICATED = 'kafka_topic_partition_under_replicated_partition';

/** The lag is -1 or NaN for a partition with no committed offset. */
const lag = (metric: string): string => `sum by ($by) (${metric}{$where} >= 0)`;

const backlog = {
  technology: 'kafka',
  // Consumers commit every few seconds, so a healthy group always lags a little.
  floor: 100,
  command: 'kafka-consumer-groups.sh --bootstrap-server localhost:9092 --describe --all-groups',
};

const group: BacklogSpec = {
  ...backlog,
  id: 'group',
  by: ['consumergroup', 'topic'],
  place: {
    en: 'the topic {topic} of {name}, for the group {consumergroup}',
    zh: '{name} 的主题 {topic}（消费组 {consumergroup}）',
  },
  queries: {
    waiting: firstOf(lag(LAG), lag(`${LAG}_sum`)),
    published: rate(WRITTEN),
    consumed: rate(COMMITTED),
    consumers: max('kafka_consumergroup_members'),
  },
  alerts: [LAG, `${LAG}_sum`, 'kafka_consumergroup_members'],
};

/** kafka-lag-exporter has no count of members. It names the owner of each partition, or says `unknown`. */
const owned = (matchers: string): string => `count by ($by, consumer_id) (${GROUP_LAG}{${matchers}$where})`;

const lagExporterGroup: BacklogSpec = {
  ...backlog,
  id: 'lag',
  by: ['group', 'topic'],
  place: { en: 'the topic {topic} of {name}, for the group {group}', zh: '{name} 的主题 {topic}（消费组 {group}）' },
  queries: {
    waiting: lag(GROUP_LAG),
    published: rate(LATEST),
    consumed: rate('kafka_consumergroup_group_offset'),
    consumers: firstOf(`count by ($by) (${owned('consumer_id!~"unknown|",')})`, `0 * count by ($by) (${owned('')})`),
  },
  alerts: [
    GROUP_LAG,
    `${GROUP_LAG}_seconds`,
    'kafka_consumergroup_group_max_lag',
    'kafka_consumergroup_group_max_lag_seconds',
  ],
};

/** From danielqsj/kafka_exporter and seglo/kafka-lag-exporter. */
export const kafka: Technology = {
  id: 'kafka',
  title: 'Kafka',
  reportedBy: 'kafka_exporter or kafka-lag-exporter',
  recognisedBy: ['kafka_brokers', LAG, `${LAG}_sum`, GROUP_LAG],
  metrics: 'kafka_(brokers$|broker_info|topic_partition|consumergroup|partition_(latest|earliest)_offset|exporter_)',
  entity: { kind: 'queue', layer: 'queue', exporter: true, knownAs: ['kafka'] },
  signals: {
    messages: throughput(firstOf(rate(WRITTEN), rate(LATEST)), { en: 'messages written', zh: '写入的消息' }),
    ...backlogSignals(group),
    ...backlogSignals(lagExporterGroup),
    stuck: state(
      `sum by ($by) (${LAG}{$where} > 0 and rate(${COMMITTED}{$where}[$window]) == 0)`,
      'count',
      'the lag of a partition that is not being consumed',
      '停止消费的分区的积压',
      { by: ['consumergroup', 'topic', 'partition'] },
    ),
    brokers: state(max('kafka_brokers'), 'count', 'brokers', 'broker 数', { bad: 'down' }),
    underReplicated: state(sum(UNDER_REPLICATED), 'count', 'under-replicated partitions', '副本不足的分区数'),
  },
  causes: [
    {
      code: 'kafka.broker_down',
      check: 'down',
      fault: 'down',
      when: [{ signal: 'brokers', fell: 1.02 }],
      felt: ['failing', 'slow'],
      alerts: ['kafka_brokers', UNDER_REPLICATED],
      title: { en: 'has a broker down', zh: '有 broker 不可用' },
      sentence: {
        en: '{name} lost a broker at {since}: it has {brokers}, against {brokers.usual} before.',
        zh: '{name} 于 {since} 失去了 broker：现有 {brokers} 个，此前为 {brokers.usual} 个。',
      },
      advice: {
        en: 'Find the broker that left {name}, and read the end of its log.',
        zh: '找出离开 {name} 的 broker，并查看其日志的末尾。',
      },
    },
    {
      code: 'kafka.partition_stuck',
      check: 'backlog',
      fault: 'lag',
      when: [
        { signal: 'stuck', above: backlog.floor, rose: 3 },
        { signal: 'groupConsumed', above: 0.5 },
      ],
      felt: ['slow'],
      alerts: group.alerts,
      title: { en: 'has a partition that is not being consumed', zh: '有分区停止消费' },
      sentence: {
        en: 'Since {since}, the group {consumergroup} has committed nothing on partition {partition} of {topic} in {name}, where {stuck} messages wait. Other partitions are still consumed.',
        zh: '自 {since} 起，消费组 {consumergroup} 在 {name} 的主题 {topic} 的分区 {partition} 上没有任何提交，积压 {stuck} 条消息。其他分区仍在消费。',
      },
      advice: {
        en: 'Find the member of {consumergroup} that owns partition {partition}, and look in its log for a message that it cannot process.',
        zh: '找出 {consumergroup} 中负责分区 {partition} 的成员，在其日志中查找无法处理的消息。',
      },
      command: backlog.command,
    },
    ...backlogCauses(group),
    ...backlogCauses(lagExporterGroup),
    {
      code: 'kafka.under_replicated',
      check: 'backlog',
      fault: 'lag',
      when: [{ signal: 'underReplicated', above: 1, rose: 2 }],
      felt: ['failing', 'slow'],
      weak: true,
      alerts: [UNDER_REPLICATED, 'kafka_topic_partition_in_sync_replica'],
      title: { en: 'has replicas out of sync', zh: '副本不同步' },
      sentence: {
        en: 'Since {since}, {underReplicated} partitions of {name} have replicas that are out of sync.',
        zh: '自 {since} 起，{name} 有 {underReplicated} 个分区的副本不同步。',
      },
      advice: {
        en: 'See which broker of {name} is missing from the in-sync replicas, and check its disk and network.',
        zh: '查看 {name} 的哪个 broker 不在同步副本中，并检查其磁盘和网络。',
      },
      command: 'kafka-topics.sh --bootstrap-server localhost:9092 --describe --under-replicated-partitions',
    },
  ],
};
