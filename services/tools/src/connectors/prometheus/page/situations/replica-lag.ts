import { aggregate, selector } from '../../promql/selector';
import { about, anyOf, asWritten, rateOfAny, type Recipe } from './clues';

const LAG =
  /^(pg|mysql|mongodb|redis)_.*(replica(tion)?_lag|replay_lag|slave_lag|wal_lsn_diff|seconds_behind_(master|source))/;
const USUAL = ['pg_replication_lag_seconds', 'pg_replication_lag', 'mysql_slave_status_seconds_behind_master'];

export const replicaLag: Recipe<'replicaLag'> = {
  kind: 'replicaLag',
  reads: ({ metric }) => LAG.test(metric),
  hint: /(replica|slave).*lag/i,
  pointers: /^(instance|pod|job)$/,
  queries(clues) {
    const { read, grid, source, labels } = clues;
    // The replica's siblings too: if they keep up, the primary is not the cause.
    const family = about(clues, 'job', 'namespace');
    const lag = read ? selector(read.metric, [...family, ...asWritten(clues)]) : anyOf(USUAL, family);
    if (read ? read.metric.startsWith('mysql') : labels.master_host) {
      const status = (names: string[]): string[] => names.map((name) => `mysql_slave_status_${name}`);
      return {
        lag,
        written: rateOfAny(status(['read_master_log_pos', 'read_source_log_pos']), family, grid),
        applied: rateOfAny(status(['exec_master_log_pos', 'exec_source_log_pos']), family, grid),
        running: anyOf(status(['slave_sql_running', 'replica_sql_running']), family),
      };
    }
    if (read && !read.metric.startsWith('pg_')) return { lag };
    const by = [...source.conventions.namesOf('cluster'), 'instance'];
    const log = rateOfAny(['pg_stat_replication_pg_current_wal_lsn_bytes'], family, grid);
    // A replica counts no row as written, so the sum over all instances is the primary's.
    const rows = ['inserted', 'updated', 'deleted'].map(
      (change) => `sum(${rateOfAny([`pg_stat_database_tup_${change}`], family, grid)})`,
    );
    return { lag, written: aggregate('max', by, log), rowsWritten: rows.join(' + ') };
  },
};
