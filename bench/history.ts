// Lists, evidence chains and a new diagnosis, with many diagnoses stored: `npm run bench -- history [COUNT...]`.
import { required, startInquest, startSlowBilling, type TestInquest } from '@inquest/testing';
import { printLatencies } from './measure/timing';

const TITLE = "'Alert' || n % 200 || ' · service-' || n % 500";
/** One a minute, going back. */
const AGE = `'${new Date().toISOString()}'::timestamptz - n * interval '1 minute'`;
/** The id begins as a UUIDv7 of that time would. */
const DIAGNOSTIC = `overlay(lpad(to_hex((extract(epoch FROM ${AGE}) * 1000)::bigint), 12, '0') PLACING '-' FROM 9 FOR 0)`;

/** The copies lack the long texts and charts that only a read of that very diagnosis would touch. */
const OF_A_PART = {
  id: 'n || id',
  step_id: 'n || step_id',
  diagnostic_id: DIAGNOSTIC,
  finding: 'NULL',
  result: 'NULL',
  content: "''",
  excerpt: "''",
};

/** What each table's copies have in place of the original's values. They make 1,000 cases, each of which recurs. */
const COPIES: Record<string, Record<string, string>> = {
  diagnostics: {
    id: DIAGNOSTIC,
    shared: 'true',
    title: TITLE,
    labels: "labels || jsonb_build_object('alertname', 'Alert' || n % 200, 'pod', 'pod-' || n)",
    analysis: 'NULL',
    created_at: AGE,
    verdict_at: `${AGE} + interval '1 second'`,
  },
  cases: { id: 'n || id', diagnostic_id: DIAGNOSTIC, signature: `md5(${TITLE})`, audience: "''", title: TITLE },
  ...Object.fromEntries(
    ['steps', 'evidence', 'checkpoints', 'messages', 'runs', 'tool_audits'].map((table) => [table, OF_A_PART]),
  ),
};

/** Copies one real diagnosis, once for each number of the range. */
async function multiply(inquest: TestInquest, id: string, from: number, to: number): Promise<void> {
  for (const [table, changed] of Object.entries(COPIES)) {
    const columns = await inquest.sql<{ name: string }>(
      "SELECT column_name AS name FROM information_schema.columns WHERE table_name = $1 AND is_generated = 'NEVER'",
      [table],
    );
    await inquest.sql(
      `INSERT INTO ${table} (${columns.map(({ name }) => `"${name}"`).join(', ')})
       SELECT ${columns.map(({ name }) => changed[name] ?? `"${name}"`).join(', ')}
       FROM generate_series($2::int, $3::int) n, ${table} WHERE ${table === 'diagnostics' ? 'id' : 'diagnostic_id'} = $1`,
      [id, from, to],
    );
  }
  await inquest.sql(
    `DELETE FROM case_groups; INSERT INTO case_groups SELECT counted.*, features || terms
     FROM (SELECT workspace_id, signature, audience, max(diagnostic_id) AS latest, count(*) FROM cases GROUP BY 1, 2, 3) counted
     JOIN cases ON diagnostic_id = latest`,
  );
  // Autovacuum would have done this long before a history grew so far.
  await inquest.sql('VACUUM ANALYZE');
}

/** With its indexes, as Postgres stores it. */
async function bytesStored(inquest: TestInquest): Promise<number> {
  const [row] = await inquest.sql<{ bytes: number }>(
    `SELECT sum(pg_total_relation_size(relid))::float8 AS bytes FROM pg_stat_user_tables WHERE relname <> 'outbox'`,
  );
  return required(row, 'a row of sizes').bytes;
}

async function main(counts: number[]): Promise<void> {
  const [inquest, { prometheus, alert }] = await Promise.all([
    startInquest({ env: { INQUEST_CHECK_REPLIES: 'false' } }),
    startSlowBilling(),
  ]);
  try {
    const { client } = inquest;
    await client.createConnection({ name: 'Metrics', kind: 'prometheus', url: prometheus.url });
    const diagnose = async (): Promise<string> =>
      (await client.waitForDiagnostic((await client.startDiagnostic({ alert })).id)).id;
    const id = await diagnose();
    await client.getCase({ id });
    const empty = await bytesStored(inquest);
    await printLatencies({ 'a new diagnosis, with no history': diagnose }, 40);
    console.log(`Each takes ${Math.round(((await bytesStored(inquest)) - empty) / 40 / 1024)} kB on disk.`);
    for (const [index, count] of counts.entries()) {
      await multiply(inquest, id, (counts[index - 1] ?? 0) + 1, count);
      console.log(`\n${count} diagnoses stored:`);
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
          cases: () => client.listCases(),
          'a search of cases': () => client.searchKnowledge({ query: 'billing is slow' }),
          'a search of cases, with no hit': () => client.searchKnowledge({ query: 'nowhere' }),
          'the overview of a week': () => client.getOverview(),
          'a new diagnosis': diagnose,
        },
        40,
      );
    }
  } finally {
    await Promise.all([inquest.stop(), prometheus.stop()]);
  }
}

void main(process.argv[2] ? process.argv.slice(2).map(Number) : [10_000, 100_000]);
