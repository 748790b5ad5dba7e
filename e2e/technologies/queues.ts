import type { Curve } from '@inquest/testing';
import { all, type Case, climbing, counter, gauge, labelled, type Series, slowBecause, target } from './case';

const broker = (...series: Series[]): Series => target('events', 'mq-1:15692', ...series);

/** Rates and the count of consumers after the onset. Before it, two consumers keep up with 20 messages a second. */
interface Flow {
  published: number;
  consumed: number;
  consumers: number;
}

const lag = ({ published, consumed }: Flow): Curve => climbing(2, published - consumed);

const aggregated = (flow: Flow): Series =>
  broker(
    gauge('rabbitmq_queue_messages_ready', {}, 2, lag(flow)),
    gauge('rabbitmq_queue_consumers', {}, 2, flow.consumers),
    counter('rabbitmq_global_messages_received_total', { protocol: 'amqp091' }, 20, flow.published),
    counter('rabbitmq_global_messages_delivered_total', { protocol: 'amqp091' }, 20, flow.consumed),
  );

const queue = (name: string, prefix: string, acked: string, flow: Flow): Series =>
  labelled(
    { vhost: '/', queue: name },
    gauge(`${prefix}_queue_messages_ready`, {}, 2, lag(flow)),
    gauge(`${prefix}_queue_consumers`, {}, 2, flow.consumers),
    counter(`${prefix}_queue_messages_published_total`, {}, 20, flow.published),
    counter(`${prefix}_${acked}`, {}, 20, flow.consumed),
  );

const STEADY: Flow = { published: 20, consumed: 20, consumers: 2 };
const ABANDONED: Flow = { published: 20, consumed: 0, consumers: 0 };
const SLOWED: Flow = { published: 20, consumed: 5, consumers: 2 };
const FLOODED: Flow = { published: 90, consumed: 25, consumers: 2 };

const twoQueues = (prefix: string, acked: string, flow: Flow): Series =>
  broker(queue('mail', prefix, acked, flow), queue('audit', prefix, acked, STEADY));

const partition = (number: string, flow: Flow): Series =>
  labelled(
    { topic: 'clicks', partition: number },
    counter('kafka_topic_partition_current_offset', {}, 20, flow.published),
    counter('kafka_consumergroup_current_offset', { consumergroup: 'indexer' }, 20, flow.consumed),
    gauge('kafka_consumergroup_lag', { consumergroup: 'indexer' }, 2, lag(flow)),
  );

const kafka = (first: Flow, others: Flow): Series =>
  broker(
    gauge('kafka_brokers', {}, 3),
    gauge('kafka_consumergroup_members', { consumergroup: 'indexer' }, 2, others.consumers),
    ...[first, others, others, others].map((flow, index) => partition(String(index), flow)),
  );

const backlog = (cause: string, metric: string, series: Series, how = ''): Case => ({
  name: cause + how,
  series: [series],
  alert: `${metric} > 500`,
  blames: { name: cause.startsWith('kafka') ? 'clicks' : 'events', kind: 'queue', cause },
});

/** A long queue that was always long. */
export const BUSY_QUEUES: Series = all(
  broker(gauge('rabbitmq_queue_messages_ready', {}, 8000), gauge('rabbitmq_queue_messages_unacked', {}, 400)),
  target('stream', 'kafka-1:9308', gauge('kafka_consumergroup_lag', { consumergroup: 'old', topic: 'clicks' }, 70_000)),
);

const READY = 'rabbitmq_queue_messages_ready';

export const QUEUES: Case[] = [
  backlog('rabbitmq.no_consumers', READY, aggregated(ABANDONED), ', aggregated'),
  backlog('rabbitmq.more_published', READY, aggregated(FLOODED), ', aggregated'),
  backlog(
    'rabbitmq.slow_consumers',
    'rabbitmq_detailed_queue_messages_ready',
    twoQueues('rabbitmq_detailed', 'channel_messages_acked_total', SLOWED),
    ', detailed',
  ),
  backlog('rabbitmq.no_consumers', READY, twoQueues('rabbitmq', 'queue_messages_ack_total', ABANDONED), ', by queue'),
  slowBecause(
    'events',
    'rabbitmq.memory_alarm',
    broker(gauge(READY, {}, 0), gauge('rabbitmq_alarms_memory_used_watermark', {}, 0, 1)),
  ),
  backlog('kafka.no_consumers', 'kafka_consumergroup_lag', kafka(ABANDONED, ABANDONED)),
  backlog('kafka.more_published', 'kafka_consumergroup_lag', kafka(FLOODED, FLOODED)),
  backlog('kafka.partition_stuck', 'kafka_consumergroup_lag', kafka(ABANDONED, STEADY)),
  backlog(
    'kafka.slow_consumers',
    'kafka_consumergroup_group_lag',
    broker(
      labelled(
        { topic: 'clicks', partition: '0' },
        counter('kafka_partition_latest_offset', {}, 20),
        counter('kafka_consumergroup_group_offset', { group: 'indexer', consumer_id: 'a' }, 20, 5),
        gauge('kafka_consumergroup_group_lag', { group: 'indexer', consumer_id: 'a' }, 2, lag(SLOWED)),
      ),
    ),
    ', from kafka-lag-exporter',
  ),
];
