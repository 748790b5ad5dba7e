import { noisy, type Recording } from '@inquest/testing';

const ONSET = -1200;
const MIB = 2 ** 20;
const switching = (before: number, after: number) => (second: number) => (second > ONSET ? after : before);
const elapsed = (second: number): number => Math.max(0, second - ONSET);

/** Each of four partitions gets and gives 50 messages a second, until all get 200, or partition 2 gives none. */
export function kafkaLag(recording: Recording, cluster: string, cause: 'producer' | 'consumer'): void {
  const exporter = { cluster, job: 'kafka-exporter', instance: 'kafka-exporter:9308' };
  recording.gauge('up', exporter, 1);
  for (const partition of ['0', '1', '2', '3']) {
    const labels = { ...exporter, topic: 'orders', partition };
    const [written, consumed] = cause === 'producer' ? [200, 55] : [50, partition === '2' ? 0 : 50];
    const group = { ...labels, consumergroup: 'billing' };
    recording.counter('kafka_topic_partition_current_offset', labels, noisy(switching(50, written), partition));
    recording.counter('kafka_consumergroup_current_offset', group, noisy(switching(50, consumed), partition));
    recording.gauge('kafka_consumergroup_lag', group, (second) =>
      Math.round((noisy(20, partition, 0.9)(second) ?? 0) + (written - consumed) * elapsed(second)),
    );
  }
}

/** `pg-2` stops applying, while `pg-1` keeps up with an unchanged primary. */
export function postgresLag(recording: Recording, cluster: string): void {
  for (const name of ['pg-0', 'pg-1', 'pg-2']) {
    const labels = { cluster, job: 'postgres-exporter', instance: `${name}:9187` };
    recording.gauge('up', labels, 1);
    recording.gauge('pg_replication_is_replica', labels, Number(name !== 'pg-0'));
    recording.gauge('pg_replication_lag_seconds', labels, (second) =>
      name === 'pg-0' ? 0 : 0.2 + (name === 'pg-2' ? elapsed(second) : 0),
    );
    if (name === 'pg-0')
      recording.counter('pg_stat_replication_pg_current_wal_lsn_bytes', labels, noisy(2 * MIB, name));
  }
}

/** The primary writes five times as much, and the replica applies what it can. */
export function mysqlLag(recording: Recording, cluster: string): void {
  const exporter = { cluster, job: 'mysqld-exporter', instance: 'my-1:9104' };
  const labels = { ...exporter, master_host: 'my-0' };
  recording.gauge('up', exporter, 1);
  recording.gauge('mysql_slave_status_seconds_behind_master', labels, (second) => 0.7 * elapsed(second));
  recording.gauge('mysql_slave_status_sql_delay', labels, 0);
  recording.counter('mysql_slave_status_read_master_log_pos', labels, switching(MIB, 5 * MIB));
  recording.counter('mysql_slave_status_exec_master_log_pos', labels, switching(MIB, 1.5 * MIB));
}
