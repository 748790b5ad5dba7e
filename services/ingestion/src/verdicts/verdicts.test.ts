import { startPrometheus } from '@inquest/programs';
import { addWorkspace, eventually, noisy, Recording, startInquest, startSlack } from '@inquest/testing';

const NOW = Math.floor(Date.now() / 1000);
const ago = (minutes) => new Date((NOW - minutes * 60) * 1000).toISOString();

/** `web` and `app` call `billing` and `search`. Billing was slow from 40 to 25 minutes ago, and search is since 8. */
function recording() {
  const recorded = new Recording(NOW, { from: -6000, to: 600, interval: 15 });
  const billing = (second) => 0.02 + (second >= -2400 && second < -1500 ? 0.8 : 0);
  const search = (second) => 0.03 + (second >= -480 ? 0.8 : 0);
  const front = (second) => 0.04 + billing(second) + search(second);
  const serves = (service, mean) =>
    recorded.histogram('http_server_request_duration_seconds', { service }, noisy(20, service), noisy(mean, service));
  for (const [service, mean] of Object.entries({ billing, search, web: front, app: front, mail: () => 0.05 }))
    serves(service, mean);
  for (const service of ['web', 'app'])
    for (const [callee, mean] of Object.entries({ billing, search }))
      recorded.histogram(
        'http_client_request_duration_seconds',
        { service, server_address: callee },
        noisy(10, callee),
        noisy(mean, callee),
      );
  return recorded.openMetrics;
}

let inquest, prometheus;
beforeAll(async () => {
  [inquest, prometheus] = await Promise.all([startInquest(), startPrometheus({ openMetrics: recording() })]);
}, 180_000);
afterAll(() => Promise.all([inquest.stop(), prometheus.stop()]));

const slow = (service, minutes, labels = {}) => ({
  status: 'firing',
  labels: { alertname: 'Slow', service, severity: 'critical', ...labels },
  startsAt: ago(minutes),
});
const ended = (alert, minutes) => ({ ...alert, status: 'resolved', endsAt: ago(minutes) });
const shown = (message) => message.versions.at(-1);

async function workspace() {
  const { operator: client, workspaceId } = await addWorkspace(inquest);
  const connect = () => client.createConnection({ name: 'Metrics', kind: 'prometheus', url: prometheus.url });
  const push = (...alerts) => client.ingestAlerts({ format: 'alertmanager', body: JSON.stringify({ alerts }) });
  const incidents = async () => (await client.listIncidents({})).items;
  /** Waits until the incident's latest diagnosis has been weighed. */
  const weighed = (id) =>
    eventually(async () => {
      const done = await inquest.sql(
        `SELECT FROM incidents WHERE id = $1 AND diagnostic_id = verdict ->> 'diagnosticId'`,
        [id],
      );
      return done.length > 0 && client.getIncident({ id });
    });
  const diagnose = async (id) => {
    await client.waitForDiagnostic((await client.diagnoseIncident({ id })).id);
    return weighed(id);
  };
  const byHandOnly = () => client.updateIncidentRules({ rules: [{ name: 'None', action: 'skip' }] });
  return { client, workspaceId, connect, push, incidents, weighed, diagnose, byHandOnly };
}

it.concurrent(
  "merges two teams' incidents for their cause, keeps both cards live, and undoes it",
  async () => {
    const [slack, { client, connect, push, incidents, diagnose, byHandOnly }] = await Promise.all([
      startSlack(),
      workspace(),
    ]);
    await Promise.all([connect(), byHandOnly()]);
    for (const team of ['a', 'b'])
      await client.createChannel({
        name: team,
        kind: 'slack',
        match: [`team=${team}`],
        settings: slack.settings('C01'),
      });
    await push(slow('web', 6, { team: 'a' }), slow('app', 6, { team: 'b' }));
    const [second, first] = await incidents();
    await eventually(() => slack.messages.length === 2);
    await diagnose(first.id);
    await client.diagnoseIncident({ id: second.id });

    await eventually(async () => (await incidents()).length === 1);
    const merged = await client.getIncident({ id: first.id });
    expect(merged).toMatchObject({
      title: expect.stringMatching(/^search/),
      alertCount: 2,
      related: [{ id: second.id, relation: 'merged' }],
    });
    expect(merged.events).toContainEqual(expect.objectContaining({ kind: 'absorbed', cause: merged.title }));
    await client.acknowledgeIncident({ id: first.id });
    await eventually(() => slack.messages.every((card) => /Acknowledged · 2 of 2/.test(shown(card))));

    expect(await client.unmergeIncident({ id: second.id })).toMatchObject({
      status: 'open',
      title: 'Slow',
      alertCount: 1,
    });
    await expect(client.unmergeIncident({ id: second.id })).rejects.toMatchObject({ code: 'CONFLICT' });
    const left = await client.getIncident({ id: first.id });
    expect(left).toMatchObject({
      title: 'Slow',
      alertCount: 1,
      diagnosis: null,
      staleDiagnosticId: merged.diagnosticId,
    });
    await eventually(() => slack.messages.some((card) => shown(card).includes('No longer current')));

    expect((await diagnose(first.id)).related).toMatchObject([{ id: second.id, relation: 'handled' }]);
    await eventually(() =>
      slack.messages.every((card) => /1 of 1.*Linked/s.test(shown(card)) || /Linked.*1 of 1/s.test(shown(card))),
    );
    expect(slack.messages).toHaveLength(2);
    await slack.stop();
  },
  120_000,
);

it.concurrent(
  'makes a relapse with another cause a new incident, and keeps one with the same cause',
  async () => {
    const { client, connect, push, incidents, weighed } = await workspace();
    await connect();
    const first = slow('web', 38);
    const second = slow('web', 6);
    const third = slow('web', 4);
    await push(first);
    const old = await weighed((await incidents())[0].id);
    expect(old.diagnosis.headline).toContain('billing');
    await push(ended(first, 25));
    await push(second);

    const [created, restored] = await eventually(async () => (await incidents()).length === 2 && incidents());
    expect(restored).toMatchObject({
      id: old.id,
      status: 'resolved',
      resolvedAt: ago(25),
      alertCount: 1,
      diagnosticId: old.diagnosticId,
    });
    expect(created).toMatchObject({
      status: 'open',
      startedAt: ago(6),
      diagnosis: { headline: expect.stringContaining('search') },
    });
    await eventually(async () => (await client.getDiagnostic({ id: created.diagnosticId })).incidentId === created.id);
    expect((await client.getIncident({ id: old.id })).diagnoses).toHaveLength(1);

    await push(ended(second, 5));
    await push(third);
    const again = await weighed(created.id);
    expect([again.alertCount, again.diagnoses.length, again.changedFromId, (await incidents()).length]).toEqual([
      2,
      2,
      null,
      2,
    ]);
  },
  120_000,
);

it.concurrent(
  'diagnoses a flapping alert only a few times, and shows no old verdict as current',
  async () => {
    const { client, connect, push, incidents, weighed } = await workspace();
    await connect();
    let last;
    for (let flap = 0; flap < 7; flap++) {
      const alert = slow('web', 6 - flap / 2);
      await push(alert);
      if (flap < 4) last = await weighed((await incidents())[0].id);
      if (flap < 6) await push(ended(alert, 5.75 - flap / 2));
    }
    const flapping = await client.getIncident({ id: last.id });
    expect(flapping).toMatchObject({
      alertCount: 7,
      diagnosis: null,
      diagnosisDue: false,
      skipped: 'flapping',
      staleDiagnosticId: last.diagnosticId,
    });
    expect([flapping.diagnoses.length, Date.parse(flapping.lookAgainAt) > Date.now()]).toEqual([4, true]);
  },
  120_000,
);

it.concurrent(
  'tries an early inconclusive again, three times at most, and says when the verdict changes',
  async () => {
    const { client, workspaceId, connect, push, incidents, weighed, diagnose } = await workspace();
    await connect();
    await push(slow('mail', 6));
    const [{ id }] = await incidents();
    let incident = await weighed(id);
    while (incident.lookAgainAt) {
      const { diagnosticId } = incident;
      await inquest.sql('UPDATE incidents SET diagnosis_due_at = now() WHERE id = $1', [id]);
      await inquest.sql(
        `UPDATE outbox SET due_at = now() WHERE workspace_id = $1 AND name = 'admitIncidents' AND completed_at IS NULL`,
        [workspaceId],
      );
      await eventually(async () => (await client.getIncident({ id })).diagnosticId !== diagnosticId);
      incident = await weighed(id);
    }
    expect(incident.diagnoses.map(({ verdict }) => verdict)).toEqual(Array(4).fill('inconclusive'));

    await client.updateIncidentRules({ rules: [{ name: 'None', action: 'skip' }] });
    await push(slow('web', 7));
    await client.mergeIncidents({ id, incidentIds: [(await incidents())[0].id] });
    const changed = await diagnose(id);
    expect(changed).toMatchObject({ changedFromId: incident.diagnosticId, diagnosis: { verdict: 'root_cause' } });
    expect(changed.events[0]).toMatchObject({ kind: 'verdict_changed', cause: expect.stringMatching(/^search/) });
  },
  120_000,
);

it.concurrent(
  'merges a relapse into the open incident that has its new cause',
  async () => {
    const { client, connect, push, incidents, weighed } = await workspace();
    await connect();
    await push(slow('web', 38));
    const old = await weighed((await incidents())[0].id);
    await push(ended(slow('web', 38), 25), slow('app', 6));
    const { id } = await weighed((await incidents())[0].id);
    await push(slow('web', 6));
    await eventually(async () => (await client.listAlerts({ incidentId: id })).items.length === 2);
    expect(await incidents()).toMatchObject([
      { id, alertCount: 2 },
      { id: old.id, status: 'resolved', alertCount: 1 },
    ]);
  },
  120_000,
);

it.concurrent(
  'gives a resolved incident a new verdict when a split takes its old one',
  async () => {
    const { client, connect, push, incidents, weighed } = await workspace();
    await connect();
    const alerts = [slow('web', 38), slow('web', 37, { severity: 'warning' })];
    await push(...alerts);
    const { id, diagnosticId } = await weighed((await incidents())[0].id);
    await push(...alerts.map((alert) => ended(alert, 25)));
    const { items } = await client.listAlerts({ incidentId: id });
    await client.splitIncident({ id, alertIds: [items.find(({ severity }) => severity === 'warning').id] });
    const left = await weighed(id);
    expect(left).toMatchObject({ status: 'resolved', diagnosis: { headline: expect.stringContaining('billing') } });
    expect(left.diagnosticId).not.toBe(diagnosticId);
  },
  120_000,
);
