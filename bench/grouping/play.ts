import { eventually, type TestInquest } from '@inquest/testing';
import type { Firing } from './firings';

/** The time that a page takes to arrive, as in the lab. */
const DELIVERY_MS = 4000;
const SETTLES_WITHIN_MS = 300_000;

/** Keeps each diagnosis from reading past the moment that is being played, and leaves out the checks of recovery. */
const CLOCK = `CREATE TABLE bench_clock AS SELECT now() AS present;
  CREATE FUNCTION end_at_present() RETURNS trigger LANGUAGE plpgsql AS
    'BEGIN NEW."to" = (SELECT present FROM bench_clock); RETURN NEW; END';
  CREATE TRIGGER end_at_present BEFORE INSERT ON diagnostics FOR EACH ROW EXECUTE FUNCTION end_at_present();
  CREATE FUNCTION leave_out() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
  CREATE TRIGGER leave_out BEFORE INSERT ON outbox FOR EACH ROW WHEN (NEW.name = 'checkRecovery') EXECUTE FUNCTION leave_out()`;

const BUSY = `SELECT FROM diagnostics WHERE NOT settled
  UNION ALL SELECT FROM incidents WHERE diagnosis_due_at < now() + interval '20 seconds'
  UNION ALL SELECT FROM outbox WHERE name IN ('startIncidentDiagnosis', 'weighVerdict') AND completed_at IS NULL AND failed_at IS NULL`;

const iso = (time: number): string => new Date(time).toISOString();

function notice({ labels, startedAt, endedAt }: Firing, at: number): object {
  const state = at === endedAt ? { status: 'resolved', endsAt: iso(endedAt) } : { status: 'firing' };
  return { labels, startsAt: iso(startedAt), ...state };
}

/** Sends each start and end as Alertmanager would, and lets the diagnoses that it sets off finish before the next. */
export async function play(inquest: TestInquest, firings: Firing[]): Promise<void> {
  await inquest.sql(CLOCK);
  const moments = [...new Set(firings.flatMap(({ startedAt, endedAt }) => [startedAt, endedAt]))].sort((a, b) => a - b);
  for (const at of moments) {
    await inquest.sql('UPDATE bench_clock SET present = $1', [iso(at + DELIVERY_MS)]);
    // The pause between two diagnoses runs on the real clock, so it is skipped here.
    await inquest.sql(`UPDATE incidents SET diagnosed_at = diagnosed_at - interval '1 minute' WHERE status = 'open'`);
    const alerts = firings.filter(({ startedAt, endedAt }) => at === startedAt || at === endedAt);
    const body = JSON.stringify({ alerts: alerts.map((firing) => notice(firing, at)) });
    await inquest.client.ingestAlerts({ format: 'alertmanager', body });
    await eventually(async () => (await inquest.sql(BUSY)).length === 0, SETTLES_WITHIN_MS);
  }
}
