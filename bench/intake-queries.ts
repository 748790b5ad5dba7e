// npm run bench -- intake-queries [alerts...]: how long the lists and an acknowledgement take over many stored alerts.
import { itemAt } from '@inquest/analysis';
import { eventually, required, startInquest, type TestInquest } from '@inquest/testing';
import { storm, webhookOf } from './intake/load';
import { printLatencies } from './measure/timing';

const COUNTS = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100_000, 1_000_000];
const PER_INCIDENT = 20;
const PER_STATEMENT = 50_000;
const ROUNDS = 40;

/** Multiplies one real alert and its incident into a history, of which the newest hundredth is still firing. */
async function fill(inquest: TestInquest, count: number): Promise<void> {
  await inquest.client.updateIncidentRules({ hourlyCap: 0 });
  await inquest.client.ingestAlerts({
    format: 'alertmanager',
    body: webhookOf(storm('history', 100).flat().slice(0, 1)),
  });
  const idOf = (number: string): string => `'00' || lpad((${number})::text, 34, '0')`;
  const live = `n > ${count * 0.99}`;
  const service = `'service', 'service-' || n / ${PER_INCIDENT} % 500`;
  await inquest.sql(
    `INSERT INTO incidents SELECT copy.* FROM incidents seed, generate_series(0, ${count}, ${PER_INCIDENT}) n,
       jsonb_populate_record(seed, jsonb_build_object('id', ${idOf(`n / ${PER_INCIDENT}`)}, 'diagnosis_due_at', NULL,
         'status', CASE WHEN ${live} THEN 'open' ELSE 'resolved' END, 'labels', jsonb_build_object(${service}))) copy`,
  );
  await inquest.sql('CREATE TABLE seed AS SELECT * FROM alerts');
  for (let from = 0; from < count; from += PER_STATEMENT) {
    await inquest.sql(
      `INSERT INTO alerts (id, workspace_id, fingerprint, episode_at, state, name, severity, rank, source, starts_at, seen_at,
                           polled_by, partial, incident_id, labels, annotations, context)
       SELECT ${idOf('n')}, workspace_id, left(md5(n::text), 16), episode_at, CASE WHEN ${live} THEN 'firing' ELSE 'resolved' END,
              'Alert' || n % 199, severity, rank, source, starts_at, seen_at, polled_by, partial, ${idOf(`n / ${PER_INCIDENT}`)},
              labels || jsonb_build_object('alertname', 'Alert' || n % 199, ${service}, 'node', 'node-' || n % 2003, 'instance', 'pod-' || n),
              annotations, context
       FROM seed, generate_series(${from}, ${Math.min(from + PER_STATEMENT, count) - 1}) n`,
    );
  }
  const isSearchable = async (): Promise<boolean> =>
    (await inquest.sql(`SELECT FROM alert_blocks WHERE last_id >= ${idOf(`${count} - 1000`)}`)).length > 0;
  await eventually(isSearchable, 600_000);
  await inquest.sql('VACUUM ANALYZE alerts, alert_blocks, incidents');
}

async function measure(count: number): Promise<void> {
  const inquest = await startInquest({ env: { INQUEST_CHECK_REPLIES: 'false' } });
  try {
    await fill(inquest, count);
    const { client } = inquest;
    const { items: open } = await client.listIncidents({ status: 'open', limit: ROUNDS });
    const queries: Record<string, (round: number) => Promise<unknown>> = {
      'an empty list (the floor)': () => client.listAlertSenders(),
      alerts: () => client.listAlerts(),
      'alerts, firing': () => client.listAlerts({ status: 'firing' }),
      'alerts, by a label that all have': () => client.listAlerts({ label: ['namespace=shop'] }),
      'alerts, by name': (round) => client.listAlerts({ label: [`alertname=Alert${round}`] }),
      'alerts, by service': (round) => client.listAlerts({ label: [`service=service-${round}`] }),
      'alerts, by a label that one has': (round) => client.listAlerts({ label: [`instance=pod-${round}`] }),
      'alerts, by two labels': (round) => client.listAlerts({ label: ['namespace=shop', `node=node-${round}`] }),
      'alerts, of an incident': (round) => client.listAlerts({ incidentId: itemAt(open, round % open.length).id }),
      'alerts, by a pattern': (round) => client.listAlerts({ label: [`instance=*-${round}777`] }),
      'alerts, by a word that many have': (round) => client.listAlerts({ search: `alert${round + 20}` }),
      'alerts, by a word that few have': (round) => client.listAlerts({ search: `pod-${round + 10}777` }),
      'alerts, by a word that none has': (round) => client.listAlerts({ search: `nowhere${round}` }),
      'alerts, without a label that all have': () => client.listAlerts({ label: ['namespace!=shop'] }),
      'alerts, without a label that few have': (round) => client.listAlerts({ label: [`node!=node-${round}`] }),
      'alerts, without a pattern that all fit': () => client.listAlerts({ label: ['instance!=pod-*'] }),
      incidents: () => client.listIncidents(),
      'incidents, by service': (round) => client.listIncidents({ label: [`service=service-${round}`] }),
      'incidents, by a label that all have': () => client.listIncidents({ label: ['namespace=shop'] }),
      'incidents, by alert name': (round) => client.listIncidents({ label: [`alertname=Alert${round}`] }),
      'incidents, by a pattern': (round) => client.listIncidents({ label: [`service=*-${round + 100}`] }),
      'incidents, by a word that many have': (round) => client.listIncidents({ search: `alert${round + 20}` }),
      'incidents, by a word that none has': (round) => client.listIncidents({ search: `nowhere${round}` }),
      acknowledge: (round) => client.acknowledgeIncident({ id: itemAt(open, round % open.length).id }),
    };
    await printLatencies(queries, ROUNDS);
    const [size] = await inquest.sql<{ bytes: number }>(
      `SELECT ((pg_total_relation_size('alerts') + pg_total_relation_size('alert_blocks')) / $1)::int AS bytes`,
      [count],
    );
    console.log(
      `${count} alerts, each of which takes ${required(size, 'a row of sizes').bytes} bytes with its indexes and its share of a block.`,
    );
  } finally {
    await inquest.stop();
  }
}

async function main(): Promise<void> {
  for (const count of COUNTS) await measure(count);
}

void main();
