import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from 'pg';
import { migrate } from '@inquest/db';
import { ROOT, TestStores } from '@inquest/testing';
import { faultsOf } from './faults';
import { readStatements } from './statements';

const SKIPPED = [
  /\.test\.ts$|^libs\/testing\//,
  // These talk to other people's databases.
  /^services\/tools\/src\/connectors\/|^infra\/src\/demo\//,
  // These set up connections and the schema, and pass on the statements of others.
  /^libs\/db\/src\/(database|pooled-client|migrate)\.ts|^gateway\/src\/provisioning\/lock\.ts/,
];

const EXAMPLES = join(__dirname, 'examples.ts');
const PREAMBLE = `import type { Sql } from '@inquest/db'; declare const sql: Sql, table: 'runs' | 'steps', text: string, flag: boolean; const from = (name: string) => \`FROM \${name} WHERE workspace_id = $1\`;`;
const FAULTY = [
  ['a misspelt column', "sql.query(`SELECT titel ${from('diagnostics')}`, [1])", 'column "titel" does not exist'],
  ['a column that only one table has', 'sql.query(`SELECT priority ${from(table)}`, [1])', '"priority" does not exist'],
  ['a fault in one branch', "sql.query(`SELECT ${flag ? 'id' : 'di'} ${from('runs')}`, [1])", '"di" does not exist'],
  ['a field with no column', "sql.query<{ agentId: string }>(`SELECT agent_id ${from('runs')}`, [1])", 'has "agentId"'],
  ['a count that is not cast', "sql.query<{ count: number }>(`SELECT count(*) ${from('runs')}`, [1])", 'returns int8'],
  ['a time as text', '(): Promise<{ now: string }[]> => sql.query(`SELECT now()`)', 'returns timestamptz'],
  ['a list of the wrong kind', 'sql.query<{ ids: string[] }>(`SELECT ARRAY[1] AS ids`)', 'returns _int4'],
  ['a forgotten null', "sql.query<{ error: string }>(`SELECT error ${from('steps')}`, [1])", 'can be null'],
  ['a missing value', "sql.query(`SELECT ${from('runs')} AND id = $2`, [1])", 'needs 2 values, and is given 1'],
  ['a missing workspace', 'sql.query(`DELETE FROM runs WHERE id = $1`, [1])', 'uses runs without'],
  ['a text that it cannot work out', 'sql.query(`SELECT ${text}`)', 'known only at run time'],
];

let stores, client, source;
beforeAll(async () => {
  stores = await TestStores.create();
  await migrate(stores.env.DATABASE_URL);
  client = new Client(stores.env.DATABASE_URL);
  await client.connect();
  const files = ['gateway', 'infra', 'libs', 'services']
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((file) => `${folder}/${file}`))
    .filter((file) => file.endsWith('.ts') && !SKIPPED.some((pattern) => pattern.test(file)))
    .map((file) => [join(ROOT, file), readFileSync(join(ROOT, file), 'utf8')])
    .filter(([, text]) => /\.query[<(]/.test(text));
  const examples = [PREAMBLE, ...FAULTY.map(([, code]) => `${code};`)].join('\n');
  source = readStatements(new Map([...files, [EXAMPLES, examples]]));
});
afterAll(async () => {
  await client.end();
  await stores.drop();
});

const isExample = ({ place }) => place.startsWith('prisma/');

it('has only SQL that fits the schema and its row type, and names its workspace', async () => {
  const statements = source.statements.filter((statement) => !isExample(statement));
  const faults = [];
  for (const statement of statements) {
    for (const fault of await faultsOf(client, source.checker, statement)) faults.push(`${statement.place} ${fault}`);
  }
  expect(faults).toEqual([]);
  expect(statements.length).toBeGreaterThan(50);
});

it.each(FAULTY.map(([name, , fault], index) => [name, index, fault]))('notices %s', async (_name, index, fault) => {
  const statement = source.statements.filter(isExample)[index];
  expect(await faultsOf(client, source.checker, statement)).toEqual([expect.stringContaining(fault)]);
});
