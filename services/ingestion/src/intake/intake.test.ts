import { createHmac } from 'node:crypto';
import { createClient } from '@inquest/client';
import { addMember, addWorkspace, eventually, serveLocally, startInquest } from '@inquest/testing';
import { deleteAlerts } from '../alerts/blocks';

let inquest, client, workspaceId;
beforeAll(async () => void (inquest = await startInquest()));
beforeEach(async () => void ({ client, workspaceId } = await addWorkspace(inquest)));
afterAll(() => inquest.stop());

const START = Date.now();
const ago = (minutes) => new Date(START - minutes * 60_000).toISOString();
const firing = (labels, minutes = 1) => ({
  status: 'firing',
  labels: { alertname: 'Errors', ...labels },
  startsAt: ago(minutes),
});
const ended = (alert, minutes = 0) => ({ ...alert, status: 'resolved', endsAt: ago(minutes) });
const push = (alerts, rest = {}) =>
  client.ingestAlerts({ format: 'alertmanager', body: JSON.stringify({ alerts, ...rest }) });
const sendPlain = (alert) => client.ingestAlerts({ format: 'generic', body: JSON.stringify(alert) });
const age = (interval) =>
  inquest.sql(`UPDATE alerts SET seen_at = seen_at - $2::interval WHERE workspace_id = $1`, [workspaceId, interval]);
const alerts = async (filter = {}) => (await client.listAlerts(filter)).items;
const incidents = async (filter = {}) => (await client.listIncidents(filter)).items;
const decided = () => eventually(async () => (await incidents()).every((each) => !each.diagnosisDue) && incidents());
const diagnoses = async () => (await client.listDiagnostics()).items;

describe('pushed alerts', () => {
  it('makes one alert, one incident and one diagnosis of concurrent repeats', async () => {
    await Promise.all(Array.from({ length: 8 }, () => push([firing({ service: 'cart' })])));
    const [incident, ...others] = await decided();
    expect(others).toEqual([]);
    expect(incident).toMatchObject({ status: 'open', alertCount: 1, service: 'cart' });
    expect(await alerts()).toMatchObject([{ name: 'Errors', status: 'firing', incidentId: incident.id }]);
    expect(await diagnoses()).toMatchObject([{ id: incident.diagnosticId }]);
  });

  it('loses nothing else to a bad alert, and shows the admin what it left out', async () => {
    const odd = {
      labels: { host: 'a\u0000b\ud800', 'k\u0000': 'v' },
      generatorURL: { not: 'a url' },
      startsAt: 'soon',
    };
    const reply = await push([firing({}), { annotations: { password: 'hunter2' } }, odd, 7], { truncatedAlerts: 12 });
    expect(reply).toMatchObject({ accepted: 2, rejectedCount: 2, truncated: 12 });
    expect(await alerts()).toHaveLength(2);
    expect((await incidents())[0].truncatedAlerts).toBe(12);
    const { items } = await client.listIntakeNotices();
    expect(items.map(({ kind }) => kind)).toEqual(['truncated', 'refused']);
    expect(items[1].excerpt).toContain('[REDACTED]');
  });

  it('refuses what it cannot read with the cause, and keeps a redacted copy', async () => {
    const refused = client.ingestAlerts({ format: 'alertmanager', body: '{"password": "hunter2", alerts' });
    await expect(refused).rejects.toMatchObject({ status: 400, message: expect.stringContaining('not valid JSON') });
    const { items } = await client.listIntakeNotices();
    expect(items).toMatchObject([{ excerpt: '{"password": "[REDACTED]", alerts' }]);
  });

  it('accepts an alert whose time it cannot read, says so, and knows when it came', async () => {
    const payload = { name: 'Backup', startsAt: 'last night' };
    await sendPlain(payload);
    const [{ startsAt, receivedAt }] = await alerts();
    expect([startsAt, receivedAt >= ago(0) && receivedAt <= new Date().toISOString()]).toEqual([null, true]);
    const { items } = await client.listIntakeNotices();
    expect(items).toMatchObject([{ kind: 'misread', excerpt: expect.stringContaining('last night') }]);
    expect((await client.previewAlerts({ payload: JSON.stringify(payload) })).warning).toBe(items[0].reason);
  });

  it('refuses JSON that names no alert, but takes an end by its id alone', async () => {
    await expect(sendPlain({ id: 7, host: 'web-1', total: 12 })).rejects.toThrow('It has no name');
    expect(await incidents()).toEqual([]);
    await sendPlain({ id: 7, name: 'Backup' });
    await sendPlain({ id: 7, status: 'resolved' });
    expect(await alerts()).toMatchObject([{ name: 'Backup', status: 'resolved' }]);
  });

  it('survives a payload that is nested ten thousand deep', async () => {
    const body = `\uFEFF[{"labels":{"a":"1"},"deep":${'['.repeat(10_000)}${']'.repeat(10_000)}}]`;
    expect(await client.ingestAlerts({ format: 'alertmanager', body })).toMatchObject({ accepted: 1 });
  });

  it('checks the signature of a payload of megabytes, and stores it whole', async () => {
    await client.createAlertSender({ name: 'large', format: 'grafana', signingSecret: 'shared-secret' });
    const annotations = { summary: '值'.repeat(700) };
    const body = JSON.stringify({
      alerts: Array.from({ length: 1100 }, (_, n) => ({ ...firing({ host: `h${n}` }), annotations })),
    });
    const headers = {
      'x-grafana-alerting-signature': createHmac('sha256', 'shared-secret').update(body).digest('hex'),
    };
    expect(await client.ingestAlerts({ format: 'grafana', body, headers })).toMatchObject({ accepted: 1100 });
    expect(await incidents()).toMatchObject([{ alertCount: 1100, summary: '值'.repeat(500) }]);
  });

  it('finds the same incidents whether the matching alerts are few, crowded together or widespread', async () => {
    await client.updateIncidentRules({ hourlyCap: 0 });
    const many = (count, labelsOf) => Array.from({ length: count }, (_, n) => firing(labelsOf(n)));
    await push([firing({ cluster: 'oldest', disk: 'crowded', zone: 'widespread', rack: 'single' })]);
    await push(many(200, (n) => ({ cluster: 'storm', disk: 'crowded', pod: `p${n}` })));
    await push(many(160, (n) => ({ cluster: `c${n}`, zone: 'widespread' })));

    const count = async (filter) => {
      const { items, nextCursor: cursor } = await client.listIncidents({ ...filter, limit: 100 });
      return items.length + (cursor ? await count({ ...filter, cursor }) : 0);
    };
    for (const [name, value, expected] of [
      ['rack', 'single', 1],
      ['disk', 'crowded', 2],
      ['zone', 'widespread', 161],
    ]) {
      expect(await count({ label: [`${name}=${value}`] })).toBe(expected);
      expect(await count({ search: value })).toBe(expected);
    }
  });

  it('refuses an unsigned payload once its format has a signing sender', async () => {
    await client.createAlertSender({ name: 'errors', format: 'sentry', signingSecret: 'shared-secret' });
    const body = JSON.stringify({ action: 'created', data: { issue: { id: '1', title: '错误' } } });
    await expect(client.ingestAlerts({ format: 'sentry', body })).rejects.toMatchObject({ code: 'SIGNATURE_INVALID' });
    const headers = { 'sentry-hook-signature': createHmac('sha256', 'shared-secret').update(body).digest('hex') };
    await client.ingestAlerts({ format: 'sentry', body, headers });
    expect(await alerts()).toMatchObject([{ name: '错误', source: 'errors' }]);
    expect(JSON.stringify(await client.listAlertSenders())).not.toContain('shared-secret');
  });

  it("maps a named sender's JSON with an ingest-only key, and raises its severity in place", async () => {
    await client.createAlertSender({
      name: 'cron',
      format: 'generic',
      mapping: { id: 'run', name: 'job', severity: 'how' },
    });
    const { key } = await client.createKey({ name: 'cron', scopes: ['alerts:ingest'] });
    const sender = createClient({ url: inquest.url, apiKey: key });
    for (const how of ['warning', 'critical', 'warning'])
      await sender.ingestAlerts({
        format: 'generic',
        sender: 'cron',
        body: JSON.stringify({ run: 1, job: 'Backup', how }),
      });
    expect(await alerts()).toMatchObject([{ name: 'Backup', severity: 'critical' }]);
    expect(await incidents()).toMatchObject([{ level: 'critical', alertCount: 1 }]);
  });

  it('lets a Sentry issue go stale when it is archived, and fire again when it escalates', async () => {
    const after = async (action) => {
      const issue = { id: '1', title: 'Boom', firstSeen: ago(9), lastSeen: ago(1) };
      await client.ingestAlerts({ format: 'sentry', body: JSON.stringify({ action, data: { issue } }) });
      return (await alerts()).map(({ staleReason }) => staleReason);
    };
    expect([await after('created'), await after('archived'), await after('unresolved')]).toEqual([
      [null],
      ['silenced'],
      [null],
    ]);
  });

  it("shows an SNS subscription's link to the admin", async () => {
    const link = 'https://sns.eu-west-1.amazonaws.com/?Action=ConfirmSubscription&Token=0123456789abcdef';
    const body = JSON.stringify({
      Type: 'SubscriptionConfirmation',
      TopicArn: 'arn:aws:sns:eu-west-1:1:t',
      SubscribeURL: link,
    });
    await client.ingestAlerts({ format: 'cloudwatch', body });
    expect((await client.listIntakeNotices()).items).toMatchObject([{ kind: 'subscription', link }]);
  });

  it('filters by label, text and status, and counts the noisiest', async () => {
    await push([
      firing({ host: 'web-1' }),
      firing({ host: 'web_2' }),
      ended(firing({ alertname: 'Disk', host: 'db' })),
    ]);
    const hosts = async (filter) => (await alerts(filter)).map(({ labels }) => labels.host);
    expect(await hosts({ label: ['host=web*', 'host!=web-1'] })).toEqual(['web_2']);
    const { nextCursor: cursor } = await client.listAlerts({ label: ['host=*'], limit: 1 });
    expect(await hosts({ label: ['host=*'], limit: 1, cursor })).toEqual(['web_2']);
    expect(await hosts({ search: 'WEB_' })).toEqual(['web_2']);
    expect(await hosts({ status: 'resolved' })).toEqual(['db']);
    expect((await client.listNoisyAlerts()).items[0]).toEqual({ name: 'Errors', firings: 2, incidents: 1 });
    expect((await inquest.client.listAlerts()).items).toEqual([]);
  });

  it('finds the same by text and pattern once alerts are in blocks, and after one is deleted or rewritten', async () => {
    const send = (items) => client.ingestAlerts({ format: 'generic', body: JSON.stringify(items) });
    const zones = { 3: {}, 1200: { zone: 'edge' }, 2090: { zone: 'edge' } };
    await send(
      Array.from({ length: 2100 }, (_, id) => ({
        id,
        name: 'Down',
        host: `Web "${id % 700}"`,
        summary: `n${id};`,
        labels: zones[id] ?? { zone: 'main' },
      })),
    );
    await inquest.sql(`UPDATE alerts SET id = '00' || substr(id, 3) WHERE workspace_id = $1`, [workspaceId]);
    const blocks = () => inquest.sql('SELECT FROM alert_blocks WHERE workspace_id = $1', [workspaceId]);
    await inquest.kill();
    await inquest.sql('DELETE FROM leases');
    await inquest.start();
    await eventually(async () => (await blocks()).length === 2);

    const summaries = async (filter) => (await alerts(filter)).map(({ summary }) => summary);
    expect(await summaries({ label: ['host=W*b "650"*'] })).toEqual(['n2050;', 'n1350;', 'n650;']);
    expect(await summaries({ label: ['zone!=main'] })).toEqual(['n2090;', 'n1200;', 'n3;']);
    expect(await summaries({ label: ['zone!=ma*', 'zone!=edge', 'rack='] })).toEqual(['n3;']);
    expect(await summaries({ label: ['zone=edge', 'host!=*690*'] })).toEqual(['n1200;']);
    expect(await summaries({ label: ['zone!~"ma.*", host=~".*(3|690)\\""'] })).toEqual(['n2090;', 'n3;']);
    const { nextCursor: cursor } = await client.listAlerts({ search: 'WEB 650;', limit: 1 });
    expect(await summaries({ search: 'WEB 650;', cursor })).toEqual(['n650;']);
    await deleteAlerts({ query: (...query) => inquest.sql(...query) }, workspaceId, [
      (await alerts({ search: 'n7;' }))[0].id,
    ]);
    expect(await inquest.sql(`SELECT FROM alert_blocks WHERE words LIKE '%n7;%'`)).toEqual([]);
    expect(await summaries({ search: 'n8;' })).toEqual(['n8;']);
    await send([{ id: 5, name: 'Down', severity: 'critical', summary: 'Smoke' }]);
    expect(await summaries({ search: 'smoke' })).toEqual(['Smoke']);
    expect(await summaries({ label: ['severity!='] })).toEqual(['Smoke']);
    expect(await summaries({ label: ['severity=~crit.*'] })).toEqual(['Smoke']);
    expect(await blocks()).toHaveLength(2);
  });

  it('notes a repeat that comes hours later, alone or beside news', async () => {
    const [a, b, c] = ['a', 'b', 'c'].map((host) => firing({ host }));
    await push([a, b]);
    await inquest.sql(`UPDATE alerts SET seen_at = seen_at - interval '4 hours' WHERE workspace_id = $1`, [
      workspaceId,
    ]);
    const heard = async () => (await alerts()).map(({ seenAt }) => seenAt > ago(60));
    await push([a, a]);
    expect(await heard()).toEqual([false, true]);
    await push([b, c]);
    expect(await heard()).toEqual([true, true, true]);
  });

  it("keeps a repeat's newer annotations, redacted, and shows them on the incident", async () => {
    for (const summary of ['5% fail', '40% fail, password=hunter2'])
      await push([{ ...firing({}), annotations: { summary } }]);
    const summary = '40% fail, password=[REDACTED]';
    expect([await alerts({ search: '40%' }), await incidents()]).toMatchObject([[{ summary }], [{ summary }]]);
  });

  it('tells admins of a sender whose key is revoked, mistyped, too narrow or unknown', async () => {
    const send = (apiKey) =>
      expect(
        createClient({ url: inquest.url, apiKey }).ingestAlerts({ format: 'grafana', body: '{}' }),
      ).rejects.toThrow();
    const old = await client.createKey({ name: 'Old Grafana', scopes: ['alerts:ingest'] });
    const reader = await client.createKey({ name: 'Reader', scopes: ['alerts:read'] });
    await send(old.key.slice(0, -1));
    await client.revokeKey({ id: old.id });
    for (const key of [old.key, reader.key, 'YOUR_KEY']) await send(key);
    const reasons = async (admin) => (await admin.listIntakeNotices()).items.map(({ reason }) => reason);
    expect(await reasons(client)).toEqual([
      expect.stringMatching(/"Reader".*needs the scope alerts:ingest/),
      expect.stringMatching(/"Old Grafana".*was revoked/),
      expect.stringMatching(/"Old Grafana".*mistyped/),
    ]);
    expect(await reasons(inquest.client)).toEqual([expect.stringContaining('not one of this Inquest')]);
  });

  it('names a full disk to senders, to probes and to admins', async () => {
    const readiness = async () => (await fetch(`${inquest.url}/readyz`)).json();
    const full = `LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$`;
    await inquest.sql(`CREATE FUNCTION no_row() RETURNS trigger ${full}; CREATE FUNCTION no_table() RETURNS event_trigger ${full};
      CREATE TRIGGER no_room BEFORE INSERT ON alerts EXECUTE FUNCTION no_row();
      CREATE EVENT TRIGGER no_room ON ddl_command_start WHEN TAG IN ('CREATE TABLE AS') EXECUTE FUNCTION no_table()`);
    const named = expect.stringContaining('disk is full');
    try {
      await expect(push([firing({})])).rejects.toMatchObject({ status: 503, message: named });
      await eventually(async () => !(await readiness()).ok);
      expect([await readiness(), await client.getSystemHealth()]).toMatchObject([
        { detail: named },
        { writeFault: named },
      ]);
    } finally {
      await inquest.sql('DROP FUNCTION no_row, no_table CASCADE');
    }
    await eventually(async () => (await readiness()).ok);
  });

  it('stores any text in a column that differs from alert to alert', async () => {
    const services = ['a\x1fb', 'NULL', 'c,"d"\\', undefined];
    await push(services.map((service) => firing({ service })));
    expect((await alerts()).map(({ labels, service }) => [labels.service, service]).reverse()).toEqual(
      services.map((each) => [each, each ?? null]),
    );
  });

  it('stores a change once, and lists changes by when they happened', async () => {
    const change = (minutes) =>
      client.recordChange({ time: ago(minutes), service: 'cart', description: `v${minutes}` });
    for (const minutes of [5, 1, 9, 5]) await change(minutes);
    const first = await client.listChanges({ limit: 2 });
    const rest = await client.listChanges({ cursor: first.nextCursor });
    expect([...first.items, ...rest.items].map(({ description }) => description)).toEqual(['v1', 'v5', 'v9']);
  });
});

describe('incidents', () => {
  it('reopens for a flap, but not for a firing long after it closed', async () => {
    const first = firing({}, 300);
    const flap = firing({}, 280);
    await push([first]);
    await decided();
    for (const alert of [ended(first, 290), flap]) await push([alert]);
    expect(await decided()).toMatchObject([{ status: 'open', alertCount: 2, firingCount: 1 }]);
    for (const alert of [ended(flap, 270), first, flap, firing({})]) await push([alert]);
    expect(await decided()).toMatchObject([{ status: 'open' }, { status: 'resolved', resolvedAt: ago(270) }]);
    expect(await diagnoses()).toHaveLength(3);
  });

  it('diagnoses again only for a higher severity or a new name', async () => {
    const counts = [];
    for (const labels of [
      {},
      { host: 'b' },
      { alertname: 'Note', severity: 'info' },
      { severity: 'critical' },
      { alertname: 'Slow' },
    ]) {
      await push([firing({ service: 'cart', ...labels })]);
      await decided();
      counts.push(
        await eventually(async () => {
          const pending = await inquest.sql('SELECT 1 FROM diagnosis_requests WHERE input IS NOT NULL');
          return !pending.length && (await diagnoses()).length;
        }),
      );
      // Skips the pause between diagnoses.
      await inquest.sql(`UPDATE incidents SET diagnosed_at = now() - interval '1 hour' WHERE workspace_id = $1`, [
        workspaceId,
      ]);
    }
    expect(counts).toEqual([1, 1, 1, 2, 3]);
  });

  it('follows the rules and the cap, puts critical first, and says what it skipped', async () => {
    await client.updateIncidentRules({
      hourlyCap: 1,
      rules: [{ name: 'Not tests', match: ['env=test*'], action: 'skip' }],
    });
    await push([
      firing({ service: 'late' }),
      firing({ service: 'noted', severity: 'info' }),
      firing({ service: 'tested', env: 'testing', severity: 'critical' }),
      firing({ service: 'grave', severity: 'critical' }),
      firing({ alertname: 'Watchdog' }),
    ]);
    const all = await decided();
    expect(Object.fromEntries(all.map(({ service, skipped }) => [service, skipped]))).toEqual({
      late: 'hourly_cap',
      noted: 'info',
      tested: 'rule',
      grave: null,
    });
    const { id } = all.find(({ service }) => service === 'late');
    const started = await client.diagnoseIncident({ id });
    expect(await client.getIncident({ id })).toMatchObject({ diagnosticId: started.id, skipped: null });
    expect(await diagnoses()).toHaveLength(2);
  });

  it("finds the one alert of hundreds that a rule of Alertmanager's matchers wants diagnosed", async () => {
    const rule = (match) => ({ name: 'Live', match: [match], action: 'diagnose' });
    await expect(client.updateIncidentRules({ rules: [rule('env=~"(prod"')] })).rejects.toThrow('regular expression');
    await client.updateIncidentRules({
      rules: [rule('tier=~"prod|live", team=pay'), { name: 'Rest', action: 'skip' }],
    });
    const many = Array.from({ length: 300 }, (_, n) =>
      firing({ host: `h${n}`, team: 'pay', tier: n < 299 ? 'test' : 'live' }),
    );
    await push(many);
    const [{ id, diagnosticId }] = await decided();
    expect((await client.getDiagnostic({ id: diagnosticId })).alert.labels.host).toBe('h299');
    expect(await alerts({ incidentId: id, label: ['tier!~t.*'] })).toHaveLength(1);
    expect(await incidents({ label: ['team=~"pay|search"'] })).toHaveLength(1);
  });

  it('takes up an open incident that the cap passed over, and one whose source was away, once it can', async () => {
    let up = false;
    const prometheus = await serveLocally(({ url }, reply) => {
      const data = url.includes('/query') ? { resultType: 'vector', result: [] } : url.includes('/label') ? ['up'] : {};
      reply.writeHead(up ? 200 : 503).end(JSON.stringify({ status: 'success', data }));
    });
    await inquest.client.addAllowedRange({ cidr: '127.0.0.1/32' });
    await client.createConnection({ name: 'Metrics', kind: 'prometheus', url: prometheus.url });
    await client.updateIncidentRules({ hourlyCap: 1 });
    await push([firing({ service: 'a', severity: 'critical' }), firing({ service: 'b' })]);
    const [capped, { id, diagnosticId: failedId }] = await decided();
    expect(capped.skipped).toBe('hourly_cap');
    expect(await client.waitForDiagnostic(failedId)).toMatchObject({ status: 'failed' });

    up = true;
    await eventually(async () => (await client.getIncident({ id })).skipped === 'hourly_cap');
    await client.updateIncidentRules({ hourlyCap: 3 });
    await eventually(async () =>
      (await incidents()).every(({ diagnosticId }) => (diagnosticId ?? failedId) !== failedId),
    );
    await prometheus.stop();
  });

  it.each([
    ['with a new start', { startsAt: ago(0) }, ['open', 'resolved']],
    ['with no time', {}, ['open', 'resolved']],
    ['as critical', { startsAt: ago(1440), severity: 'critical' }, ['open']],
    ['as a mere repeat', { startsAt: ago(1440) }, ['resolved']],
  ])('hears an alert that comes %s, a day after its incident was resolved by hand', async (_name, later, statuses) => {
    await sendPlain({ name: 'Backup', startsAt: ago(1440) });
    await client.resolveIncident({ id: (await decided())[0].id });
    await inquest.sql('UPDATE incidents SET resolved_at = $2 WHERE workspace_id = $1', [workspaceId, ago(1430)]);
    await age('1 day');
    await sendPlain({ name: 'Backup', ...later });
    expect((await decided()).map(({ status }) => status)).toEqual(statuses);
    expect(await diagnoses()).toHaveLength(statuses[0] === 'open' ? 2 : 1);
  });

  it('merges two incidents that a later alert joins', async () => {
    await push([firing({ service: 'a' }), firing({ alertname: 'Down', node: 'n' })]);
    await push([firing({ alertname: 'Evicted', service: 'a', node: 'n' })]);
    const [{ id }, ...others] = await incidents();
    expect(others).toEqual([]);
    expect(await alerts({ incidentId: id })).toHaveLength(3);
  });

  it('lets people take and assign an incident, and keeps its assignee and notes through a merge', async () => {
    await push([firing({ service: 'cart' }), firing({ alertname: 'Disk', service: 'mail' })]);
    const [{ id }, other] = await incidents();
    const member = await addMember(inquest, 'member', client);
    const viewer = await addMember(inquest, 'viewer', client);
    const people = (await client.listAssignees()).items.map((person) => person.id);
    expect([people.includes(member.userId), people.includes(viewer.userId)]).toEqual([true, false]);
    await expect(client.assignIncident({ id, userId: viewer.userId })).rejects.toThrow('who may act on incidents');
    const taken = await member.client.takeIncident({ id });
    expect(taken).toMatchObject({ status: 'acknowledged', assignee: { id: member.userId } });
    await client.reopenIncident({ id });
    const kinds = (await client.getIncident({ id })).events.map(({ kind }) => kind);
    expect(kinds.filter((kind) => kind !== 'diagnosed')).toEqual([
      'unacknowledged',
      'acknowledged',
      'assigned',
      'opened',
    ]);

    await member.client.addIncidentNote({ id, text: 'Logged in with password=hunter2' });
    await client.addIncidentNote({ id: other.id, text: 'Rolled back' });
    expect(await client.mergeIncidents({ id: other.id, incidentIds: [id] })).toMatchObject({
      assignee: taken.assignee,
    });
    expect((await viewer.client.listIncidentNotes({ id: other.id })).items).toMatchObject([
      { text: 'Rolled back' },
      { text: 'Logged in with password=[REDACTED]', userName: taken.assignee.name },
    ]);
    expect(await client.assignIncident({ id: other.id, userId: null })).toMatchObject({ assignee: null });
  });

  it('starts one diagnosis for a double click, and says when that has been removed', async () => {
    await push([firing({ service: 'cart', severity: 'info' })]);
    const [{ id }] = await decided();
    const [first, second] = await Promise.all([client.diagnoseIncident({ id }), client.diagnoseIncident({ id })]);
    expect([second, await diagnoses()]).toMatchObject([first, [first]]);
    await client.waitForDiagnostic(first.id);
    await client.deleteDiagnostic(first);
    expect(await client.getIncident({ id })).toMatchObject({ diagnosis: null, diagnosisRemoved: true });
  });

  it('finds an incident by a service or host of any of its alerts, few or many', async () => {
    const many = Array.from({ length: 600 }, (_, n) => firing({ service: 'cart', host: `h${n}`, zone: 'east' }));
    await push([...many, firing({ service: 'cart', host: 'odd-one' }), firing({ service: 'mail', host: 'm' })]);
    const found = async (filter) => (await incidents(filter)).map(({ service }) => service);
    for (const search of ['ODD-one', 'east']) expect(await found({ search })).toEqual(['cart']);
    for (const label of ['host=odd-one', 'zone=east', 'host=~"h.*"'])
      expect(await found({ label: [label] })).toEqual(['cart']);
    expect(await found({ label: ['host=m', 'zone=east'] })).toEqual([]);
  });

  it('opens nothing when a resolved incident is split', async () => {
    await push([firing({ service: 'a', host: 'x' }), firing({ service: 'a', host: 'y' })]);
    const { id, resolvedAt } = await client.resolveIncident({ id: (await decided())[0].id });
    await client.splitIncident({ id, alertIds: [(await alerts())[0].id] });
    const over = { status: 'resolved', resolution: 'manual', resolvedAt, diagnosisDue: false };
    expect(await incidents()).toMatchObject([over, over]);
  });

  it("gives another volume its own incident, and a replaced pod or a CronJob's next run the old one", async () => {
    const volume = (name, minutes) => firing({ alertname: 'Filling', persistentvolumeclaim: name }, minutes);
    const pod = (suffix, minutes) => firing({ pod: `cart-7d9f8b6c5d-${suffix}` }, minutes);
    const run = (number, minutes) => firing({ alertname: 'KubeJobFailed', job_name: `backup-${number}` }, minutes);
    const before = [volume('a', 30), pod('x2x4z', 30)];
    await push([...before, run(29310000, 600)]);
    await push(before.map((alert) => ended(alert, 20)));
    await push([volume('b', 1), pod('b5b6b', 1), run(29310600, 1)]);
    expect((await incidents()).map(({ title, alertCount }) => `${title} ${alertCount}`).sort()).toEqual([
      'Errors 2',
      'Filling 1',
      'Filling 1',
      'KubeJobFailed 2',
    ]);
  });

  it('lets people acknowledge, merge, split and resolve', async () => {
    const a = firing({ service: 'a' });
    const b = firing({ service: 'b', severity: 'critical' });
    await push([a, b]);
    const [other, { id }] = await incidents();
    expect(await client.acknowledgeIncident({ id })).toMatchObject({ status: 'acknowledged' });
    expect(await client.mergeIncidents({ id, incidentIds: [other.id] })).toMatchObject({
      alertCount: 2,
      level: 'critical',
    });
    await expect(client.resolveIncident({ id: other.id })).rejects.toMatchObject({ code: 'CONFLICT' });
    await expect(inquest.client.resolveIncident({ id })).rejects.toMatchObject({ code: 'NOT_FOUND' });

    const [moved] = await alerts({ label: ['service=b'] });
    const split = await client.splitIncident({ id, alertIds: [moved.id] });
    await push([firing({ alertname: 'Slow', service: 'b' })]);
    await client.resolveIncident({ id });
    await push([a]);
    expect(await incidents()).toMatchObject([
      { id: split.id, status: 'open', alertCount: 2, level: 'critical' },
      { id, status: 'resolved', resolution: 'manual', alertCount: 1, level: 'warning' },
    ]);
    const { events } = await client.getIncident({ id });
    expect(events.find(({ kind }) => kind === 'acknowledged').userName).toEqual(expect.any(String));
  });
});

it('loses no acknowledged alert to a kill under load, and lets what went quiet meanwhile go stale', async () => {
  const alarm = (minutes) => ({ AlarmName: 'Heartbeat', NewStateValue: 'ALARM', StateChangeTime: ago(minutes) });
  await client.ingestAlerts({ format: 'cloudwatch', body: JSON.stringify(alarm(2880)) });
  const repeated = firing({ alertname: 'Repeated', service: 'steady' });
  await push([firing({ alertname: 'Forgotten', service: 'old' }), repeated]);
  await inquest.sql(`UPDATE alerts SET seen_at = now() - interval '1 day' WHERE name = 'Repeated'`);
  await push([repeated]);
  await inquest.sql(`UPDATE alerts SET seen_at = now() - interval '2 days' WHERE workspace_id = $1`, [workspaceId]);
  const acknowledged = [];
  let batches = 0;
  const send = async () => {
    for (;;) {
      const batch = String(batches++);
      await push(Array.from({ length: 100 }, (_, host) => firing({ batch, host: `h${host}` })));
      acknowledged.push(batch);
    }
  };
  const senders = Promise.allSettled([send(), send(), send(), send()]);
  await eventually(() => acknowledged.length >= 20);
  await inquest.kill();
  await senders;
  await inquest.sql('DELETE FROM leases');
  await inquest.sql(`INSERT INTO alert_repeats VALUES ($1, 'gone', now() - interval '2 days')`, [workspaceId]);
  await inquest.start();

  const stored = await inquest.sql(
    `SELECT labels ->> 'batch' AS batch FROM alerts WHERE labels ? 'batch' GROUP BY 1 HAVING count(*) = 100`,
  );
  expect(stored.map(({ batch }) => batch)).toEqual(expect.arrayContaining(acknowledged));
  await eventually(async () => (await alerts({ status: 'stale' })).length > 0);
  expect(await incidents()).toMatchObject([
    { alertCount: stored.length * 100 },
    { status: 'open', title: 'Repeated' },
    { status: 'resolved', resolution: 'stale' },
    { status: 'open', title: 'Heartbeat' },
  ]);
  expect(await alerts({ status: 'stale' })).toMatchObject([{ name: 'Forgotten', staleReason: 'unheard' }]);
  const repeats = () => inquest.sql('SELECT alert_id FROM alert_repeats WHERE workspace_id = $1', [workspaceId]);
  await eventually(async () => (await repeats()).every(({ alert_id }) => alert_id !== 'gone'));
  expect(await repeats()).toHaveLength(1);

  // An alarm with no action for OK never says that it ended, and its next firing is still news.
  await client.ingestAlerts({ format: 'cloudwatch', body: JSON.stringify(alarm(0)) });
  expect(await incidents({ search: 'Heartbeat' })).toMatchObject([{ status: 'open' }, { status: 'resolved' }]);
});
