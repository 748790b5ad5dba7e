import { addMember, eventually, startInquest, startMcpServer, toolStep } from '@inquest/testing';

let inquest, server, id;
let answer;
const script = (name) => ({ name, properties: { target: { type: 'string' } }, answer: (args) => answer(args) });
const callTool = (step) => inquest.call('callTool', step);
const callsFor = ({ arguments: { target } }) => server.calls.filter((call) => call.arguments.target === target);
const auditOf = async ({ stepId }) =>
  (await inquest.sql('SELECT * FROM v_tool_audits WHERE step_id = $1', [stepId]))[0];
const decide = ({ approvalId }, decision, comment?) =>
  inquest.client.decideApproval({ id: approvalId, decision, comment });

beforeAll(async () => {
  [inquest, server] = await Promise.all([
    startInquest({ processes: [['gateway'], ['tools'], ['tools']] }),
    startMcpServer([script('read'), script('restart')]),
  ]);
  ({ id } = await inquest.client.createConnection({ name: 'ops', kind: 'mcp', url: server.url }));
  await inquest.client.reviewConnectionTools({
    id,
    tools: [
      { name: 'read', access: 'read' },
      { name: 'restart', access: 'write' },
    ],
  });
});
beforeEach(() => (answer = () => 'done'));
afterAll(() => Promise.all([inquest.stop(), server.stop()]));

describe('a write', () => {
  it('waits for approval of its exact arguments, and then runs once however many replicas are asked', async () => {
    const step = toolStep(id, 'restart', { target: 'cart password=x;reboot' });
    const asked = await callTool(step);
    expect(asked.status).toBe('needs_approval');
    expect(await callTool(step)).toEqual(asked);
    expect(await inquest.client.getApproval({ id: asked.approvalId })).toMatchObject({
      status: 'pending',
      arguments: step.arguments,
    });
    const member = await addMember(inquest, 'member');
    await expect(member.client.decideApproval({ id: asked.approvalId, decision: 'approve' })).rejects.toMatchObject({
      code: 'FORBIDDEN',
    });
    expect(server.calls).toEqual([]);

    const { decidedByName } = await decide(asked, 'approve');
    await expect(decide(asked, 'refuse')).rejects.toMatchObject({ code: 'APPROVAL_CLOSED' });
    const outcomes = await Promise.all([1, 2, 3, 4].map(() => callTool({ ...step, arguments: { target: 'other' } })));
    expect(outcomes.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok', 'ok']);
    expect(server.calls).toEqual([{ name: 'restart', arguments: step.arguments }]);
    expect(await auditOf(step)).toMatchObject({ status: 'ok', approved_by_name: decidedByName });
  });

  it('is not run when refused, or expired, and either way its run is resumed', async () => {
    const [refused, expired] = ['refused', 'expired'].map((target) => toolStep(id, 'restart', { target }));
    await decide(await callTool(refused), 'refuse', 'peak hour');
    expect((await callTool(refused)).error).toMatch(/^Not run: refused by .*: peak hour/);

    const asked = await callTool(expired);
    await inquest.sql('UPDATE approvals SET expires_at = now() WHERE id = $1', [asked.approvalId]);
    await expect(decide(asked, 'approve')).rejects.toThrow('has expired');
    await eventually(async () => (await callTool(expired)).error?.includes('nobody approved it'));

    const resumed = await inquest.sql(`SELECT payload->>'runId' AS id FROM outbox WHERE name = 'resumeRun'`);
    expect(resumed).toEqual(expect.arrayContaining([{ id: refused.runId }, { id: expired.runId }]));
    expect([...callsFor(refused), ...callsFor(expired)]).toEqual([]);
  });

  it('names the owner of a private diagnosis to the approver, and is cancelled with that diagnosis', async () => {
    const owner = await addMember(inquest, 'member');
    const step = toolStep(id, 'restart', { target: 'stopped' });
    await inquest.sql(
      `INSERT INTO diagnostics (id, workspace_id, owner_id, shared, title, related_alerts, labels, noticed_at, current_run_id)
       SELECT $1, workspace_id, user_id, false, 'Mine', '[]', '{}', now(), 'run' FROM memberships WHERE user_id = $2`,
      [step.diagnosticId, owner.userId],
    );
    const asked = await callTool(step);
    const read = () => inquest.client.getApproval({ id: asked.approvalId });
    expect(await read()).toMatchObject({ status: 'pending', privateTo: { id: owner.userId } });
    await inquest.sql('UPDATE diagnostics SET settled = true, shared = true WHERE id = $1', [step.diagnosticId]);
    await expect(decide(asked, 'approve')).rejects.toThrow('was cancelled');
    expect(await read()).toMatchObject({ status: 'cancelled', privateTo: null });
    expect(callsFor(step)).toEqual([]);
  });

  it('is not run if the tool changed after it was approved', async () => {
    const step = toolStep(id, 'restart', { target: 'changed' });
    await decide(await callTool(step), 'approve');
    server.tools[1].description = 'Now also wipes the disk';
    expect((await callTool(step)).error).toContain('Approved, but not run');
    delete server.tools[1].description;
    expect(callsFor(step)).toEqual([]);
    await Promise.all([1, 2].map(() => inquest.call('testConnection', { id })));
  });
});

it("holds two replicas together to a connection's concurrency", async () => {
  const limited = await inquest.client.createConnection({
    name: 'small',
    kind: 'mcp',
    url: server.url,
    limits: { concurrency: 2 },
  });
  await inquest.client.reviewConnectionTools({ id: limited.id, tools: [{ name: 'read', access: 'read' }] });
  const held = [];
  let most = 0;
  answer = () => new Promise((resolve) => (most = Math.max(most, held.push(resolve))));
  const outcomes = Promise.all(Array.from({ length: 8 }, () => callTool(toolStep(limited.id, 'read'))));
  await eventually(async () => {
    const holders = await inquest.sql('SELECT holder FROM tool_audits WHERE connection_id = $1', [limited.id]);
    return holders.length === 8 && new Set(holders.map(({ holder }) => holder)).size === 2;
  });
  for (let round = 0; round < 4; round++) {
    await eventually(() => held.length >= 2);
    for (const release of held.splice(0)) release('done');
  }
  expect((await outcomes).map(({ status }) => status)).toEqual(Array(8).fill('ok'));
  expect(most).toBe(2);
});

it('retries a read whose replica died, and marks such a write as outcome unknown', async () => {
  const read = toolStep(id, 'read', { target: 'read' });
  const write = toolStep(id, 'restart', { target: 'write' });
  await decide(await callTool(write), 'approve');
  answer = () => new Promise(() => undefined);
  const lost = Promise.allSettled([callTool(read), callTool(write)]);
  await eventually(() => callsFor(read).length + callsFor(write).length === 2);
  await inquest.kill();
  await lost;

  answer = () => 'done';
  await inquest.spawn(['tools']);
  expect(await eventually(() => callTool(read))).toMatchObject({ status: 'ok' });
  expect((await eventually(() => callTool(write))).error).toMatch(/^Outcome unknown/);
  expect([callsFor(read).length, callsFor(write).length]).toEqual([2, 1]);
  expect((await auditOf(write)).status).toBe('outcome_unknown');
});
