// Lists and evidence chains with many diagnoses stored: `npm run bench -- history [COUNT]`.
import { startInquest, startSlowBilling, type TestInquest } from '@inquest/testing';
import { printLatencies } from './measure/timing';

/** Copies one real diagnosis. The copies lack their long texts and charts, which only a read of that very diagnosis would touch. */
async function multiply(inquest: TestInquest, id: string, count: number): Promise<void> {
  const diagnostic = "'00' || lpad(n::text, 9, '0')";
  await inquest.sql(
    `INSERT INTO diagnostics (id, workspace_id, shared, title, related_alerts, labels, noticed_at, status, plan_origin, verdict, headline, current_run_id, settled, created_at, verdict_at)
     SELECT ${diagnostic}, workspace_id, true, 'Alert' || n % 200 || ' · service-' || n % 500, '[]', labels || jsonb_build_object('alertname', 'Alert' || n % 200, 'pod', 'pod-' || n),
            noticed_at, status, plan_origin, verdict, headline, current_run_id, true, at, at + interval '1 second'
     FROM diagnostics, generate_series(1, $2::int) n, LATERAL (SELECT now() - ($2::int - n) * interval '1 minute' AS at) t WHERE id = $1`,
    [id, count],
  );
  for (const table of ['steps', 'evidence', 'checkpoints', 'messages', 'runs', 'tool_audits']) {
    const columns = await inquest.sql<{ name: string }>(
      'SELECT column_name AS name FROM information_schema.columns WHERE table_name = $1 ORDER BY ordinal_position',
      [table],
    );
    const changed: Record<string, string> = {
      id: 'n || id',
      step_id: 'n || step_id',
      diagnostic_id: diagnostic,
      finding: 'NULL',
      result: 'NULL',
      content: "''",
      excerpt: "''",
    };
    const values = columns.map(({ name }) => changed[name] ?? `"${name}"`).join(', ');
    await inquest.sql(
      `INSERT INTO ${table} SELECT ${values} FROM generate_series(1, $2::int) n, ${table} WHERE diagnostic_id = $1`,
      [id, count],
    );
  }
  await inquest.sql('ANALYZE');
}

async function main(count: number): Promise<void> {
  const [inquest, { prometheus, alert }] = await Promise.all([
    startInquest({ env: { INQUEST_CHECK_REPLIES: 'false' } }),
    startSlowBilling(),
  ]);
  try {
    const { client } = inquest;
    await client.createConnection({ name: 'Metrics', kind: 'prometheus', url: prometheus.url });
    const { id } = await client.waitForDiagnostic((await client.startDiagnostic({ alert })).id);
    await multiply(inquest, id, count);
    await printLatencies(
      {
        'an empty list (the floor)': () => client.listModels(),
        diagnoses: () => client.listDiagnostics(),
        'diagnoses, a status that none has': () => client.listDiagnostics({ status: 'failed' }),
        'diagnoses, a label that one has': (round) => client.listDiagnostics({ label: [`pod=pod-${round + 1}`] }),
        'diagnoses, a label that all have': () => client.listDiagnostics({ label: ['severity=critical'] }),
        'diagnoses, a search with hits': (round) => client.listDiagnostics({ search: `service-${round}` }),
        'diagnoses, a search with none': () => client.listDiagnostics({ search: 'nowhere' }),
        'one diagnosis': () => client.getDiagnostic({ id }),
        'its evidence chain': () => client.getEvidenceChain({ id }),
        'the overview of a week': () => client.getOverview(),
      },
      40,
    );
    console.log(`${count} diagnoses.`);
  } finally {
    await Promise.all([inquest.stop(), prometheus.stop()]);
  }
}

void main(Number(process.argv[2] ?? 100_000));
