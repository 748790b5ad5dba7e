// A whole diagnosis of a Postgres in which many sessions wait for one lock: `npm run bench -- databases [SESSIONS...]`.
import { eventually, startInquest, startTestPostgres } from '@inquest/testing';
import { forEachSize } from './measure/sizes';
import { median, timed } from './measure/timing';

const TABLES_FOR_EACH_SESSION = 10;

async function measure(sessions: number): Promise<void> {
  const [inquest, postgres] = await Promise.all([startInquest(), startTestPostgres(2 * sessions + 10)]);
  try {
    const admin = await postgres.open();
    const blocker = await postgres.openAs('migration');
    for (let nth = 0; nth < sessions * TABLES_FOR_EACH_SESSION; nth++)
      await admin.query(`CREATE TABLE t${nth} (id int)`);
    await blocker.query('BEGIN; LOCK TABLE t0');
    for (let nth = 0; nth < sessions; nth++) {
      (await postgres.openAs('shop')).query(nth % 2 ? 'SELECT FROM t0' : 'BEGIN; LOCK TABLE t0').catch(() => undefined);
    }
    await eventually(async () => (await admin.query('SELECT FROM pg_locks WHERE NOT granted')).rowCount === sessions);
    const url = `postgres://postgres@127.0.0.1:${postgres.port}/postgres`;
    await inquest.client.createConnection({ name: 'orders', kind: 'postgres', url });
    const times: number[] = [];
    let headline: string | null = null;
    const diagnose = async (): Promise<void> => {
      const { id } = await inquest.client.startDiagnostic({
        alert: { labels: { alertname: 'Slow', service: 'shop' } },
      });
      ({ headline } = await inquest.client.waitForDiagnostic(id));
    };
    for (let run = 0; run < 5; run++) times.push(await timed(diagnose));
    console.table([{ sessions, 'median ms': Math.round(median(times)), headline }]);
  } finally {
    await Promise.all([inquest.stop(), postgres.stop()]);
  }
}

void forEachSize([10, 1000], measure);
