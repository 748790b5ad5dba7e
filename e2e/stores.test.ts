import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import {
  eventually,
  freePort,
  makeCertificate,
  startPgBouncer,
  startRedisCluster,
  startRedisSentinel,
  startRedisServer,
  TestInquest,
  TestStores,
} from '@inquest/testing';

let inquest, folder, servers;
beforeEach(async () => {
  inquest = new TestInquest(await TestStores.create(), await freePort(), {});
  folder = mkdtempSync(join(tmpdir(), 'inquest-stores-'));
  servers = [];
});
afterEach(async () => {
  await inquest.kill();
  await Promise.all(servers.map((server) => server.stop()));
  await inquest.stop();
  rmSync(folder, { recursive: true });
});

async function started(starting) {
  const server = await starting;
  servers.push(server);
  return server;
}

async function push(alertname) {
  const alert = { status: 'firing', labels: { alertname, service: alertname }, startsAt: new Date().toISOString() };
  const { status } = await fetch(`${inquest.url}/v1/ingest/alertmanager`, {
    method: 'POST',
    body: JSON.stringify({ version: '4', status: 'firing', alerts: [alert] }),
    headers: { authorization: `Bearer ${inquest.adminKey}` },
  });
  return status;
}

/** With no data source it cannot succeed, but it goes through every service's jobs. */
async function diagnose() {
  const { client } = inquest;
  const alert = { labels: { alertname: 'DiskFull' }, annotations: {}, startsAt: new Date().toISOString() };
  const { report } = await client.waitForDiagnostic((await client.startDiagnostic({ alert })).id);
  expect(report.markdown).toContain('DiskFull');
}

/** A job also runs with no Redis, so only Redis can show that a worker took one from its queue and finished it. */
async function finishedThrough(nodes) {
  for (const { client } of nodes)
    for (const key of await client.keys('*:advanceRun:events'))
      if ((await client.xrange(key, '-', '+')).some(([, fields]) => fields.includes('completed'))) return true;
  return false;
}

const redisLine = async () =>
  JSON.parse((await inquest.command(['doctor', '--json'])).stdout).results.find(({ what }) => what === 'Redis');

it('works behind PgBouncer in transaction mode, and on a Redis Cluster', async () => {
  const [pooler, cluster] = await Promise.all([
    started(startPgBouncer(inquest.env.DATABASE_URL, 4)),
    started(startRedisCluster()),
  ]);
  Object.assign(inquest.env, { DATABASE_URL: pooler.url, REDIS_URL: cluster.url });
  expect(await inquest.command(['migrate'])).toMatchObject({ code: 0, stdout: expect.stringContaining('up to date') });
  await inquest.start();
  const { client } = inquest;

  const names = Array.from({ length: 12 }, (_, index) => `name-${index}`);
  const [statuses] = await Promise.all([
    Promise.all(names.map(push)),
    Promise.all(names.map((name) => client.createKnowledgeBase({ name }))),
    diagnose(),
  ]);
  expect(statuses).toEqual(names.map(() => 202));
  const { items } = await client.listAuditLog({ operation: 'createKnowledgeBase' });
  const changed = items.map(({ changes }) => changes.map(({ name }) => name).join());
  expect(changed.sort()).toEqual(names.sort());
  await eventually(() => finishedThrough(cluster.nodes));
  expect(await redisLine()).toMatchObject({ status: 'ok' });
  for (const node of cluster.nodes) expect(await node.client.info('errorstats')).not.toContain('CROSSSLOT');

  const [backup, alone] = await Promise.all([
    inquest.command(['backup', join(folder, 'backup')]),
    inquest.command(['serve', 'tools'], { REDIS_URL: cluster.nodes[0].url }),
  ]);
  expect(backup).toMatchObject({ code: 1, stderr: expect.stringContaining('a pooler in transaction mode') });
  expect(alone).toMatchObject({ code: 1, stderr: expect.stringContaining('Write it as redis+cluster://') });
  expect(inquest.output).not.toContain('"level":"error"');
});

it('follows a Sentinel to the new primary', async () => {
  const { url, nodes } = await started(startRedisSentinel());
  const [primary, replica] = nodes;
  inquest.env.REDIS_URL = url;
  await inquest.start();
  await primary.stop();
  await eventually(async () => (await replica.client.role())[0] === 'master');
  await eventually(async () => (await inquest.client.getSystemHealth()).redis);
  await diagnose();
  await eventually(() => finishedThrough([replica]));
});

it('names the server in the TLS handshake, and says why a Redis that answers cannot be used', async () => {
  const redis = await started(startRedisServer());
  const certificate = await makeCertificate('localhost');
  // Like a hosted Redis, whose one address serves many customers.
  const proxy = createServer(certificate, (socket) => {
    if (socket.servername !== 'localhost') return socket.destroy();
    const onward = connect(redis.port, '127.0.0.1').on('error', () => socket.destroy());
    socket.on('error', () => onward.destroy());
    socket.pipe(onward).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  servers.push({ stop: () => proxy.close() });
  writeFileSync(join(folder, 'ca.pem'), certificate.cert);
  inquest.env.NODE_EXTRA_CA_CERTS = join(folder, 'ca.pem');
  inquest.env.REDIS_URL = redis.url.replace(/^redis(.*@).*/, `rediss$1localhost:${proxy.address().port}`);
  await inquest.start();
  await diagnose();
  await eventually(() => finishedThrough([redis]));

  await redis.client.config('SET', 'maxmemory', 1);
  await eventually(async () => !(await inquest.client.getSystemHealth()).redis);
  expect(await redisLine()).toMatchObject({ status: 'failed', detail: expect.stringContaining('maxmemory') });
  expect(inquest.output).toContain('Redis refuses writes');
  await redis.client.config('SET', 'maxmemory', 0);
  await eventually(async () => (await inquest.client.getSystemHealth()).redis);
});
