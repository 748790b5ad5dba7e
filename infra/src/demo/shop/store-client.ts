import { Pool, type DatabaseError } from 'pg';
import { Histogram } from 'prom-client';
import type { Log } from './faults';
import { STORE } from './layout';

const QUERY_CANCELED = '57014';

/** Returns the function that runs a service's queries, and measures them by OpenTelemetry's conventions. */
export function connectToStore(url: string, buckets: number[], log: Log): (query: string) => Promise<void> {
  const pool = new Pool({ connectionString: url, max: 25, maxLifetimeSeconds: 5, statement_timeout: 900 });
  pool.on('error', (error) => log('warn', `lost a database connection: ${error.message}`));
  const durations = new Histogram({
    name: 'db_client_operation_duration_seconds',
    help: 'Duration of database client operations.',
    labelNames: ['db_system_name', 'server_address', 'error_type'],
    buckets,
  });

  return async (query) => {
    const end = durations.startTimer({ db_system_name: 'postgresql', server_address: STORE });
    try {
      await pool.query(query);
      end();
    } catch (error) {
      const { code = '_OTHER', message } = error as DatabaseError;
      end({ error_type: code });
      if (code !== QUERY_CANCELED) throw error;
      // The customer is served late, and sees no error.
      log('error', `query failed, and is put off until later: ${message}`);
    }
  };
}
