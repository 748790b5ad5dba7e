import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { createClient } from '@inquest/client';
import { cookieClient, eventually, filesOf, freePort, TestInquest, TestStores } from '@inquest/testing';
import { ask, losses } from './answers';
import { startSurroundings } from './surroundings';

const RELEASES = join(__dirname, 'releases');
/** Their rows are working state that is soon deleted, so a backup may have none. */
const TRANSIENT = ['replicas', 'rpc_blobs', 'outbox', 'leases', 'one_time_links', 'alert_repeats'];

describe.each(readdirSync(RELEASES))('what version %s stored', (version) => {
  const folder = join(RELEASES, version);
  const { answers, apiKeys, member, diagnostics, webhookId } = JSON.parse(
    gunzipSync(readFileSync(join(folder, 'answers.json.gz'))).toString(),
  );
  let surroundings, inquest, client, rowsBefore, callsBefore;

  async function countRows() {
    const tables = await inquest.sql('SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()');
    const counts = tables
      .filter(({ name }) => !TRANSIENT.includes(name))
      .map(async ({ name }) => [name, (await inquest.sql(`SELECT count(*)::int FROM "${name}"`))[0].count]);
    return new Map(await Promise.all(counts));
  }
  const finished = async (started) => client.waitForDiagnostic((await started).id);
  const causeOf = ({ status, verdict, suspects }) => [status, verdict, suspects[0]?.name];

  beforeAll(async () => {
    surroundings = await startSurroundings();
    inquest = new TestInquest(await TestStores.create(), await freePort(), { env: surroundings.env });
    expect(await inquest.command(['restore', join(folder, 'backup')])).toMatchObject({ code: 0 });
    rowsBefore = await countRows();
    if (rowsBefore.has('call_edges')) callsBefore = await inquest.sql('SELECT * FROM call_edges ORDER BY 1, 2, 3');
    await inquest.start();
    client = createClient({ url: inquest.url, apiKey: apiKeys.english });
  }, 180_000);
  afterAll(() => Promise.all([inquest?.stop(), surroundings?.stop()]));

  it('has rows in every table, and loses none to the migrations', async () => {
    expect([...rowsBefore].filter(([, count]) => count === 0)).toEqual([]);
    // A table that is gone has handed its records on, which the next test checks.
    expect([...(await countRows())].filter(([table, count]) => count < rowsBefore.get(table))).toEqual([]);
  });

  it('keeps its calls between services, with when each was last seen', async () => {
    const calls = await inquest.sql(
      `SELECT edge.workspace_id, caller.name AS client, callee.name AS server, edge.seen_at FROM system_edges edge
       JOIN system_entities caller ON (caller.workspace_id, caller.id) = (edge.workspace_id, edge.from_id)
       JOIN system_entities callee ON (callee.workspace_id, callee.id) = (edge.workspace_id, edge.to_id)
       ORDER BY 1, 2, 3`,
    );
    expect(calls).toEqual(callsBefore ?? expect.arrayContaining([expect.anything()]));
  });

  it('is answered as that version answered it, field by field', async () => {
    const lost = [];
    for (const answer of answers) lost.push(...losses(answer.reply, await ask(inquest.url, answer), answer.path));
    expect(lost.slice(0, 30)).toEqual([]);
  });

  describe('once periodic work has begun', () => {
    beforeAll(async () => {
      // A recording grows older than any retention period, and its data would then rightly be deleted.
      await inquest.sql(`UPDATE workspaces SET settings = settings - 'retention'`);
      await inquest.sql(`DELETE FROM leases WHERE holder = 'test'`);
    });

    it('lets people sign in, and opens the stored credentials', async () => {
      expect((await cookieClient(inquest.url).signIn(member)).user.email).toBe(member.email);
      const outcomes = [await client.testChannel({ id: webhookId })];
      for (const { id } of (await client.listConnections()).items) outcomes.push(await client.testConnection({ id }));
      for (const { id } of (await client.listModels()).items) outcomes.push(await client.testModel({ id }));
      for (const { id, kind, url } of (await client.listAlertSources()).items)
        outcomes.push(await client.testAlertSource({ id, kind, url }));
      expect(outcomes).toMatchObject(Array(6).fill({ ok: true }));
      expect(surroundings.signatures).toContainEqual(expect.stringMatching(/^v1,/));
    });

    it('finds the old runbooks and cases', async () => {
      const { items } = await client.searchKnowledge({ alert: surroundings.alert, topK: 10 });
      expect(items).toContainEqual(expect.objectContaining({ documentName: 'WebSlow.md' }));
      expect(items).toContainEqual(expect.objectContaining({ diagnosticId: expect.any(String) }));
    });

    it('analyses the old snapshot, by command and by upload', async () => {
      const path = join(folder, 'snapshot.zip');
      const { stdout } = await inquest.command(['analyze', path, '--json']);
      expect(JSON.parse(stdout).suspects[0].name).toBe('billing');
      const files = filesOf({ 'snapshot.zip': readFileSync(path) });
      const uploaded = await finished(client.startSnapshotDiagnostic({ files, useModel: false }));
      expect(causeOf(uploaded)).toEqual(['succeeded', 'root_cause', 'billing']);
    });

    it('exports each old diagnosis, as a snapshot that names the same cause', async () => {
      const named = answers.filter(({ apiKey, reply }) => apiKey !== apiKeys.member && reply.analysis?.suspects.length);
      expect(named.length).toBeGreaterThanOrEqual(8);
      for (const { apiKey, reply } of named) {
        const owner = createClient({ url: inquest.url, apiKey });
        const snapshot = await owner.exportSnapshot({ id: reply.id });
        const files = filesOf({ 'snapshot.zip': Buffer.from(await snapshot.arrayBuffer()) });
        const again = await owner.waitForDiagnostic(
          (await owner.startSnapshotDiagnostic({ files, useModel: false })).id,
        );
        expect([reply.title, ...causeOf(again)]).toEqual([reply.title, ...causeOf(reply)]);
      }
    });

    it.each(Object.keys(diagnostics))('follows up the diagnosis "%s", and runs it again', async (name) => {
      const id = diagnostics[name];
      const before = await client.getDiagnostic({ id });
      surroundings.model.play('The findings still stand.');
      await client.askFollowUp({ id, content: 'Is that still so?' });
      await eventually(async () => (await client.getDiagnostic({ id })).settled);
      const { messages, runs } = await client.getEvidenceChain({ id });
      expect([runs.at(-1).status, messages.at(-1).content]).toEqual([
        'succeeded',
        expect.stringContaining('The findings still stand.'),
      ]);
      expect(JSON.stringify(surroundings.model.requests[0].messages)).toContain(before.suspects[0].name);
      expect(causeOf(await finished(client.rerunDiagnostic({ id })))).toEqual(causeOf(before));
    });

    it('finds its old calls again in a new diagnosis, and does not store them twice', async () => {
      const { items } = await client.listIncidents();
      await finished(client.diagnoseIncident({ id: items.find(({ service }) => service === 'web').id }));
      const edges = await inquest.sql('SELECT workspace_id, from_id, to_id, origin FROM system_edges');
      const entities = await inquest.sql('SELECT workspace_id, name FROM system_entities');
      expect(edges.some(({ origin }) => origin !== null)).toBe(true);
      expect(new Set(edges.map((edge) => edge.workspace_id + edge.from_id + edge.to_id)).size).toBe(edges.length);
      expect(new Set(entities.map((entity) => entity.workspace_id + entity.name)).size).toBe(entities.length);
    });
  });
});

it('notices a value that changed, a field that went and a list that shrank, and allows what is new', () => {
  const before = { text: { en: 'Slow' }, items: [1, 2], permissions: ['a'] };
  expect(losses(before, { ...before, code: 'new', permissions: ['b', 'a'] }, '')).toEqual([]);
  expect(losses(before, { text: { en: 'Fast' }, items: [1] }, '')).toHaveLength(3);
});
