import {
  addWorkspace,
  eventually,
  serveLocally,
  startAlertmanager,
  startInquest,
  startPrometheus,
} from '@inquest/testing';

let inquest, client, alertmanager, prometheus;
const stops = [];

beforeAll(async () => {
  [inquest, alertmanager] = await Promise.all([startInquest(), startAlertmanager()]);
  prometheus = await startPrometheus({
    flags: ['--rules.alert.resend-delay=1s'],
    config: {
      global: { evaluation_interval: '1s', external_labels: { cluster: 'eu', replica: 'a' } },
      alerting: { alertmanagers: [{ static_configs: [{ targets: [new URL(alertmanager.url).host] }] }] },
    },
    rules: {
      groups: [
        {
          name: 'test',
          rules: [
            { alert: 'Old', expr: 'vector(1)', for: '1s' },
            { alert: 'Pending', expr: 'vector(1)', for: '1h' },
          ],
        },
      ],
    },
  });
  await inquest.client.addAllowedRange({ cidr: '127.0.0.1/32' });
  await eventually(async () => (await api('alerts')).length > 0);
});
beforeEach(async () => void ({ client } = await addWorkspace(inquest)));
afterAll(() => Promise.all([inquest, alertmanager, prometheus, ...stops].map((each) => each?.stop())));

async function api(path, body?) {
  const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const text = await (await fetch(`${alertmanager.url}/api/v2/${path}`, body ? post : {})).text();
  return text && JSON.parse(text);
}

async function serve(listener) {
  stops.push(await serveLocally(listener));
  return stops.at(-1).url;
}

/** Saving a source polls it, which saves waiting for the next round. */
async function poll({ id }) {
  const asked = new Date().toISOString();
  await client.updateAlertSource({ id });
  await eventually(
    async () => (await client.listAlertSources()).items.find((source) => source.id === id).polledAt >= asked,
  );
}

async function add(kind, url) {
  const source = await client.createAlertSource({ name: kind, kind, url });
  await poll(source);
  return source;
}

const named = async (name) => (await client.listAlerts({ label: [`alertname=${name}`] })).items;
const pushed = ({ labels, startsAt }) =>
  client.ingestAlerts({
    format: 'alertmanager',
    body: JSON.stringify({ status: 'firing', alerts: [{ labels, startsAt }] }),
  });

it('says so when no source is configured', async () => {
  expect(await client.listActiveAlerts()).toMatchObject({ configured: false, items: [] });
});

it('shows an alert of a real Prometheus and a real Alertmanager once', async () => {
  await add('prometheus', prometheus.url);
  await add('alertmanager', alertmanager.url);
  const { items } = await client.listActiveAlerts();
  expect(items).toMatchObject([{ name: 'Old', labels: { cluster: 'eu' }, sources: ['alertmanager', 'prometheus'] }]);
  await pushed(items[0]);
  expect(await named('Old')).toMatchObject([{ fingerprint: (await api('alerts'))[0].fingerprint, status: 'firing' }]);
  expect((await client.listIncidents()).items).toMatchObject([{ alertCount: 1 }]);
});

it('diagnoses the worst few of what was already firing, and another once it is pushed', async () => {
  const old = ['critical', 'warning', 'error', 'critical'].map((severity, n) => ({
    labels: { alertname: `Old${n}`, severity },
    startsAt: new Date(Date.now() - 3_600_000).toISOString(),
  }));
  await add('alertmanager', await serve((_request, reply) => reply.end(JSON.stringify([...old, { labels: {} }]))));
  const undiagnosed = () =>
    eventually(async () => {
      const { items } = await client.listIncidents();
      return items.every(({ diagnosisDue }) => !diagnosisDue) && items.filter(({ diagnosticId }) => !diagnosticId);
    });
  expect(await undiagnosed()).toMatchObject([{ title: 'Old1', skipped: 'already_firing' }]);
  await pushed(old[1]);
  expect(await undiagnosed()).toEqual([]);
  expect(await inquest.sql(`SELECT FROM v_incidents WHERE title LIKE 'Old_' AND postable`)).toEqual([]);
  expect((await client.listIntakeNotices()).items).toMatchObject([{ reason: expect.stringContaining('no labels') }]);
});

it.each(['polled', 'pushed'])("makes one alert of Prometheus's copy and Alertmanager's, %s first", async (first) => {
  const [copy] = await api('alerts');
  if (first === 'pushed') await pushed(copy);
  const source = await add('prometheus', prometheus.url);
  await pushed(copy);
  await poll(source);
  expect(await named('Old')).toMatchObject([{ status: 'firing', stale: false, labels: copy.labels }]);
});

it('follows a polled alert as it fires, is silenced, returns and ends', async () => {
  const source = await add('alertmanager', alertmanager.url);
  const [labels, startsAt] = [{ alertname: 'New', service: 'cart' }, new Date().toISOString()];
  const reaches = (state) =>
    eventually(async () => {
      await poll(source);
      expect(await named('New')).toMatchObject([state]);
      return true;
    });
  await api('alerts', [{ labels, startsAt }]);
  await reaches({ status: 'firing' });
  await eventually(async () => (await client.listIncidents({ search: 'cart' })).items[0].diagnosticId);

  const matchers = [{ name: 'alertname', value: 'New', isRegex: false }];
  const endsAt = new Date(Date.now() + 3_600_000).toISOString();
  const { silenceID } = await api('silences', { matchers, startsAt, endsAt, createdBy: 'admin', comment: 'known' });
  await reaches({ staleReason: 'silenced' });
  expect((await client.listActiveAlerts({ search: 'cart' })).items).toEqual([]);
  expect((await client.listActiveAlerts({ search: 'cart', suppressed: true })).items).toMatchObject([
    { suppressed: true },
  ]);

  await fetch(`${alertmanager.url}/api/v2/silence/${silenceID}`, { method: 'DELETE' });
  await reaches({ stale: false, status: 'firing' });
  await api('alerts', [{ labels, startsAt, endsAt: new Date().toISOString() }]);
  await reaches({ status: 'resolved' });
  expect((await client.listIncidents({ search: 'cart' })).items).toMatchObject([{ status: 'resolved', alertCount: 1 }]);
});

it('names a source that fails, resolves nothing for it, and gives 503 when all fail', async () => {
  let up = true;
  const url = await serve((_request, reply) =>
    reply.writeHead(up ? 200 : 500).end('[{"labels":{"alertname":"Kept"}}]'),
  );
  await add('alertmanager', url);
  up = false;
  await expect(client.listActiveAlerts()).rejects.toMatchObject({ status: 503, code: 'ALERT_SOURCES_UNAVAILABLE' });
  await add('prometheus', prometheus.url);
  expect(await client.listActiveAlerts()).toMatchObject({
    items: [{ name: 'Old' }],
    sources: [{ ok: false, error: expect.stringContaining('500') }, { ok: true }],
  });
  expect(await named('Kept')).toMatchObject([{ status: 'firing' }]);
});

it('resolves nothing for a reply that Thanos says is partial', async () => {
  let reply = { data: { alerts: [{ labels: { alertname: 'Ruled' }, state: 'firing' }] } };
  const source = await add('prometheus', await serve((_request, response) => response.end(JSON.stringify(reply))));
  reply = { data: { alerts: null }, warnings: ['ruler-0 is down'] };
  await poll(source);
  expect(await named('Ruled')).toMatchObject([{ status: 'firing' }]);
  expect((await client.listAlertSources()).items[0].error).toContain('ruler-0 is down');
  reply = { data: { alerts: null } };
  await poll(source);
  expect(await named('Ruled')).toMatchObject([{ status: 'resolved' }]);
});

it('does not take a VictoriaMetrics with no vmalert for a source with no alerts', async () => {
  const url = await serve((request, response) => {
    const data = request.url.endsWith('/rules') ? { groups: [] } : { alerts: [] };
    response.setHeader('x-server-hostname', 'victoria-0').end(JSON.stringify({ status: 'success', data }));
  });
  await client.createAlertSource({ name: 'Victoria', kind: 'prometheus', url });
  expect((await client.listAlertSources()).items[0].error).toContain('-vmalert.proxyURL');
});

it("keeps a source's status when an older poll ends after a newer one", async () => {
  let older;
  const partial = JSON.stringify({ data: { alerts: null }, warnings: ['ruler-0 is down'] });
  const url = await serve((_request, response) => (older ? response.end(partial) : (older = response)));
  const firstPoll = client.createAlertSource({ name: 'Ruler', kind: 'prometheus', url });
  await eventually(() => older);
  await poll((await client.listAlertSources()).items[0]);
  older.end(JSON.stringify({ data: { alerts: [] } }));
  await firstPoll;
  expect((await client.listAlertSources()).items[0].error).toContain('ruler-0 is down');
});

it.each([
  ['alertmanager', () => alertmanager.url],
  ['prometheus', () => prometheus.url],
])('waits for a restarted %s to recall its alerts', async (kind, real) => {
  let statusOf = async () => '{}';
  let alerts = [{ labels: { alertname: 'Recalled' }, state: 'firing' }];
  const url = await serve(async ({ url: path }, response) => {
    const list = JSON.stringify(kind === 'prometheus' ? { data: { alerts } } : alerts);
    response.end(path.endsWith('/alerts') ? list : await statusOf(path));
  });
  const source = await add(kind, url);
  // Stored before the real server started, whose status this one now gives as its own.
  await inquest.sql(`UPDATE alerts SET id = '00' || substr(id, 3) WHERE name = 'Recalled'`);
  [alerts, statusOf] = [[], async (path) => (await fetch(real() + path)).text()];
  await poll(source);
  expect(await named('Recalled')).toMatchObject([{ status: 'firing' }]);
  const hourAgo = new Date(Date.now() - 3_600_000);
  statusOf = async () => JSON.stringify({ uptime: hourAgo, data: { startTime: hourAgo } });
  await poll(source);
  expect(await named('Recalled')).toMatchObject([{ status: 'resolved' }]);
});

it('tests a source without saving it, and never sends stored credentials to another server', async () => {
  expect(await client.testAlertSource({ kind: 'alertmanager', url: prometheus.url })).toMatchObject({ ok: false });
  expect((await client.listAlertSources()).items).toEqual([]);
  const heard = [];
  const listen = ({ headers }, reply) => reply.end(heard.push(headers.authorization) && '[]');
  const [home, other] = [await serve(listen), await serve(listen)];
  const source = await client.createAlertSource({
    name: 'a',
    kind: 'alertmanager',
    url: home.replace('//', '//me:pw@'),
    poll: false,
  });
  expect(source).toMatchObject({ url: `${home}/`, credentialKinds: ['basic'] });
  for (const url of [home, other]) await client.testAlertSource({ id: source.id, kind: 'alertmanager', url });
  expect(heard).toEqual([`Basic ${btoa('me:pw')}`, undefined]);
});
