import fc from 'fast-check';
import { Client } from 'pg';
import { startPgBouncer, TestStores, Wire } from '@inquest/testing';
import { auditing, Database, isStoreOutage, migrate, toJson, usableBy } from '.';

let stores, db;
beforeAll(async () => {
  stores = await TestStores.create();
  await Promise.all([migrate(stores.env.DATABASE_URL), migrate(stores.env.DATABASE_URL)]);
  db = new Database({ env: { ...stores.env, INQUEST_DB_CONNECTIONS: 2 } }, console);
});
afterAll(async () => {
  await db.close();
  await stores.drop();
});

it("refuses a query on a tenant's table that names no workspace", async () => {
  await expect(db.prisma.diagnostic.findMany()).rejects.toThrow('no workspaceId');
  await expect(db.prisma.diagnosticView.count({ where: { workspaceId: { not: 'a' } } })).rejects.toThrow(
    'no workspaceId',
  );
  await expect(db.transaction((tx) => tx.prisma.run.deleteMany({ where: { id: 'a' } }))).rejects.toThrow(
    'no workspaceId',
  );
  await expect(db.prisma.run.findMany({ where: { workspaceId: 'a', id: undefined } })).rejects.toThrow('undefined');
  await expect(db.prisma.run.findMany({ where: { workspaceId: 'a' } })).resolves.toEqual([]);
});

it('turns an empty list of allowed ids into no rows, not all', async () => {
  await db.prisma.knowledgeBase.create({ data: { id: 'kb', workspaceId: 'a', name: 'Runbooks' } });
  const count = (allowedIds) =>
    db.prisma.knowledgeBase.count({
      where: usableBy({ workspaceId: 'a', userId: 'u' }, { personal: true, allowedIds }),
    });
  expect([await count(null), await count(['kb']), await count([])]).toEqual([1, 1, 0]);
});

it.each(['transaction', 'sqlTransaction'])('gives pg one query of a %s at a time', async (kind) => {
  const { query } = Client.prototype;
  let [open, most] = [0, 0];
  const spy = jest.spyOn(Client.prototype, 'query').mockImplementation(function (...args) {
    most = Math.max(most, ++open);
    return query.apply(this, args).finally(() => open--);
  });
  const rows = await db[kind]((tx) => Promise.all([1, 2, 3].map((n) => tx.query(`SELECT ${n} AS n`)))).finally(() =>
    spy.mockRestore(),
  );
  expect([rows.flat(), most]).toEqual([[{ n: 1 }, { n: 2 }, { n: 3 }], 1]);
});

it.each(['transaction', 'sqlTransaction'])('acts after a %s only if it commits', async (kind) => {
  const acted = [];
  const attempt = (sql) => db[kind](async (tx) => [tx.afterCommit(() => acted.push(sql)), await tx.query(sql)]);
  await expect(attempt('SELECT 1 / 0')).rejects.toThrow('division by zero');
  await attempt('SELECT 1');
  expect(acted).toEqual(['SELECT 1']);
});

it('writes any text as JSON that Postgres takes, changing only what it cannot hold', async () => {
  const text = fc
    .array(fc.constantFrom('\0', '\ud83d', '\ude00', '\\', 'u0000', 'a', '"'))
    .map((parts) => parts.join(''));
  const texts = fc.sample(text, { seed: 4, numRuns: 300 });
  const [{ stored }] = await db.query('SELECT $1::jsonb AS stored', [toJson(texts)]);
  expect(stored).toEqual(texts.map((item) => item.toWellFormed().replaceAll('\0', '\uFFFD')));
});

it('refuses a database that a newer version has migrated', async () => {
  await stores.sql("INSERT INTO migrations (name) VALUES ('9999_later')");
  await expect(migrate(stores.env.DATABASE_URL)).rejects.toThrow(
    'A newer Inquest has migrated this database (9999_later)',
  );
});

it('renews leases while every pooled connection is busy', async () => {
  const busy = await Promise.all([db.pool.connect(), db.pool.connect()]);
  expect(await db.heartbeats.query('SELECT 1 AS one')).toEqual([{ one: 1 }]);
  for (const client of busy) client.release();
});

it('gives up a query on a connection that went silent, but waits for one that is only slow', async () => {
  const url = new URL(stores.env.DATABASE_URL);
  const wire = new Wire(Number(url.port || 5432), url.hostname);
  url.host = `127.0.0.1:${await wire.listen()}`;
  const wired = new Database({ env: { DATABASE_URL: url.href, INQUEST_DB_CONNECTIONS: 2 } }, console);
  await wired.query('SELECT 1');
  wire.silence();
  const lost = wired.prisma.run.count({ where: { workspaceId: 'a' } }).catch(isStoreOutage);
  expect(await Promise.all([lost, db.query('SELECT 1 AS one FROM pg_sleep(3)')])).toEqual([true, [{ one: 1 }]]);
  expect(await wired.query('SELECT 1 AS one')).toEqual([{ one: 1 }]);
  await wired.close();
  wire.close();
});

describe.each(['Postgres', 'PgBouncer'])('connected to %s', (server) => {
  const SETTINGS = `SELECT current_setting('statement_timeout') AS timeout, current_setting('jit') AS jit,
    coalesce(current_setting('inquest.audit', true), '') AS audit`;
  const ways = {
    query: (db) => db.query(SETTINGS),
    prepared: (db) => db.prepared.query(SETTINGS),
    prisma: (db) => db.prisma.$queryRawUnsafe(SETTINGS),
    transaction: (db) => db.transaction((tx) => tx.query(SETTINGS)),
    sqlTransaction: (db) => db.sqlTransaction((tx) => tx.prepared.query(SETTINGS)),
  };
  let own, pooler, url, pooled;
  beforeAll(async () => {
    own = await TestStores.create();
    // With one session for all, whatever one client leaves in it, the next one meets.
    pooler = server === 'PgBouncer' ? await startPgBouncer(own.env.DATABASE_URL, 1) : undefined;
    url = pooler?.url ?? own.env.DATABASE_URL;
    if (pooler) await Promise.all([migrate(url), migrate(url)]);
    pooled = new Database({ env: { DATABASE_URL: url, INQUEST_DB_CONNECTIONS: 3 } }, console);
  });
  afterAll(async () => {
    await pooled.close();
    await pooler?.stop();
    await own.drop();
  });

  it('gives each statement its limits and its own actor, however they interleave', async () => {
    const actors = ['ann', undefined, "o'neil\\", undefined, undefined];
    const calls = actors.flatMap((userId) =>
      Object.values(ways).map(async (way) => {
        const [seen] = await auditing(
          () => userId && { userId },
          () => way(pooled),
        );
        expect(seen).toEqual({
          timeout: '30s',
          jit: 'off',
          audit: userId ? JSON.stringify({ userId, sealed: {} }) : '',
        });
      }),
    );
    await Promise.all(calls);
  });

  it('leaves no setting, statement or lock to the next client, even after an error', async () => {
    const asAnn = (work) => auditing(() => ({ userId: 'ann' }), work);
    await expect(asAnn(() => pooled.prisma.$queryRawUnsafe('SELECT 1 / 0'))).rejects.toThrow('division by zero');
    for (const way of Object.values(ways)) await asAnn(() => way(pooled));
    const next = new Client(url);
    await next.connect();
    const { rows } = await next.query(`${SETTINGS},
      ARRAY(SELECT name FROM pg_settings WHERE source = 'session' AND name <> 'application_name') AS settings,
      ARRAY(SELECT name FROM pg_prepared_statements) AS statements,
      ARRAY(SELECT objid FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()) AS locks`);
    await next.end();
    expect(rows).toMatchObject([{ timeout: '0', audit: '', settings: [], statements: [], locks: [] }]);
  });
});
