import { itemAt } from '@inquest/analysis';
import type { Labels } from '@inquest/contracts';
import {
  baseWith,
  eventually,
  required,
  type MonitoringServer,
  type RecordedIncident,
  type TestInquest,
} from '@inquest/testing';

/** What a busy team's workspace holds. */
export const USUAL = {
  incidents: 100,
  'active alerts': 1000,
  'received alerts': 10_000,
  diagnoses: 10_000,
  evidence: 500,
  documents: 50,
  'sections of a document': 100,
  feedback: 10_000,
  'audit entries': 10_000,
};

export interface Ids {
  incident: string;
  diagnosis: string;
  base: string;
  document: string;
}

const ALERTS_PER_REQUEST = 2000;

const times = <Item>(count: number, itemAt: (at: number) => Item): Item[] =>
  Array.from({ length: count }, (_, at) => itemAt(at));

/** Informational, so that none is diagnosed. */
function alertsOf(count: number, services: number): { labels: Labels; annotations: Labels }[] {
  return times(count, (at) => {
    const service = `service-${at % services}`;
    const place = {
      cluster: 'eu-1',
      namespace: `team-${at % services}`,
      service,
      job: service,
      pod: `${service}-${at}`,
    };
    return {
      labels: {
        alertname: `Service${at % services}Failing`,
        severity: 'info',
        ...place,
        container: 'app',
        team: 'shop',
      },
      annotations: { summary: `More than 5% of the requests to ${place.pod} fail` },
    };
  });
}

const sectionOf = (number: number): string =>
  `## Queue${number}Stalled\n\nThe consumers of **queue ${number}** have stopped. See [the board](https://example.com/${number}).\n\n` +
  '- Look at the `lag` of each partition.\n- Restart the slowest.\n\n| what | limit |\n| --- | --- |\n| lag | 100 |\n\n' +
  '```sh\nkubectl get pods -n $NAMESPACE\n```\n';

/** Adds `count` copies of one row, in which `changed` gives some columns as SQL of the copy's number, `n`. */
async function copyRow(
  inquest: TestInquest,
  [table, id]: [string, string],
  count: number,
  changed: Record<string, string>,
): Promise<void> {
  const columns = await inquest.sql<{ name: string }>(
    `SELECT quote_ident(column_name) AS name FROM information_schema.columns WHERE table_name = $1 AND is_generated = 'NEVER'`,
    [table],
  );
  await inquest.sql(
    `INSERT INTO ${table} (${columns.map(({ name }) => name)})
     SELECT ${columns.map(({ name }) => changed[name] ?? name)} FROM generate_series(1, $2::int) n, ${table} WHERE id = $1`,
    [id, count],
  );
}

/** One real diagnosis, whose strongest chart is repeated until it has `size` pieces of evidence. */
async function largeDiagnosis(inquest: TestInquest, { alert }: RecordedIncident, size: number): Promise<string> {
  const { client } = inquest;
  const { id } = await client.waitForDiagnostic((await client.startDiagnostic({ alert })).id);
  const { evidence } = await client.getEvidenceChain({ id });
  await copyRow(
    inquest,
    [
      'evidence',
      required(
        evidence.find(({ finding }) => finding?.chart),
        'evidence with a chart',
      ).id,
    ],
    size - evidence.length,
    {
      id: `'copy-' || n`,
      number: `${evidence.length} + n`,
      finding: `(finding::jsonb || jsonb_build_object('id', 'copy-' || n))::json`,
    },
  );
  await inquest.sql(
    `UPDATE diagnostics SET analysis = jsonb_set(analysis::jsonb, '{findings}',
       (SELECT jsonb_agg(finding ORDER BY number) FROM evidence WHERE diagnostic_id = $1 AND kind = 'finding')) WHERE id = $1`,
    [id],
  );
  return id;
}

async function addAlerts(inquest: TestInquest, alertmanager: MonitoringServer, scale: number): Promise<string> {
  const { client } = inquest;
  const services = USUAL.incidents * scale;
  const received = alertsOf(USUAL['received alerts'] * scale, services);
  for (let start = 0; start < received.length; start += ALERTS_PER_REQUEST) {
    const alerts = received.slice(start, start + ALERTS_PER_REQUEST).map((alert) => ({ ...alert, status: 'firing' }));
    await client.ingestAlerts({ format: 'alertmanager', body: JSON.stringify({ alerts }) });
  }
  await fetch(`${alertmanager.url}/api/v2/alerts`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(alertsOf(USUAL['active alerts'] * scale, services)),
  });
  await client.createAlertSource({ name: 'Production', kind: 'alertmanager', url: alertmanager.url, poll: false });
  await eventually(async () => (await inquest.sql('SELECT FROM incidents')).length === services);
  return itemAt((await client.listIncidents()).items, 0).id;
}

/** Fills a new Inquest with `scale` times the usual. */
export async function fillWorkspace(
  inquest: TestInquest,
  { incident, alertmanager }: { incident: RecordedIncident; alertmanager: MonitoringServer },
  scale: number,
): Promise<Ids> {
  const { client } = inquest;
  await client.createConnection({ name: 'Metrics', kind: 'prometheus', url: incident.prometheus.url });
  const diagnosis = await largeDiagnosis(inquest, incident, USUAL.evidence * scale);
  const incidentId = await addAlerts(inquest, alertmanager, scale);
  const { id: base, documentIds } = await baseWith(client, {
    'queues.md': times(USUAL['sections of a document'] * scale, sectionOf).join('\n'),
    ...Object.fromEntries(times(USUAL.documents * scale - 1, (at) => [`queue-${at}.md`, sectionOf(at)])),
  });
  const { report } = await client.getDiagnostic({ id: diagnosis });
  const vote = await client.castVote({
    id: required(report, 'a report').messageId,
    reason: 'OTHER',
    comment: 'It missed the deploy.',
  });
  const [entry] = (await client.listAuditLog()).items;
  const older = { id: `'00' || lpad(n::text, 9, '0')`, created_at: `now() - interval '1 minute' * (1e5 - n)` };
  await Promise.all([
    copyRow(inquest, ['diagnostics', diagnosis], USUAL.diagnoses * scale, { ...older, analysis: 'NULL' }),
    copyRow(inquest, ['feedback', vote.id], USUAL.feedback * scale, { ...older, voter: `'voter-' || n` }),
    copyRow(
      inquest,
      ['audit_log', required(entry, 'an entry in the audit log').id],
      USUAL['audit entries'] * scale,
      older,
    ),
  ]);
  await inquest.sql('VACUUM ANALYZE');
  return { incident: incidentId, diagnosis, base, document: itemAt(documentIds, 0) };
}
