import { exec } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { analyze } from '@inquest/analysis';
import { readSnapshot } from '@inquest/snapshot';
import {
  eventually,
  openBrowser,
  requirePrograms,
  startInquest,
  startTestMariaDb,
  startTestPostgres,
  startTestRedis,
  subjectAt,
  toolStep,
} from '@inquest/testing';

const PASSWORD = 'pa/ss-4f9c2e71';
const SECRET = 'ann-the-customer';
/** Each of these would change or break a connection that obeyed it. */
const PG_VARIABLES = { PGOPTIONS: '-c role=nobody', PGPASSWORD: PASSWORD, PGAPPNAME: 'from-the-environment' };
let inquest, postgres, mariadb, redis;
let closers = [];

const urlOf = (kind, { port }, path = '') =>
  `${kind}://inquest:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}${path}`;
const test = (kind, url, rest = {}) => inquest.client.testConnectionDraft({ kind, url, ...rest });
const call = (id, tool = 'database_state', args = {}, subject = subjectAt()) =>
  inquest.call('callTool', toolStep(id, tool, args, subject));

async function connect(name, kind, url) {
  const connection = await inquest.client.createConnection({ name, kind, url });
  closers.push(() => inquest.client.deleteConnection({ id: connection.id }));
  return connection.id;
}

/** A session that ends with the test. */
async function kept(opening) {
  const session = await opening;
  closers.push(() => (session.disconnect ?? session.destroy ?? session.end).call(session));
  return session;
}

async function fill(open) {
  for (let session = true; session;) session = await kept(open()).catch(() => null);
}

async function diagnose(question) {
  const { id } = await inquest.client.startDiagnostic(question);
  return eventually(async () => {
    const diagnostic = await inquest.client.getDiagnostic({ id });
    return diagnostic.report && diagnostic.status === 'succeeded' && diagnostic;
  });
}

const alertOn = (service) => ({
  alert: { labels: { alertname: 'HighLatency', service }, annotations: {}, startsAt: new Date().toISOString() },
});

async function exported(id) {
  const headers = { authorization: `Bearer ${inquest.adminKey}` };
  const response = await fetch(`${inquest.url}/v1/diagnostics/${id}/snapshot`, { headers });
  return readSnapshot([{ name: 'snapshot.zip', bytes: new Uint8Array(await response.arrayBuffer()) }]);
}

async function expectNoSecretIn(id) {
  const stored = JSON.stringify([await exported(id), await inquest.client.getEvidenceChain({ id })]);
  expect(stored).not.toContain(SECRET);
  expect(stored).not.toContain(PASSWORD);
}

beforeAll(async () => {
  [inquest, postgres, mariadb, redis] = await Promise.all([
    startInquest(),
    startTestPostgres(),
    startTestMariaDb(),
    startTestRedis(),
  ]);
}, 180_000);
afterEach(async () => {
  await Promise.all(closers.map((close) => close()));
  closers = [];
});
afterAll(() => Promise.all([inquest, postgres, mariadb, redis].map((server) => server?.stop())));

it('says so, and survives, if what answers is broken or no database', async () => {
  const ways = [
    (socket) => socket.resetAndDestroy(),
    (socket) => socket.end(),
    (socket) => socket.end('HTTP/1.1 400 Bad Request\r\n\r\n<html>Sign in</html>'),
    (socket) => socket.write(Buffer.alloc(64, 0xff)),
    (socket) => socket.resume(),
  ];
  const attempts = ['postgres', 'mysql', 'redis'].flatMap((kind) =>
    ways.map(async (answer) => {
      const server = createServer((socket) => answer(socket.on('error', () => undefined))).listen(0, '127.0.0.1');
      await once(server, 'listening');
      return test(kind, urlOf(kind, server.address())).finally(() => server.close());
    }),
  );
  for (const { ok, message } of await Promise.all(attempts)) {
    expect(ok).toBe(false);
    expect(message).not.toMatch(/TypeError|Cannot read|is not a function/);
  }
  expect(await test('redis', `redis://127.0.0.1:${redis.port}`)).toMatchObject({ ok: true });
}, 60_000);

describe('the address of a database', () => {
  it.each([
    ['postgres', 'postgres:///orders', /socket path/],
    ['postgres', 'postgres://%2Ftmp/orders', /socket path/],
    ['postgres', 'postgres://127.0.0.1,127.0.0.2/orders', /one host/],
    ['postgres', 'postgres://127.0.0.1/orders?host=127.0.0.2', /option host/],
    ['postgres', 'postgres://127.0.0.1/orders?sslrootcert=/tmp/ca', /option sslrootcert/],
    ['postgres', 'postgres://u@127.0.0.1/orders%00options%00x', /null character/],
    ['postgres', 'postgres://user:12/34@127.0.0.1/orders', /%2F/],
    ['postgres', 'http://127.0.0.1', /postgres:\/\//],
    ['mysql', 'mysql://127.0.0.1?socketPath=/tmp/socket', /option socketPath/],
    ['mysql', 'mysql://127.0.0.1?flags=LOCAL_FILES', /option flags/],
    ['redis', 'redis://127.0.0.1?path=/tmp/socket', /option path/],
    ['loki', 'postgres://127.0.0.1', /http:\/\//],
  ])('is refused for %s: %s', async (kind, url, message) => {
    await expect(inquest.client.createConnection({ name: 'Bad', kind, url })).rejects.toMatchObject({
      code: 'INVALID_INPUT',
      message: expect.stringMatching(message),
    });
  });

  it('is stored and shown without its credentials', async () => {
    const id = await connect('orders-db', 'postgres', urlOf('postgres', postgres, '/postgres'));
    expect(await inquest.client.getConnection({ id })).toMatchObject({
      url: `postgres://127.0.0.1:${postgres.port}/postgres`,
      credentialKinds: ['basic'],
    });
    expect(JSON.stringify(await inquest.sql('SELECT * FROM connections'))).not.toContain('4f9c2e71');
  });
});

describe('Postgres', () => {
  let admin, url;
  const count = async (where) =>
    Number((await admin.query(`SELECT count(*) FROM pg_stat_activity WHERE ${where}`)).rows[0].count);

  beforeAll(async () => {
    url = urlOf('postgres', postgres, '/postgres');
    admin = await postgres.open();
    await admin.query(`
      CREATE USER inquest PASSWORD '${PASSWORD}' CONNECTION LIMIT 2; CREATE EXTENSION pg_stat_statements;
      CREATE TABLE orders AS SELECT id, '' AS note FROM generate_series(1, 50000) id`);
  });
  afterAll(() => admin.end());

  it('says which grant is missing, and then that all can be read', async () => {
    const { ok, message } = await test('postgres', url);
    expect(ok).toBe(false);
    await admin.query(/GRANT .*;/.exec(message)[0]);
    expect(await test('postgres', url)).toEqual({
      ok: true,
      message: expect.stringMatching(/^Postgres \d+.* answered/),
    });
  });

  it("checks the server's certificate when it is told to", async () => {
    expect((await test('postgres', `${url}?sslmode=verify-full`)).message).toMatch(/unknown CA/);
    expect((await test('postgres', url, { ca: postgres.ca })).ok).toBe(true);
  });

  it("takes nothing from the process's own PG variables", async () => {
    const { postgres: connector } = await import('../connectors/postgres');
    const { Egress } = await import('@inquest/egress');
    const egress = new Egress({ allowedRanges: async () => [] });
    const testWith = (password, privileged = true) => {
      const credentials = { basic: { username: 'inquest', password } };
      const endpoint = { url: `postgres://127.0.0.1:${postgres.port}/postgres`, credentials };
      const socket = (target) => egress.tcpSocket({ ...target, privileged });
      return connector.test({ server: { name: 'db', key: 'db', endpoint, socket, alone: (_address, work) => work() } });
    };
    jest.replaceProperty(process, 'env', { ...process.env, ...PG_VARIABLES });
    closers.push(() => jest.restoreAllMocks());
    await expect(testWith(PASSWORD)).resolves.toMatch(/answered/);
    await expect(testWith('')).rejects.toThrow(/password/);
    await expect(testWith(PASSWORD, false)).rejects.toThrow(/not a public address/);
  });

  it('names who blocks whom, with no Prometheus, and gives the command that ends it', async () => {
    await connect('orders-db', 'postgres', url);
    const holder = await kept(postgres.openAs('nightly-import'));
    await holder.query(`BEGIN; UPDATE orders SET note = '${SECRET}' WHERE id = 1`);
    const waiters = await Promise.all(Array.from({ length: 14 }, () => kept(postgres.openAs('checkout'))));
    const updates = Promise.all(waiters.map((one) => one.query(`UPDATE orders SET note = '${SECRET}' WHERE id = 1`)));
    await eventually(async () => (await count(`wait_event_type = 'Lock' AND now() - query_start > '1s'`)) === 14);

    const [diagnostic, bystanding] = await Promise.all([diagnose(alertOn('checkout')), diagnose(alertOn('search'))]);
    const sentence = `Process ${holder.processID} of nightly-import has held a lock on orders for \\d+ s, and 14 wait behind it.`;
    expect(diagnostic.verdict).toBe('root_cause');
    expect(diagnostic.suspects[0]).toMatchObject({ kind: 'database', name: 'orders-db', cause: 'postgres.blocked' });
    expect(diagnostic.report.markdown).toMatch(new RegExp(sentence));
    expect(analyze(await exported(diagnostic.id)).suspects[0].reason).toEqual(diagnostic.suspects[0].reason);
    await expectNoSecretIn(diagnostic.id);
    expect(bystanding.verdict).toBe('inconclusive');

    const browser = await openBrowser(inquest);
    closers.push(() => browser.close());
    await browser.goto(`/diagnostics/${diagnostic.id}`);
    await browser.page.getByText(new RegExp(sentence)).first().waitFor();
    await browser.check('database-lock');

    const { command } = diagnostic.suspects[0].advice[0];
    expect(diagnostic.report.markdown).toContain(command);
    const PATH = `${dirname((await requirePrograms('postgres')).postgres)}:${process.env.PATH}`;
    const runAsAdmin = (line) => promisify(exec)(line, { env: { PATH, PGUSER: 'postgres' } });
    expect((await runAsAdmin(command.replace(/'\d{4}-/, "'1999-"))).stdout).toContain('(0 rows)');
    await runAsAdmin(command);
    await updates;
  });

  it('gives the table that is being scanned, the statement that does it, and the slots', async () => {
    const id = await connect('orders-db', 'postgres', url);
    await admin.query(`SELECT pg_create_physical_replication_slot('forgotten', true)`);
    const reader = await kept(postgres.openAs('reports'));
    let isReading = true;
    const reading = (async () => {
      while (isReading) await reader.query(`SELECT count(*) FROM orders WHERE note = '${SECRET}'`);
    })();
    const { excerpt } = await eventually(async () => {
      const outcome = await call(id);
      return /orders: [\d,]+ rows\/s/.test(outcome.excerpt) && outcome;
    }).finally(() => (isReading = false));
    await reading;
    expect(excerpt).toMatch(/at once: SELECT count\(\*\) FROM orders WHERE note = (\$1|\?)/);
    expect(excerpt).toContain('forgotten: unused');
  });

  it('keeps to one connection, however many ask and by whichever connection', async () => {
    const ids = [await connect('one', 'postgres', url), await connect('two', 'postgres', url)];
    const seen = new Set();
    let isAsking = true;
    const asking = Promise.all(Array.from({ length: 20 }, (_, index) => call(ids[index % 2]))).finally(
      () => (isAsking = false),
    );
    while (isAsking) seen.add(await count(`usename = 'inquest'`));
    expect((await asking).map(({ status }) => status)).toEqual(Array(20).fill('ok'));
    expect(Math.max(...seen)).toBe(1);
  });

  it('is not read for the past, nor once metrics have cleared it, and takes no statement', async () => {
    const id = await connect('orders-db', 'postgres', url);
    const [from, to] = [20, 2].map((minutes) => new Date(Date.now() - minutes * 60_000).toISOString());
    const past = await diagnose({ service: 'orders', from, to });
    expect(JSON.stringify(await inquest.client.getEvidenceChain({ id: past.id }))).toContain('only the present');
    const unsuspected = [{ kind: 'database', name: 'orders-db', labels: {} }];
    expect((await call(id, 'survey_database', {}, subjectAt(Date.now(), { unsuspected }))).note).toMatch(/^Not read/);
    expect((await call(id, 'database_state', { sql: 'SELECT 1' })).error).toMatch(/Wrong arguments/);
  });

  it("reports a full server as a finding, and its own role's limit as a failure", async () => {
    const id = await connect('orders-db', 'postgres', url);
    await admin.query('ALTER USER inquest CONNECTION LIMIT 0');
    expect(await call(id)).toMatchObject({ status: 'failed', error: expect.stringContaining('for role') });
    await admin.query('ALTER USER inquest CONNECTION LIMIT 2');
    await fill(() => postgres.openAs('leaky'));
    const { verdict, partial, suspects } = await diagnose(alertOn('orders'));
    expect([verdict, partial, suspects[0].cause]).toEqual(['root_cause', false, 'postgres.connections']);
  });
});

describe('MariaDB', () => {
  let admin, url;

  async function blockWith(statement, state) {
    const holder = await kept(mariadb.open());
    await holder.query(statement);
    for (let waiter = 0; waiter < 4; waiter++)
      (await kept(mariadb.open()))
        .query(`UPDATE shop.orders SET note = "${SECRET}" WHERE id = 1`)
        .catch(() => undefined);
    const waiting = `SELECT id FROM information_schema.processlist WHERE state = '${state}' AND time >= 2`;
    await eventually(async () => (await admin.query(waiting))[0].length === 4);
    return holder.threadId;
  }

  beforeAll(async () => {
    url = urlOf('mysql', mariadb);
    admin = await mariadb.open();
    await admin.query(`
      CREATE USER inquest IDENTIFIED BY '${PASSWORD}'; CREATE DATABASE shop;
      CREATE TABLE shop.orders (id int PRIMARY KEY, note text); INSERT INTO shop.orders VALUES (1, '')`);
  });
  afterAll(() => admin.end());

  it('says which grants are missing, and then that all can be read', async () => {
    const { ok, message } = await test('mysql', url);
    expect(ok).toBe(false);
    await admin.query(message.match(/GRANT .*?;/g).join(' '));
    expect(await test('mysql', url)).toEqual({ ok: true, message: expect.stringMatching(/^MariaDB \d+.* answered/) });
  });

  it.each([
    ['a row', `BEGIN; UPDATE shop.orders SET note = '${SECRET}' WHERE id = 1`, 'Updating'],
    ['a table', 'LOCK TABLES shop.orders WRITE', 'Waiting for table metadata lock'],
  ])('names the session that has locked %s', async (_what, statement, state) => {
    await connect('orders-db', 'mysql', url);
    const holder = await blockWith(statement, state);
    const { id, verdict, suspects } = await diagnose(alertOn('orders'));
    expect([verdict, suspects[0].cause]).toEqual(['root_cause', 'mysql.blocked']);
    expect(suspects[0].reason.en).toMatch(new RegExp(`Process ${holder} of root has held a lock on orders .* 4 wait`));
    expect(suspects[0].advice[0].command).toContain(`"KILL ${holder}"`);
    await expectNoSecretIn(id);
  });

  it('shows a replica that has stopped, and a full server', async () => {
    const id = await connect('orders-db', 'mysql', url);
    await admin.query(`CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = ${mariadb.port}`);
    const { suspects } = await diagnose({ query: 'Why is the replica orders-db lagging?' });
    expect(suspects[0].cause).toBe('mysql.replication_stopped');
    await fill(mariadb.open);
    expect(await call(id)).toMatchObject({ status: 'ok', excerpt: expect.stringContaining('no connection left') });
  });
});

describe('Redis', () => {
  let admin, url;

  beforeAll(async () => {
    url = urlOf('redis', redis);
    admin = await redis.open();
    await admin.call('ACL', 'SETUSER', 'inquest', 'on', `>${PASSWORD}`);
  });
  afterAll(() => admin.disconnect());

  it('says which commands are not allowed, and then that all can be read', async () => {
    const { ok, message } = await test('redis', url);
    expect(ok).toBe(false);
    await admin.call('ACL', 'SETUSER', 'inquest', ...message.match(/\+[\w|]+/g));
    expect(await test('redis', url)).toEqual({
      ok: true,
      message: expect.stringMatching(/^(Redis|Valkey) \d+.* answered/),
    });
  });

  it('names the slow command and its client, and keeps no key or value', async () => {
    await connect('sessions-cache', 'redis', url);
    const client = await kept(redis.open());
    await client.client('SETNAME', 'exporter-job');
    const loggedSeconds = async () => (await admin.slowlog('GET', 128)).reduce((sum, entry) => sum + entry[2], 0) / 1e6;
    while ((await loggedSeconds()) < 1.2) await client.eval('for _ = 1, 3e7 do end', 1, `key:${SECRET}`, SECRET);
    const { id, suspects } = await diagnose(alertOn('sessions'));
    expect(suspects[0]).toMatchObject({ name: 'sessions-cache', cause: 'redis.slow_command' });
    expect(suspects[0].reason.en).toContain('EVAL, mostly from exporter-job at 127.0.0.1');
    await expectNoSecretIn(id);
  });

  it('reports a full server as a finding', async () => {
    const id = await connect('sessions-cache', 'redis', url);
    await fill(redis.open);
    expect(await call(id)).toMatchObject({ status: 'ok', excerpt: expect.stringContaining('no connection left') });
  });
});
