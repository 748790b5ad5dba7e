import {
  addMember,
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
  const labels = { alertname: 'New', service: 'cart' };
  const startsAt = new Date().toISOString();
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
  await reaches({ silenced: true, stale: false, status: 'firing' });
  expect((await client.listIncidents({ search: 'cart' })).items).toMatchObject([{ status: 'open', silencedCount: 1 }]);
  expect((await client.listActiveAlerts({ search: 'cart' })).items).toEqual([]);
  expect((await client.listActiveAlerts({ search: 'cart', suppressed: true })).items).toMatchObject([
    { suppressed: true },
  ]);

  await fetch(`${alertmanager.url}/api/v2/silence/${silenceID}`, { method: 'DELETE' });
  await reaches({ silenced: false, status: 'firing' });
  await api('alerts', [{ labels, startsAt, endsAt: new Date().toISOString() }]);
  await reaches({ status: 'resolved' });
  expect((await client.listIncidents({ search: 'cart' })).items).toMatchObject([{ status: 'resolved', alertCount: 1 }]);
});

describe('silences', () => {
  const inAlertmanager = async (service) =>
    (await api('alerts')).filter(({ labels }) => labels.service === service).map(({ status }) => status.state);

  /** An incident of these alerts, with a source that allows silences. */
  async function incidentOf(service, ...labelSets) {
    const source = await add('alertmanager', alertmanager.url);
    await client.updateAlertSource({ id: source.id, allowSilences: true });
    const startsAt = new Date().toISOString();
    const alerts = labelSets.map((labels) => ({ labels: { alertname: service, service, ...labels }, startsAt }));
    await api('alerts', alerts);
    await poll(source);
    const [{ id }] = (await client.listIncidents({ search: service })).items;
    const end = () =>
      api(
        'alerts',
        alerts.map((alert) => ({ ...alert, endsAt: new Date() })),
      );
    ends.push(end);
    return { id, source, alerts, end };
  }
  const ends = [];
  afterEach(() => Promise.all(ends.splice(0).map((end) => end())));

  async function silenceAll(id, as = client) {
    const alertIds = (await client.previewSilences({ id })).items.map(({ alertId }) => alertId);
    return as.silenceIncident({ id, alertIds, minutes: 60, comment: 'Rolling back' });
  }
  const timeline = async (id) =>
    (await client.getIncident({ id })).events
      .filter(({ kind }) => kind.endsWith('silenced'))
      .map(({ kind, userName }) => [kind, !!userName]);

  it('silences only the alert that was shown, by its exact labels, and audits them', async () => {
    const odd = { path: '/a.*"b"\\', dsn: 'postgres://app:hunter2hunter2@db/shop' };
    const { id } = await incidentOf('till', odd, { ...odd, pod: 'till-1' });
    const { items } = await client.previewSilences({ id });
    const shown = items.find(({ matchers }) => matchers.includes('pod=""'));
    expect(shown.matchers).toEqual(expect.arrayContaining(['service="till"', `path=${JSON.stringify(odd.path)}`]));
    expect(await inAlertmanager('till')).toEqual(['active', 'active']);

    const request = { id, alertIds: [shown.alertId], minutes: 1440, comment: 'Rolling back' };
    await expect(client.silenceIncident({ ...request, minutes: 1441 })).rejects.toMatchObject({ status: 400 });
    const { created, endsAt } = await client.silenceIncident(request);
    expect([created, (await inAlertmanager('till')).sort()]).toEqual([1, ['active', 'suppressed']]);
    await expect(client.silenceIncident(request)).rejects.toMatchObject({ status: 409 });
    expect(await client.getIncident({ id })).toMatchObject({ status: 'open', firingCount: 2, silencedCount: 1 });
    const listed = await client.listIncidentSilences({ id });
    expect(listed.items).toMatchObject([
      {
        own: true,
        endsAt,
        createdBy: expect.stringMatching(/^Person .*Inquest/),
        comment: expect.stringContaining(id),
      },
    ]);
    const { items: audit } = await client.listAuditLog({ operation: 'silenceIncident' });
    expect(JSON.stringify(audit.find(({ outcome }) => outcome === 'ok').changes)).toContain('service=\\"till');
    expect(JSON.stringify([items, listed, audit])).not.toContain('hunter2');
  });

  it("ends its own silences, and leaves anyone else's", async () => {
    const { id, source } = await incidentOf('vault', { pod: 'a' }, { pod: 'b' });
    expect(await silenceAll(id)).toMatchObject({ created: 2 });
    expect(await client.getIncident({ id })).toMatchObject({ status: 'open', silencedCount: 2, silenceable: false });
    const matchers = [
      { name: 'service', value: 'vault', isRegex: false },
      { name: 'pod', value: 'b|c', isRegex: true },
    ];
    const times = { startsAt: new Date(), endsAt: new Date(Date.now() + 3_600_000) };
    await api('silences', { matchers, ...times, createdBy: 'Inquest', comment: 'Not made by it' });
    await poll(source);
    const [first] = (await client.listIncidentSilences({ id })).items.filter(({ own }) => own);
    await fetch(`${alertmanager.url}/api/v2/silence/${first.id}`, { method: 'DELETE' });

    await client.updateAlertSource({ id: source.id, allowSilences: false });
    expect(await client.unsilenceIncident({ id })).toEqual({ ended: 2, errors: [] });
    expect((await inAlertmanager('vault')).sort()).toEqual(['active', 'suppressed']);
    expect((await client.listIncidentSilences({ id })).items).toMatchObject([
      { own: false, matchers: ['service="vault"', 'pod=~"b|c"'] },
    ]);
    expect(await client.unsilenceIncident({ id })).toEqual({ ended: 0, errors: [] });
    await client.deleteAlertSource({ id: source.id });
    await eventually(async () => (await client.getIncident({ id })).silencedCount === 0);
  });

  it('resolves a silenced incident only when its alert really ends, and reopens it if that flaps', async () => {
    const { id, source, alerts, end } = await incidentOf('ledger', {});
    await silenceAll(id);
    await poll(source);
    expect(await client.getIncident({ id })).toMatchObject({ status: 'open', resolution: null, silencedCount: 1 });
    await end();
    await poll(source);
    expect(await client.getIncident({ id })).toMatchObject({ status: 'resolved', silencedCount: 0 });
    await api('alerts', [{ ...alerts[0], startsAt: new Date() }]);
    await poll(source);
    expect(await client.getIncident({ id })).toMatchObject({ status: 'open', silencedCount: 1 });
    await client.unsilenceIncident({ id });
    expect(await timeline(id)).toEqual([
      ['unsilenced', true],
      ['silenced', true],
    ]);
  });

  it('silences the copy of each Prometheus of a pair', async () => {
    const { id } = await incidentOf('pair', { prometheus_replica: '0' }, { prometheus_replica: '1' });
    await silenceAll(id);
    expect(await inAlertmanager('pair')).toEqual(['suppressed', 'suppressed']);
    expect(await client.getIncident({ id })).toMatchObject({ firingCount: 1, silencedCount: 1 });
  });

  it('needs the permission, and a polled Alertmanager that an admin has allowed', async () => {
    const { id, source } = await incidentOf('guard', {});
    const responder = await addMember(inquest, ['alerts:read', 'incidents:write'], client);
    await expect(silenceAll(id, responder.client)).rejects.toThrow('alerts:silence');
    await expect(client.updateAlertSource({ id: source.id, poll: false })).rejects.toThrow('is polled');
    const other = { name: 'Rules', kind: 'prometheus', url: prometheus.url, allowSilences: true };
    await expect(client.createAlertSource(other)).rejects.toThrow('need an Alertmanager');
    const alertIds = (await named('guard')).map((alert) => alert.id);
    await client.updateAlertSource({ id: source.id, allowSilences: false });
    await expect(client.silenceIncident({ id, alertIds, minutes: 5 })).rejects.toThrow('No alert source allows');
    expect(await inAlertmanager('guard')).toEqual(['active']);
  });

  it('says why Alertmanager refused, and marks nothing', async () => {
    const list = JSON.stringify([{ labels: { alertname: 'Locked' } }]);
    const url = await serve(({ method }, reply) => reply.writeHead(method === 'GET' ? 200 : 403).end(list));
    await poll(await client.createAlertSource({ name: 'Read only', kind: 'alertmanager', url, allowSilences: true }));
    const [{ id }] = (await client.listIncidents()).items;
    await expect(silenceAll(id)).rejects.toThrow(/No silence was made. Read only: .* answered 403/);
    expect(await timeline(id)).toEqual([]);
  });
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
  const home = await serve(listen);
  const other = await serve(listen);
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
