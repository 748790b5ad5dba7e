import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  addMember,
  addWorkspace,
  CLI,
  baseWith,
  eventually,
  freePort,
  noisy,
  readEvents,
  Recording,
  serveLocally,
  startInquest,
  startPrometheus,
  startSlowBilling,
} from '@inquest/testing';

let inquest, client, prometheus, alert, silent;
beforeAll(async () => {
  [inquest, { prometheus, alert }, silent] = await Promise.all([
    startInquest(),
    startSlowBilling(),
    serveLocally(() => {}),
  ]);
  client = inquest.client;
  await client.addAllowedRange({ cidr: '127.0.0.1/32' });
  await client.createConnection({ name: 'Metrics', kind: 'prometheus', url: prometheus.url });
});
afterAll(() => Promise.all([inquest.stop(), prometheus.stop(), silent.stop()]));

const diagnose = async (as = client, input = { alert }) => as.waitForDiagnostic((await as.startDiagnostic(input)).id);
const textOf = ({ report }, kind) =>
  report.sections
    .find((section) => section.kind === kind)
    ?.claims.map((claim) => claim.text)
    .join('\n');
const moveToYesterday = ({ id }) =>
  inquest.sql(`UPDATE diagnostics SET noticed_at = noticed_at - interval '1 day' WHERE id = $1`, [id]);
async function workspaceWith(...urls) {
  const workspace = await addWorkspace(inquest);
  for (const [index, url] of urls.entries())
    await workspace.client.createConnection({ name: `Source ${index}`, kind: 'prometheus', url });
  return workspace.client;
}

it('gives the sample no link to the machine that it was recorded on', async () => {
  const { id } = await client.waitForDiagnostic((await client.startSampleDiagnostic()).id);
  const { evidence } = await client.getEvidenceChain({ id });
  expect(new Set(evidence.map(({ link, finding }) => link ?? finding?.link ?? null))).toEqual(new Set([null]));
});

describe('a question about a long range', () => {
  const HOUR = 3600;
  const began = Math.floor(Date.now() / 1000) - 7 * HOUR;
  let day, asker;
  beforeAll(async () => {
    const period = { from: -8 * HOUR, to: 7 * HOUR, interval: 60 };
    day = await startSlowBilling(began + 600, { lasts: 600, period });
    asker = await workspaceWith(day.prometheus.url);
  });
  afterAll(() => day.prometheus.stop());

  it('finds ten bad minutes hours ago, and diagnoses those', async () => {
    const { id, trouble, suspects, verdict, analysis } = await diagnose(asker, {
      query: 'was web slow in the last 12 hours?',
    });
    expect([verdict, suspects[0].name]).toEqual(['root_cause', 'billing']);
    expect(Date.parse(trouble.to) - Date.parse(trouble.from)).toBeLessThanOrEqual(1800_000);
    expect(Math.abs(Date.parse(analysis.onset) / 1000 - began)).toBeLessThanOrEqual(120);
    const again = await asker.waitForDiagnostic((await asker.rerunDiagnostic({ id })).id);
    expect(again.suspects[0].name).toBe('billing');
  });

  it('names no cause for a range that leaves them out', async () => {
    const result = await diagnose(asker, { query: 'was web slow in the last 4 hours?' });
    expect(result).toMatchObject({ status: 'succeeded', verdict: 'inconclusive', trouble: null });
  });
});

it('diagnoses the trouble at the moment that a question names, and not a worse one just before', async () => {
  const zero = Math.floor(Date.now() / 60_000) * 60 - 3600;
  const recording = new Recording(zero, { from: -5400, to: 1200, interval: 15 });
  const billing = (second) => 0.02 + (second >= -270 && second < -150 ? 2 : 0);
  const search = (second) => 0.03 + (second >= -45 && second < 120 ? 0.8 : 0);
  const web = (second) => 0.04 + billing(second) + search(second);
  for (const [service, mean] of Object.entries({ web, billing, search })) {
    const calls = [noisy(20, service), noisy(mean, service)];
    recording.histogram('http_server_request_duration_seconds', { service }, ...calls);
    if (service !== 'web')
      recording.histogram(
        'http_client_request_duration_seconds',
        { service: 'web', server_address: service },
        ...calls,
      );
  }
  const source = await startPrometheus({ openMetrics: recording.openMetrics });
  const asker = await workspaceWith(source.url);
  const askAt = (second) =>
    diagnose(asker, { query: `why was web slow at ${new Date((zero + second) * 1000).toISOString()}?` });
  const results = await Promise.all([askAt(0), askAt(-180)]).finally(() => source.stop());
  expect(results.map(({ suspects }) => suspects[0].name)).toEqual(['search', 'billing']);
}, 120_000);

describe('a diagnosis of an alert', () => {
  let result, chain;
  beforeAll(async () => {
    result = await diagnose();
    chain = await client.getEvidenceChain({ id: result.id });
  });

  it('names the service behind the one that alerted', () => {
    expect(result).toMatchObject({ status: 'succeeded', partial: false, verdict: 'root_cause', planOrigin: 'generic' });
    expect(result.suspects[0]).toMatchObject({ kind: 'service', name: 'billing' });
    expect(textOf(result, 'runbook')).toContain('No runbook matched');
  });

  it('links each finding to stored evidence, whose query gives data in Prometheus', async () => {
    const claims = result.report.sections
      .flatMap((section) => section.claims)
      .filter(({ role }) => role === 'reason' || role === 'impact');
    for (const { id } of claims) {
      const { evidenceId } = chain.reportEvidenceLinks.find(({ claimId }) => claimId === id);
      const { query, to, stepId } = chain.evidence.find((item) => item.id === evidenceId);
      expect(chain.toolAudits.find((audit) => audit.stepId === stepId).status).toBe('ok');
      const reply = await (
        await fetch(`${prometheus.url}/api/v1/query?${new URLSearchParams({ query, time: to })}`)
      ).json();
      expect(reply.data.result).not.toEqual([]);
    }
    expect(claims.length).toBeGreaterThan(0);
  });

  it('leaves evidence and a checkpoint for each step, and an audit for each call', () => {
    for (const { id, kind } of chain.steps) {
      const has = (rows) => rows.some(({ stepId }) => stepId === id);
      expect([kind, has(chain.evidence), has(chain.checkpoints), has(chain.toolAudits)]).toEqual([
        kind,
        true,
        true,
        kind === 'tool' || kind === 'retrieval',
      ]);
    }
    expect([...new Set(chain.checkpoints.filter(({ stepId }) => !stepId).map(({ phase }) => phase))]).toEqual([
      'plan',
      'execute',
      'analyse',
      'replan',
      'report',
    ]);
  });

  it('streams just what it stored, numbered from 1', async () => {
    const events = await readEvents(client, result.id);
    expect(events.map(({ sequence }) => sequence)).toEqual(
      Array.from({ length: result.lastSequence }, (_, index) => index + 1),
    );
    expect(events.flatMap((event) => event.evidence ?? []).sort((a, b) => a.number - b.number)).toEqual(chain.evidence);
    expect([...new Map(events.flatMap(({ step }) => (step ? [[step.id, step]] : []))).values()]).toEqual(chain.steps);
    expect(events.slice(-3)).toMatchObject([
      { type: 'report', messageId: result.report.messageId },
      { status: 'succeeded' },
      { type: 'complete' },
    ]);
  });

  it('exports a snapshot that ranks the same offline, and as an upload', async () => {
    const bytes = Buffer.from(await (await client.exportSnapshot({ id: result.id })).arrayBuffer());
    const folder = mkdtempSync(join(tmpdir(), 'inquest-export-'));
    writeFileSync(join(folder, 'snapshot.zip'), bytes);
    const offline = JSON.parse(
      spawnSync(process.execPath, [CLI, 'analyze', join(folder, 'snapshot.zip'), '--json']).stdout,
    );
    rmSync(folder, { recursive: true });
    const { id } = await client.startSnapshotDiagnostic({
      files: [{ name: 'snapshot.zip', contentType: 'application/zip', base64: bytes.toString('base64') }],
    });
    const ranking = ({ suspects }) => suspects.map(({ name, confidence }) => [name, confidence]);
    expect([ranking(offline), ranking(await client.waitForDiagnostic(id))]).toEqual([ranking(result), ranking(result)]);
  });

  it('becomes a case, which is similar to a later outage and not to its own', async () => {
    await eventually(
      async () => (await inquest.sql('SELECT FROM cases WHERE diagnostic_id = $1', [result.id])).length > 0,
    );
    const again = await client.waitForDiagnostic((await client.rerunDiagnostic({ id: result.id })).id);
    expect(textOf(again, 'similar')).toBeUndefined();
    await moveToYesterday(result);
    expect(textOf(await diagnose(), 'similar')).toContain('billing is slow');
  });
});

it('follows a runbook, runs its query, and leaves its other commands to a person', async () => {
  const own = await workspaceWith(prometheus.url);
  const { id } = await own.createKnowledgeBase({ name: 'Runbooks' });
  const content =
    '# WebSlow\n\nWeb is slow.\n\n```promql\nsum(rate(http_server_request_duration_seconds_count[5m]))\n```\n\n```sh\nsystemctl restart web\n```\n';
  await own.addDocuments({ id, name: 'web-slow.md', content });
  await eventually(async () => (await own.listDocuments({ id })).items[0].status === 'indexed');
  const result = await diagnose(own);
  expect(result.planOrigin).toBe('runbook');
  expect(result.report.sections.find(({ kind }) => kind === 'runbook').claims).toMatchObject([
    { text: expect.stringContaining('web-slow.md'), evidenceIds: [expect.any(String)] },
    {
      text: expect.stringMatching(/^Ran this check\. The value (was|went from) \d/),
      command: expect.stringContaining('rate('),
    },
    { text: 'Not run; left for a person.', command: 'systemctl restart web' },
  ]);
});

it("searches by the cause too, and runs that runbook's checks on the suspect", async () => {
  const own = await workspaceWith(prometheus.url);
  const query = 'sum(rate(http_server_request_duration_seconds_count{job="$SERVICE"}[5m]))';
  await baseWith(own, {
    'web-slow.md': '# WebSlow\n\nLook at the dashboard.',
    'billing.md': `# Billing is slow to respond\n\nIts latency rises when the card network is slow.\n\n\`\`\`promql\n${query}\n\`\`\``,
  });
  const result = await diagnose(own);
  expect(result.report.sections.find(({ kind }) => kind === 'runbook').claims).toMatchObject([
    { text: expect.stringContaining('web-slow.md') },
    { text: 'A search by the cause found the runbook billing.md.', evidenceIds: [expect.any(String)] },
    { text: expect.stringMatching(/^Ran this check/), command: expect.stringContaining('job="billing"') },
  ]);
  expect(result.report.markdown).toContain('Read the runbook billing.md');
});

it('takes a question with a service and a range', async () => {
  const from = new Date(Date.parse(alert.startsAt) - 120_000).toISOString();
  const result = await diagnose(client, { query: 'why is it slow?', service: 'orders', from });
  expect([result.verdict, result.suspects[0].name]).toEqual(['root_cause', 'billing']);
});

it('fails, with a report that says why, when there is no source or none answers', async () => {
  const [none, down] = [
    await diagnose(await workspaceWith()),
    await diagnose(await workspaceWith(`http://127.0.0.1:${await freePort()}`)),
  ];
  expect([none, down]).toMatchObject([
    { status: 'failed', verdict: 'inconclusive', suspects: [] },
    { status: 'failed', partial: false },
  ]);
  expect(textOf(none, 'gaps')).toContain('no data source is connected');
  expect(textOf(down, 'gaps')).toMatch(/no data source answered[^]*refused the connection/);
});

it('succeeds in part when one source fails, with the gap at the head of the report', async () => {
  const result = await diagnose(await workspaceWith(prometheus.url, `http://127.0.0.1:${await freePort()}`));
  expect(result).toMatchObject({ status: 'succeeded', partial: true, verdict: 'root_cause' });
  expect(result.report.sections[0].claims[0].text).toMatch(/^Source 1: \w+ failed/);
});

it('stops when cancelled, and writes nothing more', async () => {
  const own = await workspaceWith(silent.url);
  const { id } = await own.startDiagnostic({ alert });
  await eventually(async () =>
    (await own.getEvidenceChain({ id })).toolAudits.some(({ status }) => status === 'started'),
  );
  expect(await own.cancelDiagnostic({ id })).toMatchObject({ status: 'cancelled' });
  const events = await readEvents(own, id);
  await eventually(
    async () => !(await inquest.sql("SELECT 1 FROM outbox WHERE name = 'advanceRun' AND completed_at IS NULL")).length,
  );
  const { task, steps } = await own.getEvidenceChain({ id });
  expect(task).toMatchObject({ report: null, lastSequence: events.length });
  expect(new Set(steps.filter(({ kind }) => kind === 'tool').map(({ status }) => status))).toEqual(
    new Set(['cancelled']),
  );
});

it('leaves a run alone when the job of an earlier admission comes back', async () => {
  const own = await workspaceWith(silent.url);
  const { id } = await own.startDiagnostic({ alert });
  await eventually(async () => (await own.getDiagnostic({ id })).status === 'running');
  await inquest.sql(
    `INSERT INTO outbox (id, name, workspace_id, payload, max_attempts, due_at)
     SELECT 'earlier', 'advanceRun', workspace_id, json_build_object('runId', id, 'admission', admissions - 1), 6, now()
     FROM runs WHERE diagnostic_id = $1`,
    [id],
  );
  await eventually(
    async () => (await inquest.sql("SELECT completed_at FROM outbox WHERE id = 'earlier'"))[0].completed_at,
  );
  expect(await inquest.sql('SELECT epoch FROM diagnostics WHERE id = $1', [id])).toEqual([{ epoch: 1 }]);
  await own.cancelDiagnostic({ id });
});

it('starts once for one idempotency key, and refuses the key for another request', async () => {
  const replies = await Promise.all([1, 2, 3].map(() => client.startDiagnostic({ alert, idempotencyKey: 'once' })));
  expect(new Set(replies.map(({ id }) => id)).size).toBe(1);
  await expect(client.startDiagnostic({ query: 'other', idempotencyKey: 'once' })).rejects.toMatchObject({
    status: 422,
  });
});

describe('the model of the system', () => {
  let workspace, workspaceId, shared;
  const rows = () =>
    inquest.sql(
      `SELECT id, xmin::text, xmax::text FROM system_entities WHERE workspace_id = $1
       UNION SELECT id, xmin::text, xmax::text FROM system_edges WHERE workspace_id = $1 ORDER BY id`,
      [workspaceId],
    );
  async function runAgain() {
    const [incident] = (await workspace.listIncidents()).items;
    shared = await workspace.waitForDiagnostic((await workspace.diagnoseIncident({ id: incident.id })).id);
  }

  it('learns nothing from a private diagnosis, and entities and edges from a shared one', async () => {
    workspace = await workspaceWith(prometheus.url);
    await diagnose(workspace);
    expect((await workspace.listSystemEntities()).items).toEqual([]);

    await workspace.ingestAlerts({
      format: 'alertmanager',
      body: JSON.stringify({ alerts: [{ ...alert, status: 'firing' }] }),
    });
    const id = await eventually(async () => (await workspace.listIncidents()).items[0].diagnosticId);
    shared = await workspace.waitForDiagnostic(id);
    const first = await workspace.listSystemEntities({ limit: 3 });
    const rest = await workspace.listSystemEntities({ cursor: first.nextCursor });
    const entities = [...first.items, ...rest.items];
    expect(entities.map(({ name, layer }) => `${layer} ${name}`).sort()).toEqual(
      ['billing', 'orders', 'search', 'web'].map((name) => `service ${name}`),
    );
    const { items: edges } = await workspace.listSystemEdges();
    expect(edges.map(({ from, relation, to, origin }) => `${from} ${relation} ${to}, by ${origin}`).sort()).toEqual([
      'orders calls billing, by labels',
      'web calls orders, by labels',
      'web calls search, by labels',
    ]);
    expect(entities.map(({ id }) => id)).toEqual(
      expect.arrayContaining(edges.flatMap((edge) => [edge.fromId, edge.toId])),
    );
    expect(shared.analysis).not.toHaveProperty('entities');
    expect((await client.listSystemEdges()).items).toEqual([]);
    [{ workspaceId }] = await inquest.sql('SELECT workspace_id AS "workspaceId" FROM diagnostics WHERE id = $1', [
      shared.id,
    ]);
  });

  it('neither writes nor locks a row when nothing has changed', async () => {
    const [before, { id }] = [await rows(), shared];
    await runAgain();
    expect(shared.id).not.toBe(id);
    expect(await rows()).toEqual(before);
  });

  it('shows declared and removed edges and aliases at once, and what was found once they are withdrawn', async () => {
    const edges = async () =>
      (await workspace.listSystemEdges()).items.map(({ from, to, origin }) => `${from}>${to} ${origin}`).sort();
    const before = await edges();
    await workspace.createDeclaration({ kind: 'no_edge', entity: 'search', other: 'billing' });
    await workspace.createDeclaration({ kind: 'edge', entity: 'search', other: { name: 'billing' } });
    await workspace.createDeclaration({ kind: 'no_edge', entity: 'web', other: 'search' });
    expect(await edges()).toEqual(['orders>billing labels', 'search>billing declared', 'web>orders labels']);

    await workspace.createDeclaration({ kind: 'alias', entity: 'orders', other: 'search' });
    expect(await edges()).toEqual(['search>billing declared']);
    const { items } = await workspace.listSystemEntities();
    expect(items.map(({ name }) => name).sort()).toEqual(['billing', 'search', 'web']);
    expect(items.find(({ name }) => name === 'search').aliases).toContain('orders');
    const circle = workspace.createDeclaration({ kind: 'alias', entity: 'search', other: 'orders' });
    await expect(circle).rejects.toThrow('orders is itself another name of search');
    await expect(workspace.createDeclaration({ kind: 'edge', entity: 'web' })).rejects.toThrow('name the second');

    await workspace.createDeclaration({ kind: 'edge', entity: 'web', other: 'misspelt' });
    const declared = (await workspace.listDeclarations()).items;
    expect(declared.map(({ matched }) => matched)).toEqual([false, true, true, true]);
    expect((await client.listDeclarations()).items).toEqual([]);
    for (const { id } of declared) await workspace.deleteDeclaration({ id });
    await runAgain();
    expect(await edges()).toEqual(before);
  });

  it('blames nothing where what is never the cause ranks first, and replays so from its snapshot', async () => {
    const mark = await workspace.createDeclaration({ kind: 'never_cause', entity: 'billing' });
    const { id, verdict, suspects, headline } = await diagnose(workspace);
    expect([verdict, suspects]).toEqual(['inconclusive', []]);
    expect(headline).toBe('No cause named: billing ranks first, but is marked as never the cause');
    await workspace.deleteDeclaration({ id: mark.id });
    const file = await workspace.exportSnapshot({ id });
    const files = [
      {
        name: 'snapshot.zip',
        contentType: 'application/zip',
        base64: Buffer.from(await file.arrayBuffer()).toString('base64'),
      },
    ];
    const replayed = await client.waitForDiagnostic((await client.startSnapshotDiagnostic({ files })).id);
    expect(replayed.headline).toBe(headline);
  });

  it('leaves out what was not seen for 90 days, until it is seen again', async () => {
    for (const table of ['system_entities', 'system_edges'])
      await inquest.sql(`UPDATE ${table} SET seen_at = now() - interval '91 days' WHERE workspace_id = $1`, [
        workspaceId,
      ]);
    expect([(await workspace.listSystemEntities()).items, (await workspace.listSystemEdges()).items]).toEqual([[], []]);
    await runAgain();
    expect(await inquest.sql('SELECT FROM v_call_graph WHERE workspace_id = $1', [workspaceId])).toHaveLength(3);
  });
});

describe('a shared diagnosis', () => {
  let admin, owner, colleague;
  beforeAll(async () => {
    admin = await workspaceWith(prometheus.url);
    owner = (await addMember(inquest, 'member', admin)).client;
    colleague = (await addMember(inquest, 'member', admin)).client;
  });
  const readBy = async (as, id) =>
    [await as.getDiagnostic({ id }), await as.getEvidenceChain({ id }), await readEvents(as, id)].map((reply) =>
      [...new Set(JSON.stringify(reply).match(/Earlier\w+/g))].sort(),
    );

  it('shows each reader only the similar incidents that they may see now', async () => {
    const first = await diagnose(owner, { alert });
    await owner.reviewCase({ id: first.id, cause: 'EarlierCause', fix: 'EarlierFix' });
    const second = await diagnose(owner, { alert });
    await owner.getCase({ id: second.id });
    await Promise.all([first, second].map(moveToYesterday));
    const { id, report } = await diagnose(owner, { alert });
    await owner.shareDiagnostic({ id, shared: true });
    const all = Array(3).fill(['EarlierCause', 'EarlierFix']);
    const none = [[], [], []];
    expect([await readBy(owner, id), await readBy(colleague, id)]).toEqual([all, none]);
    const shown = await colleague.getDiagnostic({ id });
    expect(shown.report.markdown).toBe(report.markdown.replace(/## Similar[^#]*/, ''));

    // The case's latest occurrence is shared, but its cause and fix were written on the first.
    await owner.shareDiagnostic({ id: second.id, shared: true });
    expect(await readBy(colleague, id)).toEqual(none);
    await owner.shareDiagnostic({ id: first.id, shared: true });
    expect(await readBy(colleague, id)).toEqual(all);
    await owner.deleteDiagnostic({ id: first.id });
    expect([await readBy(owner, id), await readBy(colleague, id)]).toEqual([none, none]);
  });

  it('lists the personal things that it read, and is shared only when told to include them', async () => {
    const base = await owner.createKnowledgeBase({ name: 'Notes' });
    await owner.addDocuments({ id: base.id, name: 'mine.md', content: '# WebSlow\n\nWeb is slow. Ask me.' });
    await eventually(async () => (await owner.listDocuments({ id: base.id })).items[0].status === 'indexed');
    await owner.createConnection({ name: 'Own metrics', kind: 'prometheus', url: prometheus.url });
    const { id } = await diagnose(owner);
    await owner.deleteKnowledgeBase({ id: base.id });
    await expect(owner.shareDiagnostic({ id, shared: true })).rejects.toMatchObject({
      status: 409,
      problem: {
        personal: [
          { kind: 'document', name: 'mine.md' },
          { kind: 'connection', name: 'Own metrics' },
        ],
      },
    });
    await expect(colleague.getDiagnostic({ id })).rejects.toMatchObject({ status: 404 });
    await owner.shareDiagnostic({ id, shared: true, includePersonal: true });
    expect((await colleague.getDiagnostic({ id })).planOrigin).toBe('runbook');
  });

  it('also lists what a run that is under way may yet read', async () => {
    await colleague.createKnowledgeBase({ name: 'Unread' });
    await colleague.createConnection({ name: 'Silent', kind: 'prometheus', url: silent.url });
    const { id } = await colleague.startDiagnostic({ alert });
    await expect(colleague.shareDiagnostic({ id, shared: true })).rejects.toThrow('knowledge base "Unread"');
    await colleague.cancelDiagnostic({ id });
  });
});

it('is private until shared, and gone with all that it stored once deleted', async () => {
  const [owner, other] = (await Promise.all([addMember(inquest, 'member'), addMember(inquest, 'member')])).map(
    (member) => member.client,
  );
  const { id } = await diagnose(owner, { alert, query: '100% private' });
  const found = async (as, filter = { search: '0% priv', label: ['service=web'] }) =>
    (await as.listDiagnostics(filter)).items.map((item) => item.id);
  expect([await found(owner), await found(other), await found(client), await found(owner, { search: '1%e' })]).toEqual([
    [id],
    [],
    [],
    [],
  ]);
  await owner.shareDiagnostic({ id, shared: true });
  expect(await found(other)).toEqual([id]);
  await expect(other.deleteDiagnostic({ id })).rejects.toMatchObject({ status: 403 });
  await owner.deleteDiagnostic({ id });
  await expect(owner.getDiagnostic({ id })).rejects.toMatchObject({ status: 404 });
  const tables = ['events', 'evidence', 'messages', 'reports', 'tool_results'];
  await eventually(
    async () =>
      expect(
        await inquest.sql(
          tables.map((table) => `SELECT '${table}' FROM ${table} WHERE diagnostic_id = $1`).join(' UNION '),
          [id],
        ),
      ).toEqual([]) ?? true,
  );
});

it('refuses a broken snapshot, naming the file', async () => {
  const files = [{ name: 'alert.json', contentType: 'application/json', base64: btoa('{"labels":') }];
  await expect(client.startSnapshotDiagnostic({ files })).rejects.toMatchObject({
    status: 400,
    message: expect.stringContaining('alert.json'),
  });
});

it('names the lock in the sample incident, and links to no machine that recorded it', async () => {
  const sample = await client.waitForDiagnostic((await client.startSampleDiagnostic()).id);
  expect(sample).toMatchObject({
    verdict: 'root_cause',
    suspects: { 0: { name: 'orders-db', cause: 'postgres.blocked' } },
  });
  const evidence = await inquest.sql('SELECT * FROM evidence WHERE diagnostic_id = $1', [sample.id]);
  expect(evidence).not.toEqual([]);
  expect(JSON.stringify([sample, evidence])).not.toContain('127.0.0.1');
});

it('does not run a snapshot again on live data once retention has deleted it', async () => {
  const { id } = await client.waitForDiagnostic((await client.startSampleDiagnostic()).id);
  await inquest.sql('DELETE FROM snapshots WHERE diagnostic_id = $1', [id]);
  await expect(client.rerunDiagnostic({ id })).rejects.toMatchObject({
    status: 409,
    message: expect.stringContaining('retention period'),
  });
});
