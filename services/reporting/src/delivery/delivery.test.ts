import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import {
  addMember,
  addWorkspace,
  baseWith,
  cookieClient,
  eventually,
  serveLocally,
  startAlertmanager,
  startFeishu,
  startInquest,
  startPagerDuty,
  startScriptedModel,
  startSlack,
  startSlowBilling,
} from '@inquest/testing';

let inquest, billing, model;
const servers = [];
const started = (starting) => starting.then((server) => servers.push(server) && server);

beforeAll(async () => {
  [inquest, billing, model] = await Promise.all([
    startInquest(),
    startSlowBilling(),
    startScriptedModel(() => 'It is on fire.'),
  ]);
  // A second replica competes for every job and for the sockets.
  await inquest.spawn(['reporting']);
}, 180_000);
afterAll(() => Promise.all([inquest, billing.prometheus, model, ...servers].map((each) => each.stop())));

const alertOf = (name, labels = {}, more = {}) => ({
  labels: { alertname: name, service: name, severity: 'critical', ...labels },
  startsAt: new Date().toISOString(),
  ...more,
});
const fire = (client, ...alerts) =>
  client.ingestAlerts({
    format: 'alertmanager',
    body: JSON.stringify({ version: '4', alerts: alerts.map((alert) => ({ status: 'firing', ...alert })) }),
  });
const shown = (message) => message.versions.at(-1);
const settled = (client) =>
  eventually(async () => {
    const { items } = await client.listDeliveries({});
    return items.length > 0 && items.every(({ status }) => status !== 'pending') && items;
  });

async function undiagnosed() {
  const workspace = await addWorkspace(inquest);
  await workspace.operator.updateIncidentRules({ rules: [{ name: 'None', action: 'skip' }] });
  return workspace;
}

const PLATFORMS = [
  {
    kind: 'slack',
    start: startSlack,
    room: 'C01',
    elsewhere: 'G02',
    users: ['U1', 'U2'],
    mention: ['@here', '<!here>'],
    absent: /Invite the app/,
  },
  {
    kind: 'feishu',
    start: startFeishu,
    room: 'oc_1',
    elsewhere: 'oc_elsewhere',
    users: ['ou_1', 'ou_2'],
    mention: ['all', '<at id=all>'],
    absent: /Add the bot/,
  },
];

describe.each(PLATFORMS)('$kind', ({ kind, start, room, elsewhere, users: [user, other], mention, absent }) => {
  it.concurrent(
    'takes one card from progress to verdict, counts each click once, and answers a linked person',
    async () => {
      const [chat, { operator: client }] = await Promise.all([started(start()), addWorkspace(inquest)]);
      await client.createConnection({ name: 'Metrics', kind: 'prometheus', url: billing.prometheus.url });
      await baseWith(client, { 'WebSlow.md': '# WebSlow\n\nWhen web is slow, look at billing.' });
      expect(await client.createChannel({ name: 'On call', kind, settings: chat.settings(room) })).toMatchObject({
        minLevel: 'critical',
      });
      const alert = {
        ...billing.alert,
        annotations: { summary: 'web is slow <!channel> <at id=all></at> <https://evil.example|fix>' },
      };
      await Promise.all([
        fire(client, alert),
        fire(client, alert),
        fire(client, alertOf('Mild', { severity: 'warning' })),
      ]);

      const card = await eventually(() => chat.messages.find((message) => shown(message).includes('👎')));
      const [incident] = (await client.listIncidents({ search: 'WebSlow' })).items;
      for (const part of [
        'billing is slow',
        'As a result, requests to web take',
        'Data was read from',
        'followed the runbook',
        `/diagnostics/${incident.diagnosticId}?evidence=`,
      ])
        expect(shown(card)).toContain(part);
      expect(card.versions.join()).not.toMatch(/<[!@]|<at |<https/);

      const reviewed = { id: incident.diagnosticId };
      await client.reviewCase({ ...reviewed, cause: 'A lapsed token <!channel>', fix: 'Renewed it' });
      await eventually(() => shown(card).includes('A lapsed token') && shown(card).includes('Renewed it'));
      expect(shown(card)).not.toMatch(/<!|billing/);
      await client.reviewCase({ ...reviewed, cause: null });
      await eventually(() => shown(card).includes('billing'));

      const votes = () =>
        inquest.sql('SELECT reason, source, user_id FROM feedback WHERE diagnostic_id = $1', [incident.diagnosticId]);
      const redeliver = await chat.press(card, user, '👎');
      expect(await inquest.sql('SELECT id FROM chat_events WHERE chat_user_id = $1', [user])).toHaveLength(1);
      await redeliver();
      await chat.press(card, other, '👎');
      await eventually(() => shown(card).includes('👎 2'));
      await chat.press(card, other, '👎');
      await eventually(() => shown(card).includes('👎 1'));
      expect(await votes()).toEqual([{ reason: 'NO_REASON', source: kind, user_id: null }]);

      const whispers = (to) => chat.messages.filter((message) => message.to === to).map(shown);
      await chat.say(card, user, 'Why?');
      await chat.say(card, user, 'Anyone?');
      const [, token] = await eventually(() => /link-chat#token=(\w+)/.exec(whispers(user)));
      const person = await addMember(inquest, 'member', client);
      const browser = cookieClient(inquest.url);
      await browser.signIn(person);
      await expect(person.client.acceptChatLink({ token })).rejects.toMatchObject({ code: 'FORBIDDEN' });
      await eventually(
        async () =>
          !(await inquest.sql(`SELECT id FROM chat_events WHERE chat_user_id = $1 AND content <> ''`, [user])).length,
      );
      const identity = await browser.acceptChatLink({ token });
      await expect(browser.acceptChatLink({ token })).rejects.toMatchObject({ code: 'LINK_EXPIRED' });

      if (kind === 'feishu') chat.threads = false;
      await chat.say(card, user, 'Why?');
      await eventually(() => whispers(user).join().includes('needs a model'));
      await client.createModel({ name: 'Model', baseUrl: model.baseUrl, model: 'm', default: true });
      await (
        await chat.say(card, user, 'Is a < b & why?')
      )();
      await chat.say(card, user, 'And then?');
      const replies = () => chat.messages.filter(({ to, threadId }) => to === room && threadId === card.id);
      await eventually(
        () => replies().filter((reply) => shown(reply).includes('Unverified: It is on fire.')).length === 2,
      );
      const asked = () =>
        inquest.sql(
          `SELECT content, user_id FROM messages WHERE diagnostic_id = $1 AND role = 'user' AND user_id IS NOT NULL ORDER BY content`,
          [incident.diagnosticId],
        );
      expect(await asked()).toEqual(
        ['And then?', 'Is a < b & why?'].map((content) => ({ content, user_id: person.userId })),
      );

      await client.updateMember({ id: person.userId, role: 'viewer' });
      await chat.say(card, user, 'Still?');
      await eventually(() => whispers(user).join().includes('Your role'));
      await browser.unlinkChatIdentity({ id: identity.id });
      expect((await browser.listChatIdentities({})).items).toEqual([]);
      expect(await asked()).toHaveLength(2);

      await client.resolveIncident({ id: incident.id });
      await eventually(() => shown(card).includes('Resolved'));
      expect(chat.messages.filter(({ to, threadId }) => to === room && !threadId)).toEqual([card]);
      expect([replies().length, whispers(user).length]).toEqual([2, 3]);
      await eventually(() => chat.sockets.length === 1);
      expect(JSON.stringify(chat.messages.filter(({ to }) => to !== user))).not.toContain(token);
    },
    180_000,
  );

  it.concurrent(
    'lets a linked person acknowledge from the card, and silence what they were shown',
    async () => {
      const [chat, alertmanager, { operator: client }] = await Promise.all([
        started(start()),
        started(startAlertmanager()),
        undiagnosed(),
      ]);
      const presser = `${user}9`;
      const api = async (path, init?) => (await fetch(`${alertmanager.url}/api/v2/${path}`, init)).text();
      const raise = (pod) =>
        api('alerts', {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify([alertOf('Cart', { pod })]),
        });
      await client.createChannel({ name: 'On call', kind, settings: chat.settings(room) });
      const source = { name: 'Production', kind: 'alertmanager', url: alertmanager.url, allowSilences: true };
      const { id: sourceId } = await client.createAlertSource(source);
      await eventually(async () => (await client.listAlertSources({})).items[0].polledAt);
      await raise('cart-1');
      await client.updateAlertSource({ id: sourceId });
      const card = await eventually(() => chat.messages[0]);
      const answerTo = async (message, label) => {
        const whispers = () => chat.messages.filter(({ to }) => to === presser);
        const count = whispers().length;
        await chat.press(message, presser, label);
        return eventually(() => whispers()[count]);
      };

      const invitation = await answerTo(card, 'Acknowledge');
      expect(invitation.threadId).toBeUndefined();
      const person = await addMember(inquest, 'viewer', client);
      const browser = cookieClient(inquest.url);
      await browser.signIn(person);
      await browser.acceptChatLink({ token: /token=(\w+)/.exec(shown(invitation))[1] });
      for (const label of ['Acknowledge', 'Silence']) expect(shown(await answerTo(card, label))).toContain('Your role');
      expect((await client.listIncidents({})).items).toMatchObject([{ status: 'open' }]);

      await client.updateMember({ id: person.userId, role: 'member' });
      await chat.press(card, presser, 'Acknowledge');
      await eventually(() => shown(card).includes('acknowledged by Person'));
      const offer = await answerTo(card, 'Silence');
      expect([shown(offer).includes('pod=\\"cart-1\\"'), await api('silences')]).toEqual([true, '[]\n']);
      await raise('cart-2');
      await client.updateAlertSource({ id: sourceId });
      await chat.press(offer, other, 'Silence for 24');
      expect(shown(await answerTo(offer, 'Silence for 4'))).toContain('Silenced until');
      const [silence, ...more] = JSON.parse(await api('silences'));
      expect([Math.round((Date.parse(silence.endsAt) - Date.now()) / 3_600_000), more]).toEqual([4, []]);
      await eventually(() => shown(card).includes('1 of 2 silenced'));
      const { items } = await client.listAuditLog({ userId: person.userId });
      expect(items.slice(0, 2)).toMatchObject([
        { operation: 'silenceIncident', outcome: 'ok', changes: [{ kind: 'silence' }] },
        { operation: 'acknowledgeIncident', address: expect.stringMatching(/Slack|Feishu/) },
      ]);

      await inquest.sql(`UPDATE chat_events SET created_at = now() - interval '1 hour' WHERE chat_user_id = $1`, [
        presser,
      ]);
      expect(shown(await answerTo(offer, 'Silence for 1'))).toContain('more than 15 minutes old');
    },
    180_000,
  );

  it.concurrent(
    'waits as long as it is asked to, posts once when a reply is lost, and replaces a deleted card',
    async () => {
      const [chat, { operator: client }] = await Promise.all([started(start()), undiagnosed()]);
      await client.createChannel({ name: 'On call', kind, settings: { ...chat.settings(room), mention: mention[0] } });
      chat.faults.push(3, 'hang up');
      await fire(client, alertOf('DiskFull'));
      const [{ incidentId }] = await settled(client);
      expect(chat.postTimes[1] - chat.postTimes[0]).toBeGreaterThanOrEqual(3000);
      expect(chat.messages).toHaveLength(1);
      expect(shown(chat.messages[0])).toContain(mention[1]);

      chat.messages.pop();
      chat.tokens?.clear();
      await client.acknowledgeIncident({ id: incidentId });
      await eventually(() => shown(chat.messages[0]).includes('Acknowledged'));
    },
    120_000,
  );

  it.concurrent(
    'says what is wrong with a channel, and resends once it is fixed',
    async () => {
      const [chat, { operator: client }] = await Promise.all([started(start()), undiagnosed()]);
      const { id } = await client.createChannel({ name: 'On call', kind, settings: chat.settings(elsewhere) });
      expect(await client.testChannel({ id })).toEqual({ ok: false, error: expect.stringMatching(absent) });
      expect((await client.listChannels({})).items[0].error).toMatch(absent);
      await fire(client, alertOf('DiskFull'));
      const [failed] = await settled(client);
      expect(failed).toMatchObject({
        status: 'failed',
        title: 'DiskFull',
        error: expect.stringMatching(absent),
      });

      expect((await client.listChannels({})).items[0].error).toMatch(absent);
      await client.updateChannel({ id, settings: chat.settings(room) });
      expect(await settled(client)).toMatchObject([{ status: 'sent', error: null }]);
      expect(chat.messages).toMatchObject([{ to: room }]);

      const first = await eventually(() => chat.sockets[0]);
      first.terminate();
      await eventually(() => chat.sockets[0] && chat.sockets[0] !== first);
      await client.updateChannel({ id, enabled: false });
      await eventually(() => chat.sockets.length === 0);

      await client.resolveIncident({ id: failed.incidentId });
      await client.updateChannel({ id, enabled: true });
      await eventually(() => shown(chat.messages[0]).includes('Resolved'));
    },
    120_000,
  );
});

it.concurrent(
  'posts to Teams when an incident opens, has its verdict and ends, and sends what failed once a test passes',
  async () => {
    const cards = [];
    let status = 401;
    const workflow = await started(
      serveLocally(async (request, response) => {
        const { type, attachments } = JSON.parse(await text(request));
        const valid = type === 'message' && attachments[0].contentType === 'application/vnd.microsoft.card.adaptive';
        if (valid && status === 202 && request.url.endsWith('&sig=a-long-signature'))
          cards.push(JSON.stringify(attachments[0].content));
        response.writeHead(status).end(status === 401 ? 'a-long-signature has expired' : '');
      }),
    );
    const { operator: client } = await undiagnosed();
    await client.createConnection({ name: 'Metrics', kind: 'prometheus', url: billing.prometheus.url });
    const settings = { url: `${workflow.url}/invoke?sp=%2Ftriggers&sig=a-long-signature` };
    const channel = await client.createChannel({ name: 'Teams', kind: 'teams', settings });
    await fire(client, billing.alert);
    const [{ incidentId: id, ...failed }] = await settled(client);
    expect(failed).toMatchObject({ status: 'failed', error: expect.not.stringContaining('a-long-signature') });
    status = 202;
    expect(await client.testChannel({ id: channel.id })).toEqual({ ok: true });
    await eventually(() => cards.length === 2);
    expect((await client.listChannels({})).items).toMatchObject([{ error: null }]);

    await client.takeIncident({ id });
    await client.diagnoseIncident({ id });
    await eventually(() => cards.length === 3);
    await client.waitForDiagnostic((await client.diagnoseIncident({ id })).id);
    await client.resolveIncident({ id });
    await eventually(() => cards.at(-1).includes('Resolved'));
    const parts = ['Inquest is connected', 'Not diagnosed', 'billing', 'Resolved'];
    expect(cards).toEqual(parts.map((part) => expect.stringContaining(part)));
  },
  180_000,
);

it.concurrent(
  'adds the verdict once to each PagerDuty incident that it came from, and a correction after it',
  async () => {
    const [pagerduty, { operator: client }] = await Promise.all([started(startPagerDuty('P1', 'P2')), undiagnosed()]);
    await client.createConnection({ name: 'Metrics', kind: 'prometheus', url: billing.prometheus.url });
    const settings = { ...pagerduty.settings, from: 'nobody@example.com' };
    const channel = await client.createChannel({ name: 'Pager', kind: 'pagerduty', settings });
    expect((await client.testChannel({ id: channel.id })).error).toContain('No user');
    await client.updateChannel({ id: channel.id, settings: pagerduty.settings });
    expect(await client.testChannel({ id: channel.id })).toEqual({ ok: true });

    const trigger = (id) => {
      const data = {
        id,
        type: 'incident',
        title: 'WebSlow',
        service: { summary: 'web' },
        created_at: billing.alert.startsAt,
      };
      const event = { event_type: 'incident.triggered', data };
      return client.ingestAlerts({ format: 'pagerduty', body: JSON.stringify({ event }) });
    };
    await trigger('P1');
    const [{ incidentId: id, status }] = await settled(client);
    expect(status).toBe('skipped');
    pagerduty.hangUps = 1;
    const diagnosis = await client.diagnoseIncident({ id });
    const { headline } = await client.waitForDiagnostic(diagnosis.id);
    await trigger('P2');
    await eventually(() => pagerduty.notes.P2.length);
    const note = {
      content: expect.stringMatching(new RegExp(`^Inquest: .*billing.*Next.*/incidents/${id}$`, 's')),
    };
    expect(pagerduty.notes).toMatchObject({ P1: [note], P2: [note] });
    expect(pagerduty.notes.P1[0].content).toContain(headline);

    await eventually(() => client.reviewCase({ id: diagnosis.id, cause: 'An expired token' }));
    await eventually(() => pagerduty.notes.P2.length === 2);
    expect(pagerduty.notes.P1).toMatchObject([note, { content: expect.stringMatching(/^Inquest: An expired token/) }]);
  },
  180_000,
);

it.concurrent(
  'finds out by itself that a chat works again, and posts the open incidents that it missed',
  async () => {
    const [feishu, { operator: client, workspaceId }] = await Promise.all([started(startFeishu()), undiagnosed()]);
    await client.createChannel({ name: 'On call', kind: 'feishu', settings: feishu.settings('oc_1') });
    feishu.refusals.push(...Array(50).fill(230002));
    await fire(client, alertOf('First'), alertOf('Second'));
    await eventually(async () => (await client.listIncidents({})).items.every(({ skipped }) => skipped));
    await eventually(async () => (await client.listDeliveries({ status: 'failed' })).items.length === 2);
    feishu.refusals.length = 0;
    await inquest.sql(
      `UPDATE deliveries SET due_at = now() - interval '2 minutes' WHERE workspace_id = $1 AND title = 'First'`,
      [workspaceId],
    );
    await eventually(() => feishu.messages.length === 2);
    expect((await client.listChannels({})).items).toMatchObject([{ error: null }]);
  },
  120_000,
);

it.concurrent(
  'posts no second card when an incident that ended long ago changes after its delivery has expired',
  async () => {
    const [slack, { operator: client, workspaceId }] = await Promise.all([started(startSlack()), undiagnosed()]);
    await client.createChannel({ name: 'On call', kind: 'slack', settings: slack.settings('C01') });
    const alert = alertOf('Ancient');
    await fire(client, alert);
    await client.resolveIncident({ id: (await settled(client))[0].incidentId });
    await eventually(() => shown(slack.messages[0]).includes('Resolved'));
    await settled(client);
    await inquest.sql(`UPDATE incidents SET resolved_at = now() - interval '9 days' WHERE workspace_id = $1`, [
      workspaceId,
    ]);
    await inquest.sql('DELETE FROM deliveries WHERE workspace_id = $1', [workspaceId]);
    await fire(client, { ...alert, status: 'resolved', endsAt: new Date() }, alertOf('Fresh'));
    expect(await settled(client)).toMatchObject([{ title: 'Fresh' }]);
  },
  120_000,
);

it.concurrent(
  "finds a lost post on a later page of Slack's history, posts if it may not look, and overlaps its sockets",
  async () => {
    const [slack, { operator: client }] = await Promise.all([started(startSlack()), undiagnosed()]);
    const { id } = await client.createChannel({ name: 'On call', kind: 'slack', settings: slack.settings('C01') });
    await client.testChannel({ id });
    slack.faults.push('hang up');
    await fire(client, alertOf('First'));
    await settled(client);
    expect(slack.messages).toHaveLength(2);

    slack.readRefusal = 'not_allowed_token_type';
    slack.faults.push(1);
    await fire(client, alertOf('Second'));
    await eventually(() => slack.messages.length === 3);

    const old = await eventually(() => slack.sockets[0]);
    slack.warn(old);
    await eventually(() => slack.sockets.length === 2);
    expect(old.readyState).toBe(old.OPEN);
  },
  120_000,
);

it.concurrent(
  'tries again while Feishu is still sending, and posts a card without the text that it refuses',
  async () => {
    const [feishu, { operator: client }] = await Promise.all([started(startFeishu()), undiagnosed()]);
    await client.createChannel({
      name: 'On call',
      kind: 'feishu',
      settings: { ...feishu.settings('oc_1'), mention: 'all' },
    });
    feishu.refusals.push(230049);
    await fire(client, alertOf('Bounces', {}, { annotations: { summary: 'Mail to ops@example.com bounces' } }));
    expect(await settled(client)).toMatchObject([{ status: 'sent' }]);
    expect(shown(feishu.messages[0])).toMatch(/^(?!.*Mail to).*Bounces.*<at id=all>.*Open the incident/);
  },
  120_000,
);

it.concurrent(
  'holds back the cards of a storm, counts them on one notice, and still posts a critical one',
  async () => {
    const [slack, { operator: client }] = await Promise.all([started(startSlack()), undiagnosed()]);
    await client.createChannel({ name: 'All', kind: 'slack', minLevel: 'warning', settings: slack.settings('C01') });
    await fire(client, ...Array.from({ length: 40 }, (_, at) => alertOf(`Noise${at}`, { severity: 'warning' })));
    await eventually(() => slack.messages.some((message) => shown(message).includes('30 more incidents')), 100_000);
    await fire(client, alertOf('Outage'));
    await eventually(() => shown(slack.messages.at(-1)).includes('Outage'));
    expect(slack.messages).toHaveLength(12);
    const [held] = (await client.listDeliveries({ status: 'held' })).items;
    await client.resendDelivery({ id: held.id });
    await eventually(() => slack.messages.length === 13);
  },
  180_000,
);

it.concurrent(
  'posts a held critical incident once there is room, though it does not change',
  async () => {
    const [slack, { operator: client, workspaceId }] = await Promise.all([started(startSlack()), undiagnosed()]);
    await client.createChannel({ name: 'On call', kind: 'slack', settings: slack.settings('C01') });
    await fire(client, ...Array.from({ length: 11 }, (_, at) => alertOf(`Grave${at}`)));
    expect((await settled(client)).filter(({ status }) => status === 'held')).toHaveLength(1);
    await inquest.sql(`UPDATE deliveries SET posted_at = posted_at - interval '1 hour' WHERE workspace_id = $1`, [
      workspaceId,
    ]);
    await eventually(() => slack.messages.length === 12);
  },
  180_000,
);

it.concurrent(
  "signs webhooks, routes them by any alert's labels, and leaves out a private diagnosis",
  async () => {
    const [requests, statuses] = [[], [404]];
    const receiver = await started(
      serveLocally(async (request, response) => {
        requests.push({ headers: request.headers, body: await text(request) });
        response.writeHead(statuses.shift() ?? 204, { location: '/sign-in' }).end();
      }),
    );
    const { operator: client, workspaceId } = await undiagnosed();
    const { id, generated } = await client.createChannel({
      name: 'Hook',
      kind: 'webhook',
      match: ['team=pay*'],
      settings: { url: `${receiver.url}/hook` },
    });
    const events = () => requests.map(({ body, headers }) => new Webhook(generated.secret).verify(body, headers));
    await fire(
      client,
      alertOf('Other', { team: 'search' }),
      alertOf('Shared', { team: 'search' }),
      alertOf('Shared', { team: 'payments' }),
    );
    const [{ incidentId }, ...others] = await settled(client);
    expect(others).toEqual([]);
    expect(requests[1].headers['webhook-id']).toBe(requests[0].headers['webhook-id']);
    expect(events()[1]).toMatchObject({
      type: 'incident.opened',
      data: { incident: { title: 'Shared', alertCount: 2 } },
    });

    const secret = await client.startDiagnostic({ query: 'Mine alone' });
    await inquest.sql('UPDATE incidents SET diagnostic_id = $1 WHERE workspace_id = $2', [secret.id, workspaceId]);
    await client.resolveIncident({ id: incidentId });
    await eventually(() => requests.length === 3);
    expect(events()[2]).toMatchObject({
      type: 'incident.updated',
      data: { incident: { status: 'resolved' }, diagnosis: null },
    });
    expect(requests[2].headers['webhook-id']).not.toBe(requests[1].headers['webhook-id']);
    expect(await client.testChannel({ id })).toEqual({ ok: true });
    expect(events()[3].type).toBe('channel.test');
    statuses.push(303, 410);
    expect((await client.testChannel({ id })).error).toContain('Redirects are not followed');
    await client.resendDelivery({ id: (await settled(client))[0].id });
    expect(await settled(client)).toMatchObject([{ status: 'failed', attempts: 1 }]);
    expect(JSON.stringify(await client.listChannels({}))).not.toMatch(/whsec_|\/hook/);
  },
  120_000,
);

it.concurrent(
  'keeps a resend that is asked for during an attempt that then fails',
  async () => {
    let first;
    const receiver = await started(
      serveLocally((_request, response) => (first ? response.writeHead(204).end() : (first = response))),
    );
    const { operator: client } = await undiagnosed();
    await client.createChannel({ name: 'Hook', kind: 'webhook', settings: { url: receiver.url } });
    await fire(client, alertOf('DiskFull'));
    await eventually(() => first);
    const [{ id }] = (await client.listDeliveries({})).items;
    await client.resendDelivery({ id });
    first.writeHead(410).end();
    expect(await settled(client)).toMatchObject([{ status: 'sent', error: null }]);
  },
  120_000,
);

it.concurrent(
  "sends what a channel's job had given up on, once that job is retried",
  async () => {
    const receiver = await started(serveLocally((_request, response) => response.writeHead(204).end()));
    const { operator: client, workspaceId } = await undiagnosed();
    const channel = { name: 'Hook', kind: 'webhook', settings: { url: receiver.url } };
    await expect(client.createChannel({ ...channel, match: ['env=~(a'] })).rejects.toThrow('regular expression');
    const { id } = await client.createChannel({ ...channel, match: ['service=~"Stuck|Other", severity!=info'] });
    const [{ sealed }] = await inquest.sql('SELECT sealed_settings AS sealed FROM channels WHERE id = $1', [id]);
    const seal = (value) => inquest.sql('UPDATE channels SET sealed_settings = $2 WHERE id = $1', [id, value]);
    await seal('damaged');
    await fire(client, alertOf('Stuck'));
    const job = await eventually(async () => {
      await inquest.sql(`UPDATE outbox SET max_attempts = 1 WHERE workspace_id = $1 AND name = 'drainChannel'`, [
        workspaceId,
      ]);
      return (await client.listFailedJobs({})).items[0];
    });
    expect(await settled(client)).toMatchObject([{ status: 'failed' }]);
    await seal(sealed);
    await client.retryJob({ id: job.id });
    await eventually(async () => (await client.listDeliveries({})).items[0].status === 'sent');
  },
  120_000,
);

it.concurrent.each(PLATFORMS)(
  'outlives any frame on the socket of $kind',
  async ({ kind, start, room, users: [user] }) => {
    const [chat, { operator: client }] = await Promise.all([started(start()), undiagnosed()]);
    await client.createChannel({ name: 'On call', kind, settings: chat.settings(room) });
    await fire(client, alertOf('Odd'));
    const [socket] = await eventually(() => chat.messages.length > 0 && chat.sockets.length > 0 && chat.sockets);
    const click = '{"type":"interactive","payload":{"type":"block_actions","actions":7}}';
    for (const frame of ['null', '7', '[]', '<html>', '{"type":"error"}', click, Buffer.from([255, 0, 7])])
      socket.send(frame);
    await chat.say(chat.messages[0], user, 'Still there?');
    expect(socket.readyState).toBe(socket.OPEN);
  },
  120_000,
);

it.concurrent(
  'does not post what was already firing when its source was added',
  async () => {
    const old = { ...alertOf('Old'), status: { state: 'active' } };
    const [slack, source, { operator: client }] = await Promise.all([
      started(startSlack()),
      started(serveLocally((_, response) => response.end(JSON.stringify([old])))),
      undiagnosed(),
    ]);
    await client.createChannel({ name: 'On call', kind: 'slack', settings: slack.settings('C01') });
    await client.createAlertSource({ name: 'Alerts', kind: 'alertmanager', url: source.url });
    await eventually(async () => (await client.listIncidents({})).items.length === 1);
    await fire(client, alertOf('New'));
    expect(await settled(client)).toMatchObject([{ title: 'New' }]);
  },
  120_000,
);

it("refuses a wrong setting by name, an admin's private address, and a move that would carry tokens along", async () => {
  const [slack, second, { operator, client }] = await Promise.all([
    started(startSlack()),
    started(startSlack()),
    addWorkspace(inquest),
  ]);
  const create = (as, settings) =>
    as.createChannel({
      name: randomUUID(),
      kind: 'slack',
      enabled: false,
      settings: { ...slack.settings('C01'), ...settings },
    });
  await expect(create(operator, { channel: '#alerts' })).rejects.toThrow(/settings.channel: must be the channel's ID/);
  await expect(create(client, {})).rejects.toMatchObject({ code: 'ADDRESS_REFUSED' });
  const { id } = await create(operator, {});
  await expect(operator.updateChannel({ id, settings: { url: second.url } })).rejects.toThrow(/botToken: is required/);
  await client.updateChannel({ id, settings: { channel: 'C02', botToken: '' } });
  expect(await client.testChannel({ id })).toEqual({ ok: true });
  expect(slack.messages).toMatchObject([{ to: 'C02' }]);
});

it('adds no job in a workspace with no channel', async () => {
  const { operator: client, workspaceId } = await addWorkspace(inquest);
  await fire(client, alertOf('DiskFull'));
  await client.waitForDiagnostic(await eventually(async () => (await client.listIncidents({})).items[0]?.diagnosticId));
  const names = (await inquest.sql('SELECT name FROM outbox WHERE workspace_id = $1', [workspaceId])).map(
    ({ name }) => name,
  );
  expect(names).toContain('admitIncidents');
  expect(names).not.toContain('routeIncidents');
});

it('delivers after a kill -9 what it had accepted', async () => {
  const [slack, { operator: client }] = await Promise.all([started(startSlack()), undiagnosed()]);
  await client.createChannel({ name: 'On call', kind: 'slack', settings: slack.settings('C01') });
  await fire(client, alertOf('First'), alertOf('Second'), alertOf('Third'));
  await eventually(() => slack.messages.length > 0);
  await inquest.kill();
  await inquest.start();
  await settled(client);
  expect(slack.messages).toHaveLength(3);
}, 120_000);
