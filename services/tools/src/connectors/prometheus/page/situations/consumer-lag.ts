import { aggregate, selector } from '../../promql/selector';
import { about, anyOf, asWritten, rateOfAny, type Recipe } from './clues';

/** Of kafka_exporter, and of kafka-lag-exporter. */
const LAG = ['kafka_consumergroup_lag', 'kafka_consumergroup_group_lag'];
const WRITTEN = ['kafka_topic_partition_current_offset', 'kafka_partition_latest_offset'];
const CONSUMED = ['kafka_consumergroup_current_offset', 'kafka_consumergroup_group_offset'];
const GROUP = ['consumergroup', 'group'];

export const consumerLag: Recipe<'consumerLag'> = {
  kind: 'consumerLag',
  reads: ({ metric }) => /^kafka_consumergroup_.*(lag|offset)/.test(metric),
  hint: /(kafka|consumer).*lag/i,
  pointers: /^(topic|consumergroup|group)$/,
  queries(clues) {
    const { conventions } = clues.source;
    // Every partition, though the alert may name one: the others are the comparison.
    const ofTopic = [...about(clues, 'topic', 'cluster_name'), ...asWritten(clues, 'topic')];
    const group = [...about(clues, ...GROUP), ...asWritten(clues, ...GROUP)];
    const place = [...conventions.namesOf('cluster'), ...conventions.present(['cluster_name'])];
    const partition = [...place, 'topic', 'partition'];
    const groups = conventions.present(GROUP);
    return {
      lag: aggregate('max', [...partition, ...groups], anyOf(LAG, [...ofTopic, ...group])),
      written: aggregate('max', partition, rateOfAny(WRITTEN, ofTopic, clues.grid)),
      consumed: aggregate('max', [...partition, ...groups], rateOfAny(CONSUMED, [...ofTopic, ...group], clues.grid)),
      members: aggregate('max', [...place, ...groups], selector('kafka_consumergroup_members', group)),
    };
  },
};
