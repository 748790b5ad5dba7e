import { backlogCauses, backlogSignals, type BacklogSpec } from '../backlog';
import { firstOf, max, min, rate, rateOfAll, sum } from '../queries';
import { availability, serverDown, state, throughput } from '../signals';
import type { CauseSpec, Technology } from '../technology';

/** A metric's name at /metrics, and at /metrics/detailed. */
const names = (name: string): string[] => [`rabbitmq_${name}`, `rabbitmq_detailed_${name}`];

const READY = names('queue_messages_ready');
const UNACKED = [...names('queue_messages_unacked'), 'rabbitmq_queue_messages_unacknowledged'];
const PUBLISHED = names('queue_messages_published_total');
const ONE_QUEUE = 'queue!=""';
const ALL_QUEUES = 'queue=""';

const perQueue = (read: typeof sum, metrics: string[]): string =>
  firstOf(...metrics.map((metric) => read(metric, ONE_QUEUE)));

// A sum over channels falls when one closes, so the global counters of version 3.9 and later come first.
const published = firstOf(
  rate('rabbitmq_global_messages_received_total'),
  rate('rabbitmq_channel_messages_published_total'),
  rate('rabbitmq_queue_messages_published_total'),
);

const backlog = {
  technology: 'rabbitmq',
  floor: 20,
  alerts: [...READY, ...names('queue_messages'), ...names('queue_consumers')],
  command: 'rabbitmqctl list_queues name messages_ready messages_unacknowledged consumers',
};

const queue: BacklogSpec = {
  ...backlog,
  id: 'queue',
  by: ['queue'],
  place: { en: 'the queue {queue} on {name}', zh: '{name} 上的队列 {queue}' },
  queries: {
    waiting: perQueue(sum, READY),
    published: perQueue(rate, PUBLISHED),
    consumed: perQueue(rate, [
      ...names('queue_messages_acked_total'),
      ...names('channel_messages_acked_total'),
      'rabbitmq_queue_messages_ack_total',
    ]),
    consumers: perQueue(sum, names('queue_consumers')),
  },
};

const broker: BacklogSpec = {
  ...backlog,
  id: 'broker',
  by: [],
  place: { en: '{name}', zh: '{name}' },
  queries: {
    waiting: sum('rabbitmq_queue_messages_ready', ALL_QUEUES),
    published,
    consumed: firstOf(
      rate('rabbitmq_global_messages_delivered_total'),
      rate('rabbitmq_channel_messages_acked_total', ALL_QUEUES),
    ),
    consumers: firstOf(sum('rabbitmq_queue_consumers', ALL_QUEUES), sum('rabbitmq_consumers')),
  },
};

const alarm = {
  check: 'limit',
  felt: ['slow', 'failing'],
  command: 'rabbitmq-diagnostics alarms',
} satisfies Partial<CauseSpec>;

/** From the built-in rabbitmq_prometheus plugin (aggregated, per object or detailed), and kbudde/rabbitmq_exporter. */
export const rabbitmq: Technology = {
  id: 'rabbitmq',
  title: 'RabbitMQ',
  reportedBy: 'its Prometheus plugin, or kbudde/rabbitmq_exporter',
  recognisedBy: ['rabbitmq_identity_info', 'rabbitmq_up', ...READY],
  metrics: 'rabbitmq_(?!(published|consumed|acknowledged|rejected|failed_to|not_ack|unrouted))|erlang_(vm|mnesia)_',
  entity: { kind: 'queue', layer: 'queue', knownAs: ['rabbitmq', 'amqp'] },
  signals: {
    up: availability(min('rabbitmq_up')),
    messages: throughput(published, { en: 'messages published', zh: '发布的消息' }),
    ...backlogSignals(queue),
    ...backlogSignals(broker),
    unacked: state(
      firstOf(...UNACKED.map((metric) => sum(metric))),
      'count',
      'messages delivered but not acknowledged',
      '已投递但未确认的消息数',
    ),
    redelivered: state(
      firstOf(rate('rabbitmq_global_messages_redelivered_total'), rate('rabbitmq_queue_messages_redelivered_total')),
      'per_second',
      'messages delivered again',
      '重复投递的消息',
    ),
    unroutable: state(
      rateOfAll([
        'rabbitmq_global_messages_unroutable_dropped_total',
        'rabbitmq_global_messages_unroutable_returned_total',
      ]),
      'per_second',
      'messages that reach no queue',
      '无法路由的消息',
    ),
    memoryAlarm: state(
      firstOf(
        max('rabbitmq_alarms_memory_used_watermark'),
        max('rabbitmq_node_mem_alarm'),
        `${max('rabbitmq_process_resident_memory_bytes')} >= bool ${max('rabbitmq_resident_memory_limit_bytes')}`,
      ),
      'none',
      'the memory alarm',
      '内存告警',
    ),
    diskAlarm: state(
      firstOf(
        max('rabbitmq_alarms_free_disk_space_watermark'),
        max('rabbitmq_node_disk_free_alarm'),
        `${min('rabbitmq_disk_space_available_bytes')} < bool ${max('rabbitmq_disk_space_available_limit_bytes')}`,
      ),
      'none',
      'the disk alarm',
      '磁盘告警',
    ),
    sockets: state(
      firstOf(
        `${max('rabbitmq_process_open_tcp_sockets')} / (${max('rabbitmq_process_max_tcp_sockets')} > 0)`,
        `${max('rabbitmq_process_open_fds')} / (${max('rabbitmq_process_max_fds')} > 0)`,
        `${max('rabbitmq_sockets_used')} / (${max('rabbitmq_sockets_available')} > 0)`,
      ),
      'ratio',
      'the share of sockets in use',
      '套接字使用率',
    ),
    connections: state(max('rabbitmq_connections'), 'count', 'connections', '连接数'),
  },
  causes: [
    serverDown('rabbitmq', 'RabbitMQ', 'rabbitmq_up'),
    {
      ...alarm,
      code: 'rabbitmq.memory_alarm',
      fault: 'memory',
      when: [{ signal: 'memoryAlarm', above: 1 }],
      alerts: ['rabbitmq_alarms_memory_used_watermark', 'rabbitmq_node_mem_alarm'],
      title: { en: 'is blocking publishers for lack of memory', zh: '因内存不足阻塞发布者' },
      sentence: {
        en: 'Its memory alarm has been on since {since}, because it uses more than its high watermark.',
        zh: '自 {since} 起，内存用量超过高水位，触发了内存告警。',
      },
      advice: {
        en: 'Drain the longest queues of {name}, or raise vm_memory_high_watermark if the host has room.',
        zh: '消费掉 {name} 上最长的队列；如果主机还有余量，也可以提高 vm_memory_high_watermark。',
      },
    },
    {
      ...alarm,
      code: 'rabbitmq.disk_alarm',
      fault: 'capacity',
      when: [{ signal: 'diskAlarm', above: 1 }],
      alerts: ['rabbitmq_alarms_free_disk_space_watermark', 'rabbitmq_node_disk_free_alarm'],
      title: { en: 'is blocking publishers for lack of disk space', zh: '因磁盘空间不足阻塞发布者' },
      sentence: {
        en: 'Its disk alarm has been on since {since}, because free space is below its limit.',
        zh: '自 {since} 起，磁盘剩余空间低于下限，触发了磁盘告警。',
      },
      advice: {
        en: 'Free space on the data disk of {name}, and check its disk_free_limit.',
        zh: '释放 {name} 数据盘的空间，并检查其 disk_free_limit。',
      },
    },
    ...backlogCauses(queue),
    ...backlogCauses(broker),
    {
      code: 'rabbitmq.unacked',
      check: 'backlog',
      fault: 'lag',
      when: [{ signal: 'unacked', above: 50, rose: 5 }],
      felt: ['slow'],
      weak: true,
      alerts: UNACKED,
      title: { en: 'is piling up unacknowledged messages', zh: '未确认的消息堆积' },
      sentence: {
        en: 'Since {since}, consumers take messages from {name} and do not acknowledge them: {unacked} are outstanding, against {unacked.usual} before.',
        zh: '自 {since} 起，消费者从 {name} 取走消息却不确认：未确认的有 {unacked} 条，此前为 {unacked.usual} 条。',
      },
      advice: {
        en: 'Find the consumer that holds the messages of {name}. They are delivered again when it is restarted.',
        zh: '找出占着 {name} 消息的消费者。重启它之后，这些消息会被重新投递。',
      },
      command: 'rabbitmqctl list_channels connection messages_unacknowledged prefetch_count',
    },
    {
      code: 'rabbitmq.redeliveries',
      check: 'amplification',
      fault: 'errors',
      when: [{ signal: 'redelivered', above: 5, rose: 10 }],
      felt: ['slow', 'failing'],
      weak: true,
      alerts: ['rabbitmq_global_messages_redelivered_total', 'rabbitmq_queue_messages_redelivered_total'],
      title: { en: 'is delivering the same messages again and again', zh: '反复投递相同的消息' },
      sentence: {
        en: 'Since {since}, consumers hand messages back to {name}, which delivers them again at {redelivered}.',
        zh: '自 {since} 起，消费者不断把消息退回 {name}，重复投递的速度为 {redelivered}。',
      },
      advice: {
        en: 'Read the log of the consumers of {name} for the message that fails, and send it to a dead-letter queue.',
        zh: '在 {name} 的消费者日志中找出处理失败的消息，并将其转入死信队列。',
      },
    },
    {
      code: 'rabbitmq.unroutable',
      check: 'mismatch',
      fault: 'errors',
      when: [{ signal: 'unroutable', above: 0.5, rose: 10 }],
      felt: ['failing'],
      alerts: [
        'rabbitmq_global_messages_unroutable_dropped_total',
        'rabbitmq_global_messages_unroutable_returned_total',
      ],
      title: { en: 'gets messages that reach no queue', zh: '消息无法路由到队列' },
      sentence: {
        en: 'Since {since}, messages published to {name} match no queue, and are dropped or returned at {unroutable}.',
        zh: '自 {since} 起，发布到 {name} 的消息匹配不到任何队列，以 {unroutable} 的速度被丢弃或退回。',
      },
      advice: {
        en: 'Look on {name} for a deleted queue or binding, or a changed routing key.',
        zh: '检查 {name} 上是否有队列或绑定被删除，或路由键被更改。',
      },
      command: 'rabbitmqctl list_bindings',
    },
    {
      code: 'rabbitmq.connections',
      check: 'limit',
      fault: 'capacity',
      when: [{ signal: 'sockets', above: 0.92 }],
      felt: ['failing', 'slow'],
      alerts: ['rabbitmq_process_open_tcp_sockets', 'rabbitmq_process_open_fds', 'rabbitmq_sockets_used'],
      title: { en: 'is running out of connections', zh: '连接数告急' },
      sentence: {
        en: 'Since {since}, {sockets} of its sockets are in use, against {sockets.usual} before.',
        zh: '自 {since} 起套接字已用 {sockets}，此前为 {sockets.usual}。',
      },
      advice: {
        en: 'Find the client that holds the connections of {name}, or raise its limit of open files.',
        zh: '找出占用 {name} 连接的客户端，或提高其打开文件数的上限。',
      },
      command: 'rabbitmqctl list_connections peer_host user state',
    },
    {
      code: 'rabbitmq.connection_leak',
      check: 'leak',
      fault: 'capacity',
      when: [{ signal: 'connections', climbed: 100, rose: 3 }],
      felt: [],
      alerts: ['rabbitmq_connections'],
      title: { en: 'is piling up connections', zh: '连接不断堆积' },
      sentence: {
        en: 'Since {since}, connections to {name} have grown from {connections.usual} to {connections}: a client opens them and does not close them.',
        zh: '自 {since} 起，到 {name} 的连接从 {connections.usual} 个增长到 {connections} 个：有客户端只建连而不关闭。',
      },
      advice: {
        en: 'Find the client that holds the connections of {name}, and make it reuse one.',
        zh: '找出占用 {name} 连接的客户端，让它复用连接。',
      },
      command: 'rabbitmqctl list_connections peer_host user state',
    },
  ],
};
