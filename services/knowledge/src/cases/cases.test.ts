import {
  addMember,
  addWorkspace,
  baseWith,
  diagnosed,
  eventually,
  evidenceAgainst,
  runJob,
  startInquest,
} from '@inquest/testing';
import { REVIEWED } from './groups';

let inquest, owner;
beforeAll(async () => (inquest = await startInquest()));
beforeEach(async () => (owner = await addWorkspace(inquest)));
afterAll(() => inquest.stop());

async function similar({ alertname = 'CheckoutSlow', culprit = 'payment', personal = true, as = owner, outage } = {}) {
  const input = {
    alert: { labels: { alertname } },
    query: null,
    outage,
    scope: { personal, allowedIds: null },
    ...evidenceAgainst(culprit),
  };
  return (await inquest.call('findSimilarCases', input, { workspaceId: as.workspaceId, userId: as.userId })).items;
}

it('matches on findings before words, labels each case, and leaves out the unrelated', async () => {
  await Promise.all([
    diagnosed(inquest, owner, { alertname: 'OrdersFailing' }),
    diagnosed(inquest, owner, { culprit: null }),
    diagnosed(inquest, owner, { alertname: 'SearchEmpty', culprit: 'indexer' }),
    diagnosed(inquest, owner, { status: 'failed' }),
  ]);
  expect(await similar()).toMatchObject([
    { title: 'OrdersFailing', state: 'unconfirmed', cause: 'payment leaks memory' },
    { title: 'CheckoutSlow', state: 'inconclusive', cause: null },
  ]);
});

it('offers neither the present outage nor an idle question as a similar incident', async () => {
  const earlier = await diagnosed(inquest, owner);
  await inquest.sql(`UPDATE diagnostics SET noticed_at = now() - interval '1 day' WHERE id = $1`, [earlier]);
  await diagnosed(inquest, owner);
  await diagnosed(inquest, owner, { alertname: 'OrdersFailing' });
  const idle = await diagnosed(inquest, owner, { culprit: null });
  await inquest.sql(`UPDATE diagnostics SET noticed_at = now() - interval '1 day' WHERE id = $1`, [idle]);
  const [from, to] = [-600_000, 600_000].map((offset) => new Date(Date.now() + offset).toISOString());
  const outage = { from, to, incidentId: null };
  expect(await similar({ outage })).toMatchObject([{ diagnosticId: earlier, occurrences: 1 }, { diagnosticId: idle }]);

  await inquest.sql(`UPDATE cases SET features = '{}' WHERE diagnostic_id = $1`, [idle]);
  expect(await similar({ outage })).toMatchObject([{ diagnosticId: earlier }]);
});

it('folds repeats that the same people may see, and carries what a person said to the next', async () => {
  const first = await diagnosed(inquest, owner);
  await owner.client.reviewCase({ id: first, confirmed: true, fix: 'Rolled back the connection pool' });
  const [second] = [await diagnosed(inquest, owner), await diagnosed(inquest, owner, { shared: false })];
  expect(await similar({ personal: false })).toMatchObject([
    { diagnosticId: second, occurrences: 2, state: 'confirmed', fix: 'Rolled back the connection pool' },
  ]);
  const page = await owner.client.listCases({ limit: 1 });
  expect([...page.items, ...(await owner.client.listCases({ cursor: page.nextCursor })).items]).toMatchObject([
    { shared: false, occurrences: 1, fix: null },
    { shared: true, occurrences: 2 },
  ]);
  expect((await owner.client.searchKnowledge({ query: 'connection pool' })).items).toMatchObject([
    { type: 'case', diagnosticId: second },
  ]);
});

it('withdraws a case, with what was said of it, in the commit that unshares or deletes its diagnosis', async () => {
  const colleague = await addMember(inquest, 'member', owner.client);
  const [other, id] = [await diagnosed(inquest, colleague), await diagnosed(inquest, owner)];
  await owner.client.reviewCase({ id, fix: 'A private remark' });
  expect(await similar({ as: colleague })).toMatchObject([{ occurrences: 2, fix: 'A private remark' }]);
  // Directly, so that no job follows.
  await inquest.sql('UPDATE diagnostics SET shared = false WHERE id = $1', [id]);
  expect(await similar({ as: colleague })).toMatchObject([{ diagnosticId: other, fix: null }]);
  expect((await colleague.client.searchKnowledge({ query: 'private remark' })).items).toEqual([]);
  await expect(colleague.client.reviewCase({ id, confirmed: true })).rejects.toMatchObject({ status: 404 });
  await owner.client.deleteDiagnostic({ id });
  expect(await similar()).toMatchObject([{ diagnosticId: other, fix: null }]);
  await eventually(async () => (await inquest.sql('SELECT FROM cases WHERE diagnostic_id = $1', [id])).length === 0);
  expect(await similar()).toMatchObject([{ occurrences: 1 }]);
});

it('pages past a case that was withdrawn a moment ago', async () => {
  const ids = [];
  for (const culprit of ['cart', 'stock', 'payment']) ids.push(await diagnosed(inquest, owner, { culprit }));
  await inquest.sql('UPDATE diagnostics SET deleted_at = now() WHERE id = $1', [ids[2]]);
  expect(await owner.client.listCases({ limit: 1 })).toMatchObject({
    items: [{ diagnosticId: ids[1] }],
    nextCursor: ids[1],
  });
});

it('moves an occurrence to the case of its new audience when its diagnosis is shared', async () => {
  const [, id] = [await diagnosed(inquest, owner), await diagnosed(inquest, owner, { shared: false })];
  await owner.client.shareDiagnostic({ id, shared: true });
  expect(await owner.client.getCase({ id })).toMatchObject({ case: { shared: true, occurrences: 2 } });
  expect((await owner.client.listCases()).items).toMatchObject([{ diagnosticId: id, occurrences: 2 }]);
});

it('makes a case of a partial diagnosis only when a person confirms it', async () => {
  const id = await diagnosed(inquest, owner, { partial: true });
  expect([await similar(), (await owner.client.listCases()).items]).toEqual([[], []]);
  expect(await owner.client.getCase({ id })).toMatchObject({
    awaitingConfirmation: true,
    case: { state: 'unconfirmed' },
  });
  expect(await owner.client.reviewCase({ id, confirmed: true })).toMatchObject({ awaitingConfirmation: false });
  expect(await similar()).toMatchObject([{ state: 'confirmed' }]);
});

describe('a vote that the result was wrong', () => {
  let id, messageId, viewer;
  beforeEach(async () => {
    viewer = (await addMember(inquest, 'viewer', owner.client)).client;
    ({ id } = await owner.client.startSampleDiagnostic());
    messageId = (await owner.client.waitForDiagnostic(id)).report.messageId;
    await owner.client.shareDiagnostic({ id, shared: true });
  });
  const vote = async (reason = 'WRONG_RESULT') => [(await viewer.castVote({ id: messageId, reason })).id];
  const disputed = (expected) =>
    eventually(async () => (await owner.client.getCase({ id })).case.disputed === expected);
  const found = async () => {
    const { alert } = await owner.client.getDiagnostic({ id });
    return (await owner.client.searchKnowledge({ alert })).items.length;
  };

  it('stands until it is withdrawn, changed or dismissed', async () => {
    const endings = [
      () => viewer.withdrawVote({ id: messageId }),
      () => vote('SLOW_RESPONSE'),
      (feedbackIds) => owner.client.dismissFeedback({ feedbackIds }),
    ];
    for (const end of endings) {
      const feedbackIds = await vote();
      await disputed(true);
      await expect(owner.client.reviewCase({ id, confirmed: true })).rejects.toMatchObject({ code: 'CONFLICT' });
      await end(feedbackIds);
      expect((await owner.client.getCase({ id })).case.disputed).toBe(false);
    }
    await eventually(
      async () => !(await inquest.sql('SELECT FROM v_reviewed_cases WHERE diagnostic_id = $1', [id])).length,
    );
    await owner.client.reviewCase({ id, confirmed: true });
    expect(await found()).toBe(1);
  });

  it('takes a confirmed case out of search only once a reviewer agrees, and never a corrected one', async () => {
    await owner.client.reviewCase({ id, confirmed: true });
    const feedbackIds = await vote();
    await runJob(inquest, 'syncCase', owner.workspaceId, id);
    expect(await found()).toBe(1);
    const agentId = (await owner.client.listAgents()).items[0].id;
    await owner.client.convertFeedback({ feedbackIds, agentId, experiences: [{ content: 'Look at the index.' }] });
    expect(await found()).toBe(0);
    await owner.client.reviewCase({ id, cause: 'A bad index' });
    await vote();
    await runJob(inquest, 'syncCase', owner.workspaceId, id);
    expect(await found()).toBe(1);
  });
});

describe('a correction', () => {
  const entity = { kind: 'database', name: 'ledger', labels: {} };
  const causes = async (client, ids) => {
    const { items } = await client.listDiagnostics();
    const listed = ids.map((id) => items.find((item) => item.id === id).correctedCause);
    const read = await Promise.all(ids.map((id) => client.getDiagnostic({ id })));
    expect(read.map(({ correction }) => correction?.cause ?? null)).toEqual(listed);
    return listed;
  };
  const sameMoment = (ids) =>
    inquest.sql(`UPDATE diagnostics SET noticed_at = '2026-01-01' WHERE id = ANY ($1)`, [ids]);

  it('holds for every diagnosis of its outage, for no other, and until it is withdrawn from any of them', async () => {
    const { client } = owner;
    const ids = [];
    for (const culprit of ['payment', 'cart', 'payment']) ids.push(await diagnosed(inquest, owner, { culprit }));
    const [first, again, later] = ids;
    await sameMoment([first, again]);
    await client.reviewCase({ id: again, cause: 'A guess' });
    await client.reviewCase({ id: first, entity, cause: 'a full disk', fix: 'Grew the volume' });
    expect(await causes(client, ids)).toEqual(['ledger: a full disk', 'ledger: a full disk', null]);
    expect(await client.getDiagnostic({ id: again })).toMatchObject({ correction: { entity }, fix: 'Grew the volume' });
    expect((await client.getCase({ id: later })).case).toMatchObject({ state: 'corrected', correctedOn: first });
    await client.reviewCase({ id: again, cause: null });
    expect(await causes(client, ids)).toEqual([null, null, null]);
    expect((await client.getCase({ id: first })).case).toMatchObject({ state: 'unconfirmed', fix: 'Grew the volume' });
  });

  it('stays private with its diagnosis', async () => {
    const [mine, shared] = [await diagnosed(inquest, owner, { shared: false }), await diagnosed(inquest, owner)];
    await sameMoment([mine, shared]);
    await owner.client.reviewCase({ id: mine, entity });
    expect(await causes(owner.client, [mine, shared])).toEqual(['ledger', null]);
  });

  it('gives way in its case to a later confirmation of the same verdict', async () => {
    const [first, later] = [await diagnosed(inquest, owner), await diagnosed(inquest, owner)];
    await owner.client.reviewCase({ id: first, entity });
    expect((await owner.client.reviewCase({ id: later, confirmed: true })).case).toMatchObject({
      state: 'confirmed',
      cause: 'payment leaks memory',
    });
  });

  it("is found in the history by words in any order, as the alert's summary is", async () => {
    const [id, other] = [await diagnosed(inquest, owner), await diagnosed(inquest, owner)];
    const alert = { labels: {}, annotations: { summary: 'Buying takes 100% longer' } };
    await inquest.sql('UPDATE diagnostics SET alert = $2 WHERE id = $1', [other, alert]);
    await owner.client.reviewCase({ id, cause: 'An expired token', fix: 'Renewed it' });
    const found = async (search) => (await owner.client.listDiagnostics({ search })).items.map((item) => item.id);
    expect(await found('TOKEN checkoutslow renewed')).toEqual([id]);
    expect(await found('longer  buying')).toEqual([other]);
    expect(await found('%')).toEqual([other]);
    expect(await found('token buying')).toEqual([]);
  });
});

it('stores no secret that a person typed into a cause or a fix', async () => {
  const id = await diagnosed(inquest, owner);
  const text = 'Logged in with password=hunter2hunter2';
  expect(JSON.stringify(await owner.client.reviewCase({ id, cause: text, fix: text }))).not.toContain('hunter2');
});

it('never lets cases crowd the runbook out of a search', async () => {
  await baseWith(owner.client, { 'slow.md': '# Checkout is slow\n\nBuying takes too long.' });
  await Promise.all(['payment', 'cart', 'stock'].map((culprit) => diagnosed(inquest, owner, { culprit })));
  const { items } = await owner.client.searchKnowledge({ alert: { labels: { alertname: 'CheckoutSlow' } } });
  expect(items.map(({ type }) => type)).toEqual(['runbook', 'case', 'case']);
});

it('finds an old case of the same alert behind hundreds of newer ones that share a word with it', async () => {
  const old = await diagnosed(inquest, owner);
  const model = await diagnosed(inquest, owner, { alertname: 'SearchSlow', culprit: 'indexer' });
  const copies = (table, changes, where) =>
    inquest.sql(
      `INSERT INTO ${table} SELECT (jsonb_populate_record(row, jsonb_build_object(${changes}))).*
       FROM ${table} row, generate_series(100, 400) n WHERE ${where} = $1`,
      [model],
    );
  await inquest.sql(
    `INSERT INTO diagnostics (id, workspace_id, owner_id, shared, title, related_alerts, labels, noticed_at, current_run_id, settled, status)
     SELECT id || n, workspace_id, owner_id, true, title, '[]', '{}', now(), 'run', true, status FROM diagnostics, generate_series(100, 400) n WHERE id = $1`,
    [model],
  );
  await copies(
    'cases',
    `'id', id || n, 'diagnostic_id', diagnostic_id || n, 'signature', signature || n`,
    'diagnostic_id',
  );
  await copies('case_groups', `'latest', latest || n, 'signature', signature || n`, 'latest');
  expect((await similar())[0].diagnosticId).toBe(old);
});

it('lets Postgres know that few cases are reviewed, so that a search for corrections starts from those', async () => {
  await inquest.sql(
    `INSERT INTO cases SELECT (jsonb_populate_record(row, jsonb_build_object('id', id || n, 'diagnostic_id', diagnostic_id || n))).*
     FROM cases row, generate_series(1, 2000) n WHERE diagnostic_id = $1`,
    [await diagnosed(inquest, owner)],
  );
  await inquest.sql('ANALYZE cases');
  const [explained] = await inquest.sql(`EXPLAIN (FORMAT JSON) SELECT FROM cases c WHERE ${REVIEWED}`);
  expect(explained['QUERY PLAN'][0].Plan['Plan Rows']).toBeLessThan(200);
});
