import type { InquestClient } from '@inquest/client';
import type { Diagnostic } from '@inquest/contracts';
import {
  addMember,
  baseWith,
  cookieClient,
  eventually,
  pdfOf,
  startSlack,
  untilIndexed,
  type ModelRequest,
  type TestInquest,
  type TestPerson,
} from '@inquest/testing';
import type { Release } from './answers';
import { TOKEN, type Surroundings } from './surroundings';

const credentials = { bearerToken: TOKEN };

export function push(client: InquestClient, ...alerts: object[]): Promise<unknown> {
  const firing = { status: 'firing', startsAt: new Date().toISOString() };
  const body = JSON.stringify({ version: '4', alerts: alerts.map((alert) => ({ ...firing, ...alert })) });
  return client.ingestAlerts({ format: 'alertmanager', body });
}

export async function addPeople(inquest: TestInquest, client: InquestClient): Promise<TestPerson> {
  const member = await addMember(inquest, 'member', client);
  await addMember(inquest, ['audit:read', 'alerts:read'], client);
  await client.removeMember({ id: (await addMember(inquest, 'viewer', client)).userId });
  await client.createInvitation({ email: 'invited@example.com', role: 'viewer' });
  // An invitation would otherwise run out a week after the recording.
  await inquest.sql(`UPDATE invitations SET expires_at = '2100-01-01'`);
  await client.createKey({ name: 'Alertmanager', scopes: ['alerts:ingest'], expiresAt: '2100-01-01T00:00:00Z' });
  await client.revokeKey(await client.createKey({ name: 'Leaked' }));
  await client.addAllowedRange({ cidr: '127.0.0.1', note: 'This host' });
  await cookieClient(inquest.url)
    .signIn({ email: member.email, password: 'not the password' })
    .catch(() => undefined);
  await client.updateWorkspace({ settings: { retention: { failedJobs: 3650 } } });
  return member;
}

export async function addSettings(client: InquestClient): Promise<{ webhookId: string }> {
  await client.createConnection({ name: 'Metrics', kind: 'prometheus', url: 'http://metrics.test', credentials });
  const { id } = await client.createConnection({ name: 'ops', kind: 'mcp', url: 'http://ops.test/mcp', credentials });
  await client.reviewConnectionTools({
    id,
    tools: [
      { name: 'logs', access: 'read' },
      { name: 'restart', access: 'write' },
    ],
  });
  await client.createAlertSource({ name: 'Rules', kind: 'prometheus', url: 'http://metrics.test', credentials });
  await client.createAlertSender({ name: 'Sentry', format: 'sentry', signingSecret: TOKEN });
  await client.createAlertSender({ name: 'Cron', format: 'generic', mapping: { name: 'job', severity: 'level' } });
  await client.updateIncidentRules({
    rules: [
      { name: 'The shop', match: ['service=web'], action: 'diagnose' },
      { name: 'The rest', action: 'skip' },
    ],
    hourlyCap: 50,
  });
  await client.createAgent({ name: 'Databases', instructions: 'Look at locks first.', maxToolCalls: 5 });
  await client.setBudget({ cost: 100, tokens: null });
  const settings = { url: 'http://hook.test/incidents' };
  return { webhookId: (await client.createChannel({ name: 'Hook', kind: 'webhook', settings })).id };
}

export async function addKnowledge(client: InquestClient, member: TestPerson): Promise<void> {
  await baseWith(client, {
    'WebSlow.md': '# WebSlow\n\nWhen web is slow, look at billing.\n\n```promql\nup\n```\n\npassword: hunter2hunter2',
    '磁盘.md': '# 磁盘已满\n\n先清理旧日志，再扩容。',
    'certificates.pdf': pdfOf([
      [20, 'Certificates'],
      [10, 'Renew a certificate two weeks before it expires.'],
    ]),
    'broken.pdf': 'This is no PDF.',
  });
  const { id } = await member.client.createKnowledgeBase({ name: 'Notes', personal: true });
  await member.client.addDocuments({ id, name: 'mine.md', content: '# Queues\n\nDrain the queue before a restart.' });
  await untilIndexed(member.client, id);
}

export async function addAlerts(client: InquestClient): Promise<void> {
  const incidentOf = async (search: string): Promise<{ id: string }> =>
    eventually(async () => (await client.listIncidents({ search })).items[0]);
  const alertOf = (alertname: string, more = {}): object => ({
    labels: { alertname, service: alertname, severity: 'warning' },
    startsAt: new Date().toISOString(),
    ...more,
  });
  const open = alertOf('Open');
  const recovered = alertOf('Recovered');
  await push(client, open, recovered, alertOf('Seen'), alertOf('Closed'), alertOf('Merged'));
  await push(client, open);
  await push(client, { ...recovered, status: 'resolved', endsAt: new Date().toISOString() });
  await client.acknowledgeIncident(await incidentOf('Seen'));
  await client.resolveIncident(await incidentOf('Closed'));
  await client.mergeIncidents({ id: (await incidentOf('Open')).id, incidentIds: [(await incidentOf('Merged')).id] });
  await client.ingestAlerts({ format: 'generic', sender: 'Cron', body: '{"job": "Backup", "level": "info"}' });
  await client.ingestAlerts({ format: 'alertmanager', body: 'not JSON' }).catch(() => undefined);
  await client.recordChange({ service: 'search', description: 'Version 2', time: '2025-06-02T11:40:00Z' });
}

/** An incident that is diagnosed and posted to Slack, where one person votes and links their account. */
export async function addChat(
  inquest: TestInquest,
  client: InquestClient,
  { hosts, alert }: Surroundings,
  member: TestPerson,
): Promise<{ stop(): Promise<void> }> {
  const slack = await startSlack();
  hosts.set('slack.test', slack.url);
  const settings = { ...slack.settings('C01'), url: 'http://slack.test/api' };
  await client.createChannel({ name: 'On call', kind: 'slack', settings });
  await push(client, alert);
  const card = await eventually(() => slack.messages.find(({ versions }) => versions.at(-1)?.includes('👎')));
  await slack.press(card, 'U1', '👎');
  const linkFor = async (user: string): Promise<string> => {
    await slack.say(card, user, 'Why?');
    const whispers = (): string => JSON.stringify(slack.messages.filter(({ to }) => to === user));
    return eventually(() => /link-chat#token=(\w+)/.exec(whispers())?.[1]);
  };
  const browser = cookieClient(inquest.url);
  await browser.signIn(member);
  await browser.acceptChatLink({ token: await linkFor('U1') });
  await linkFor('U2');
  return slack;
}

const finished = async (client: InquestClient, started: Promise<{ id: string }>): Promise<Diagnostic> =>
  client.waitForDiagnostic((await started).id);

function agree({ messages }: ModelRequest): string {
  const finding = /\[E\d+\](?= finding on billing)/.exec(messages.map(({ content }) => content).join('\n'))?.[0];
  return `HYPOTHESIS supported: billing is overloaded ${finding}\nCAUSE: billing | latency | billing became slower. ${finding}\nNEXT: Raise the size of the pool.`;
}

export async function addDiagnoses(
  client: InquestClient,
  { alert, model }: Surroundings,
  member: TestPerson,
): Promise<Release['diagnostics']> {
  const asked = { alert, from: '2025-06-02T11:50:00Z', to: '2025-06-02T12:00:00Z' };
  const sample = await finished(client, client.startSampleDiagnostic());
  const live = await finished(client, client.startDiagnostic(asked));
  await client.shareDiagnostic({ id: live.id, shared: true });
  await eventually(() => client.reviewCase({ id: live.id, confirmed: true, fix: 'Restarted billing.' }));
  const question = await finished(member.client, member.client.startDiagnostic({ query: 'Why is the queue long?' }));
  await client.deleteDiagnostic(await finished(client, client.startDiagnostic({ query: 'A mistake' })));

  const server = { baseUrl: 'http://model.test/v1', apiKey: TOKEN, inputPrice: 1, outputPrice: 2 };
  await client.createModel({ name: 'Chat', model: 'chat', ...server });
  await client.createModel({ name: 'Embeddings', model: 'embed', kind: 'embedding', ...server });
  const call = (name: string): { calls: { name: string; arguments: object }[] } => ({
    calls: [{ name, arguments: { service: 'billing' } }],
  });
  model.play(call('ops_logs'), call('ops_restart'), agree);
  const { id } = await client.startDiagnostic(asked);
  const approval = await eventually(async () => (await client.listApprovals({ status: 'pending' })).items[0]);
  await client.decideApproval({ id: approval.id, decision: 'approve', comment: 'Go ahead.' });
  const withModel = await client.waitForDiagnostic(id);
  model.play('The pool of billing is too small.');
  await client.askFollowUp({ id, content: 'Why did it slow down?' });
  await client.waitForDiagnostic(id);
  await eventually(() => client.reviewCase({ id, cause: 'A pool that was too small' }));

  const vote = (voter: InquestClient, { report }: Diagnostic): Promise<{ id: string }> =>
    voter.castVote({ id: report?.messageId ?? '', reason: 'NOT_SOLVED', comment: 'It missed the pool.' });
  const agentId = withModel.agentId ?? '';
  const experiences = [{ content: 'Look at connection pools.' }];
  await client.convertFeedback({ feedbackIds: [(await vote(client, withModel)).id], agentId, experiences });
  await client.dismissFeedback({ feedbackIds: [(await vote(member.client, question)).id] });
  await client.castVote({ id: sample.report?.messageId ?? '', reason: 'WRONG_RESULT' });
  await client.addExperience({ id: agentId, content: 'Releases go out on Mondays.' });
  return { sample: sample.id, live: live.id, withModel: id };
}
