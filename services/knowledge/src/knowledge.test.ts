import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import {
  addMember,
  addWorkspace,
  baseWith,
  CLI,
  docxOf,
  eventually,
  filesOf,
  pdfOf,
  startInquest,
  startScriptedModel,
  untilIndexed,
  zipOf,
} from '@inquest/testing';

const DISK =
  '# DiskAlmostFull\n\nA data disk has less than a tenth of its space left.\n\n## Diagnosis\n\n```sh\nkubectl describe pod $POD\nrm -r /tmp/$POD\n```\n';
const QUEUE = '# QueueBacklogGrowing\n\nConsumers read messages more slowly than they arrive.\n';
const alertNamed = (alertname, labels = {}) => ({ labels: { alertname, ...labels }, annotations: {} });

let inquest, admin;
beforeAll(async () => {
  inquest = await startInquest();
  admin = inquest.client;
  // A second replica, so that each test's calls alternate between two copies of the index.
  await inquest.spawn(['knowledge']);
});
afterAll(() => inquest.stop());

const search = async (id, input, client = admin) =>
  (await client.searchKnowledge({ knowledgeBaseIds: [id], ...input })).items;
const namesFound = async (id, input) => (await search(id, input)).map(({ documentName }) => documentName);

describe('documents', () => {
  it('finds the same runbook in each of five formats, with its heading and its code', async () => {
    const [title, text, command] = [
      'CacheEvictingKeys',
      'The cache drops keys because its memory is full.',
      'kubectl get pods',
    ];
    const { id, documentIds } = await baseWith(admin, {
      'a.MD': `\ufeff# ${title}\r\n\r\n${text}\r\n\r\n\`\`\`\r\n${command}\r\n\`\`\`\r\n`,
      'b.html': `<!DOCTYPE html><head><title>Wiki</title></head><nav>Home</nav><h1>${title}</h1><script>track()</script><p>${text}</p><pre>${command}</pre>`,
      'c.pdf': pdfOf([
        [20, title],
        [11, text],
        [11, command, 'F2'],
      ]),
      'd.docx': docxOf([
        ['Heading1', title],
        ['Normal', text],
      ]),
      'e.txt': Buffer.from(`\ufeff${title}\r\n====\r\n${text}`, 'utf16le'),
    });
    const contents = await Promise.all(
      documentIds.map(async (each) => (await admin.getDocument({ id: each })).content.trim()),
    );
    expect(contents.slice(0, 3)).toEqual(Array(3).fill(`# ${title}\n\n${text}\n\n\`\`\`\n${command}\n\`\`\``));
    const found = await search(id, { alert: alertNamed(title), topK: 10 });
    expect(found.map(({ section, matchedBy }) => [section, matchedBy])).toEqual(Array(5).fill([title, 'alert_name']));
  });

  it("reads a PDF that is drawn sideways, its bullets, and each word processor's style for code", async () => {
    const [title, text, command] = ['DiskFull', 'Look at the free space of each disk.', 'df -h'];
    const lines = [
      [20, title],
      [11, text],
      [11, command, 'F2'],
      [11, '\\267 Prune it.'],
    ];
    const inStyle = (style) =>
      docxOf([
        ['Heading 1', title],
        ['Normal', text],
        [style, command],
      ]);
    const { documentIds } = await baseWith(admin, {
      'upright.pdf': pdfOf(lines),
      'sideways.pdf': pdfOf(lines, true),
      'word.docx': inStyle('HTML Preformatted'),
      'writer.docx': inStyle('Preformatted Text'),
    });
    const contents = await Promise.all(documentIds.map(async (id) => (await admin.getDocument({ id })).content.trim()));
    const markdown = `# ${title}\n\n${text}\n\n\`\`\`\n${command}\n\`\`\``;
    expect(contents).toEqual([...Array(2).fill(`${markdown}\n\n- Prune it.`), markdown, markdown]);
  });

  it('says why each unreadable file failed, and indexes the rest of its upload', async () => {
    const { id } = await baseWith(admin, {
      'scan.pdf': pdfOf([]),
      'broken.pdf': 'not a PDF',
      'broken.docx': 'not a ZIP',
      'huge.docx': docxOf([['Normal', 'a'.repeat(41 * 2 ** 20)]]),
      'latin.md': Buffer.from('café', 'latin1'),
      'empty.md': '',
      'good.md': DISK,
    });
    const { items } = await admin.listDocuments({ id });
    expect(Object.fromEntries(items.map(({ name, status, error }) => [name, error ?? status]))).toEqual({
      'scan.pdf': expect.stringContaining('has no text'),
      'broken.pdf': expect.stringContaining('not a PDF'),
      'broken.docx': expect.stringContaining('not a DOCX'),
      'huge.docx': expect.stringContaining('unpacks to more than 40 MB'),
      'latin.md': expect.stringContaining('Save it as UTF-8'),
      'empty.md': expect.stringContaining('has no text'),
      'good.md': 'indexed',
    });
  });

  it('takes a multipart form, and refuses an unknown kind of file or one over 20 MB', async () => {
    const { id } = await admin.createKnowledgeBase({ name: 'Forms' });
    const post = (name, content) => {
      const body = new FormData();
      body.append('type', 'general');
      body.append('file', new Blob([content]), name);
      return fetch(`${inquest.url}/v1/knowledge-bases/${id}/documents`, {
        method: 'POST',
        headers: { authorization: `Bearer ${inquest.adminKey}` },
        body,
      });
    };
    expect((await post('磁盘.md', DISK)).status).toBe(202);
    expect(await (await post('sheet.xlsx', 'x')).json()).toMatchObject({
      status: 400,
      detail: expect.stringContaining('sheet.xlsx'),
    });
    expect(await (await post('big.md', 'a'.repeat(20 * 2 ** 20 + 1))).json()).toMatchObject({
      code: 'TOO_LARGE',
      detail: expect.stringContaining('big.md'),
    });
    expect((await admin.listDocuments({ id })).items).toMatchObject([{ name: '磁盘.md', type: 'general' }]);
  });

  it('stores a file once when one upload holds it twice', async () => {
    const { id } = await admin.createKnowledgeBase({ name: 'Twice' });
    const [file] = filesOf({ 'disk.md': DISK });
    const { items } = await admin.addDocuments({ id, files: [file, file] });
    expect(items).toMatchObject([{ outcome: 'added' }, { id: items[0].id, outcome: 'unchanged' }]);
  });

  it('keeps different files of one name, and overwrites only when asked', async () => {
    const { id } = await baseWith(admin, { 'README.md': DISK });
    const add = async (content, mode) =>
      (await admin.addDocuments({ id, name: 'README.md', content, mode })).items[0].outcome;
    expect([await add(DISK), await add(`${DISK}\nMore.`, 'replace'), await add(QUEUE)]).toEqual([
      'unchanged',
      'updated',
      'added',
    ]);
    await expect(add('Third', 'replace')).rejects.toMatchObject({ code: 'CONFLICT' });
    expect((await admin.getKnowledgeBase({ id })).documentCount).toBe(2);
  });

  it('searches only the latest of the revisions that were added under one name, until it is deleted or renamed', async () => {
    const { id, documentIds } = await baseWith(admin, { 'disk.md': DISK, 'README.md': QUEUE });
    const add = async (name, content, mode) => {
      const { items } = await admin.addDocuments({ id, name, content, mode });
      await untilIndexed(admin, id);
      return items[0];
    };
    const found = async (alertname = 'DiskAlmostFull') =>
      (await search(id, { alert: alertNamed(alertname) })).map(({ documentId }) => documentId);
    const revised = '# DiskAlmostFull\n\nNever delete anything. Grow the volume.';
    const second = await add('disk.md', revised);
    await add('README.md', '# CertificateExpiring\n\nRenew it.');
    expect([await found(), await found(), await found('QueueBacklogGrowing')]).toEqual([
      [second.id],
      [second.id],
      [documentIds[1]],
    ]);
    expect(await admin.getDocument({ id: documentIds[0] })).toMatchObject({ supersededBy: second.id, content: DISK });

    await admin.deleteDocument({ id: second.id });
    expect(await found()).toEqual([documentIds[0]]);
    await admin.updateDocument({ id: (await add('disk.md', revised)).id, name: 'other.md' });
    expect(await found()).toContain(documentIds[0]);

    await add('disk.md', revised);
    expect([
      (await add('disk.md', revised, 'replace')).outcome,
      (await add('disk.md', revised, 'replace')).outcome,
    ]).toEqual(['updated', 'unchanged']);
    expect((await admin.listDocuments({ id, search: 'disk' })).items).toMatchObject([{ supersededBy: null }]);
  });

  it('takes a ZIP of pages, in the encoding that each declares', async () => {
    const page = (charset, ...bytes) =>
      Buffer.concat(
        [`<meta http-equiv=Content-Type content="text/html; charset=${charset}"><p>`, bytes].map((part) =>
          Buffer.from(part),
        ),
      );
    const files = filesOf({
      'wiki.zip': zipOf({
        'word.htm': page('windows-1252', 0x49, 0x92, 0x6d),
        'chinese.html': page('gb2312', 0xb4, 0xc5, 0xc5, 0xcc),
        'saved-again.html': page('windows-1252', ...Buffer.from('café')),
        'logo.png': 'x',
      }),
    });
    const { id } = await admin.createKnowledgeBase({ name: 'Wiki' });
    const { items, skipped } = await admin.addDocuments({ id, files });
    await untilIndexed(admin, id);
    const contents = await Promise.all(items.map(async (item) => (await admin.getDocument({ id: item.id })).content));
    expect([contents, skipped]).toEqual([['I’m', '磁盘', 'café'], 1]);
    expect((await admin.addDocuments({ id, files })).items.map(({ outcome }) => outcome)).toEqual(
      Array(3).fill('unchanged'),
    );
  });

  it('shows one version or the other during edits, ends on the last, and forgets a deleted document at once', async () => {
    const version = (n) => `# DiskAlmostFull\n\nFirst half of v${n}.\n\n## Diagnosis\n\nSecond half of v${n}.`;
    const { id, documentIds } = await baseWith(admin, { 'disk.md': version(0) });
    const asked = { alert: alertNamed('DiskAlmostFull') };
    for (let n = 1; n <= 8; n++) {
      const [, [{ excerpt }]] = await Promise.all([
        admin.updateDocument({ id: documentIds[0], content: version(n) }),
        search(id, asked),
      ]);
      expect(excerpt).toBe(version(/v(\d)/.exec(excerpt)[1]));
    }
    await untilIndexed(admin, id);
    expect([...(await search(id, asked)), ...(await search(id, asked))]).toMatchObject([
      { excerpt: version(8) },
      { excerpt: version(8) },
    ]);
    await admin.deleteDocument({ id: documentIds[0] });
    expect([await search(id, asked), await search(id, asked)]).toEqual([[], []]);
  });

  it('refuses an edit of an old revision, and keeps searching the last good version after a failed one', async () => {
    const { id, documentIds } = await baseWith(admin, { 'disk.md': DISK });
    await admin.updateDocument({ id: documentIds[0], content: '', revision: 1 });
    await expect(admin.updateDocument({ id: documentIds[0], content: 'Late', revision: 1 })).rejects.toMatchObject({
      code: 'CONFLICT',
    });
    await untilIndexed(admin, id);
    expect((await admin.getDocument({ id: documentIds[0] })).status).toBe('failed');
    expect(await namesFound(id, { alert: alertNamed('DiskAlmostFull') })).toEqual(['disk.md']);
  });
});

describe('who sees what', () => {
  it("makes a member's base personal and an admin's the workspace's, and lets only a manager change the latter", async () => {
    const { client: owner } = await addWorkspace(inquest);
    const { client: member, ...principal } = await addMember(inquest, 'member', owner);
    const [shared, personal] = [
      await baseWith(owner, { 'queue.md': QUEUE }),
      await baseWith(member, { 'disk.md': DISK }),
    ];
    expect((await member.listKnowledgeBases()).items).toMatchObject([
      { personal: true, writable: true },
      { personal: false, writable: false },
    ]);
    await expect(member.addDocuments({ id: shared.id, name: 'a', content: 'b' })).rejects.toMatchObject({
      status: 403,
    });
    await expect(member.deleteDocument({ id: shared.documentIds[0] })).rejects.toMatchObject({ status: 403 });
    await expect(member.createKnowledgeBase({ name: 'a', personal: false })).rejects.toMatchObject({ status: 403 });
    for (const stranger of [owner, admin]) {
      await expect(stranger.getDocument({ id: personal.documentIds[0] })).rejects.toMatchObject({ status: 404 });
      await expect(stranger.deleteKnowledgeBase({ id: personal.id })).rejects.toMatchObject({ status: 404 });
      expect(await search(personal.id, { query: 'DiskAlmostFull' }, stranger)).toEqual([]);
    }
    const plan = async (scope) =>
      (
        await inquest.call(
          'retrieveForPlan',
          { alert: alertNamed('DiskAlmostFull'), query: null, scope },
          { workspaceId: principal.workspaceId, userId: principal.userId },
        )
      ).items.length;
    expect([
      await plan({ personal: true, allowedIds: null }),
      await plan({ personal: false, allowedIds: null }),
      await plan({ personal: true, allowedIds: [] }),
    ]).toEqual([1, 0, 0]);
  });

  it('shows a reader nothing of a file that failed, since it was never redacted', async () => {
    const { documentIds } = await baseWith(admin, {
      'latin.md': Buffer.from('café password=hunter2hunter2', 'latin1'),
    });
    const { client: viewer } = await addMember(inquest, 'viewer');
    expect(await viewer.getDocument({ id: documentIds[0] })).toMatchObject({ status: 'failed', content: null });
  });

  it('indexes a document once its failed job is retried', async () => {
    const { client, workspaceId } = await addWorkspace(inquest);
    const { id } = await client.createKnowledgeBase({ name: 'Runbooks' });
    await inquest.sql(
      `ALTER TABLE documents ADD CONSTRAINT broken CHECK (status IN ('pending', 'failed') OR base_id <> '${id}')`,
    );
    await client.addDocuments({ id, files: filesOf({ 'disk.md': DISK }) });
    const job = await eventually(async () => {
      await inquest.sql('UPDATE outbox SET max_attempts = 1 WHERE workspace_id = $1 AND error IS NOT NULL', [
        workspaceId,
      ]);
      return (await client.listFailedJobs({})).items[0];
    });
    await inquest.sql('ALTER TABLE documents DROP CONSTRAINT broken');
    await client.retryJob({ id: job.id });
    await eventually(async () => (await search(id, { query: 'disk space left' }, client)).length === 1);
  });

  it('gives the same scores whatever other tenants and other people store', async () => {
    const { client } = await addWorkspace(inquest);
    await baseWith(client, { 'disk.md': DISK, 'queue.md': QUEUE });
    const ask = () => client.searchKnowledge({ query: 'disk space left' });
    const before = await ask();
    expect(before.items).toHaveLength(1);
    const noise = Object.fromEntries(
      Array.from({ length: 30 }, (_, n) => [`${n}.md`, `# Disk ${n}\n\nNo disk space.`]),
    );
    await baseWith(admin, noise);
    await baseWith((await addMember(inquest, 'member', client)).client, noise);
    expect(await ask()).toEqual(before);
  });
});

it("gives the planner the best runbook's checks, and none from a case or a general document", async () => {
  const { id } = await baseWith(admin, { 'disk.md': DISK });
  await admin.addDocuments({ id, type: 'case', files: filesOf({ '1.md': DISK, '2.md': DISK, '3.md': DISK }) });
  await untilIndexed(admin, id);
  const alert = alertNamed('DiskAlmostFull', { pod: 'db-0', namespace: 'shop' });
  const { items } = await inquest.call('retrieveForPlan', {
    alert,
    query: null,
    scope: { personal: false, allowedIds: [id] },
  });
  expect(items.map(({ type, checks }) => [type, checks.length]).sort()).toEqual([
    ['case', 0],
    ['case', 0],
    ['runbook', 2],
  ]);
  expect(items.flatMap(({ checks }) => checks)).toEqual([
    {
      language: 'shell',
      text: 'kubectl describe pod db-0',
      call: {
        connectionKind: 'kubernetes',
        tool: 'describe',
        arguments: { resource: 'pod', name: 'db-0' },
      },
    },
    { language: 'shell', text: 'rm -r /tmp/db-0', call: null },
  ]);
  expect(await namesFound(id, { alert, types: ['runbook'] })).toEqual(['disk.md']);
});

it('finds by meaning once an embedding model is set, and by words, saying so, while it is down', async () => {
  // Like real models, it puts even unrelated texts well above a cosine of 0.
  const subjects = [
    /disk|storage/i,
    /queue|unread mail/i,
    /certificate/i,
    /dns/i,
    /backup/i,
    /memory/i,
    /sign in/i,
    /weather/i,
  ];
  const model = await startScriptedModel(undefined, {
    embed: (text) => [2, ...subjects.map((subject) => Number(subject.test(text)))],
  });
  try {
    const { operator } = await addWorkspace(inquest);
    const { id, documentIds } = await baseWith(operator, { 'disk.md': DISK, 'queue.md': QUEUE });
    const ask = (query) => operator.searchKnowledge({ query });
    expect(await ask('unread mail piles up')).toEqual({ items: [], mode: 'lexical', note: null });
    await operator.createModel({
      name: 'Vectors',
      kind: 'embedding',
      baseUrl: model.baseUrl,
      model: 'embedder',
      default: true,
    });
    await eventually(async () => (await ask('disk')).note === null);
    expect(await ask('unread mail piles up')).toMatchObject({
      items: [{ documentName: 'queue.md', matchedBy: 'meaning' }],
      mode: 'hybrid',
    });
    expect((await ask('lovely weather')).items).toEqual([]);
    await operator.updateDocument({ id: documentIds[1], name: 'rain.md', content: '# Rain\n\nThe weather is wet.' });
    await untilIndexed(operator, id);
    await eventually(async () => (await ask('disk')).note === null);
    for (let replica = 0; replica < 2; replica++) {
      expect((await ask('unread mail piles up')).items).toEqual([]);
      expect((await ask('weatherproof')).items).toMatchObject([{ documentName: 'rain.md', matchedBy: 'meaning' }]);
    }
    model.outage = 503;
    expect(await ask('disk space')).toMatchObject({
      items: [{ documentName: 'disk.md' }],
      mode: 'lexical',
      note: expect.stringContaining('embedding model failed'),
    });
  } finally {
    await model.stop();
  }
});

it('mirrors a folder from the command line, and leaves alone what it did not add', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'inquest-sync-'));
  const write = (name, content) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  };
  const { id } = await baseWith(admin, { 'by-hand.md': QUEUE });
  const env = { ...process.env, INQUEST_URL: inquest.url, INQUEST_API_KEY: inquest.adminKey };
  const sync = (...flags) =>
    new Promise((resolve) =>
      execFile(
        process.execPath,
        [CLI, 'knowledge', 'sync', folder, '--base', id, ...flags],
        { env },
        (error, stdout, stderr) => resolve([error?.code ?? 0, stdout.trim().split('\n').at(-1), stderr.trim()]),
      ),
    );
  const stored = async () => (await admin.listDocuments({ id })).items.map(({ name }) => name).sort();
  try {
    expect(await sync()).toEqual([1, '', expect.stringContaining('has no documents')]);
    for (const name of ['disk/README.md', 'queue/README.md', 'old.md', '.git/notes.md', 'logo.png']) write(name, DISK);
    symlinkSync(join(folder, 'old.md'), join(folder, 'link.md'));
    expect(await sync()).toEqual([0, '3 added, 0 updated, 0 removed, 0 unchanged, 0 failed', '']);
    write('queue/README.md', QUEUE);
    write('scan.pdf', pdfOf([]));
    rmSync(join(folder, 'old.md'));
    expect(await sync('--dry-run')).toEqual([0, 'Dry run: 1 added, 1 updated, 1 removed, 1 unchanged, 0 failed', '']);
    expect(await stored()).toContain('old.md');
    expect(await sync()).toEqual([
      1,
      '0 added, 1 updated, 1 removed, 1 unchanged, 1 failed',
      expect.stringContaining('scan.pdf: This PDF has no text'),
    ]);
    expect(await stored()).toEqual(['by-hand.md', 'disk/README.md', 'queue/README.md', 'scan.pdf']);
    rmSync(join(folder, 'scan.pdf'));
    write('login.md', '# Login\n\nWrong password: tell the user to reset it.\n\n**Password:** hunter2hunter2');
    expect((await sync())[2]).toBe('hidden  login.md:5: **Password:** [REDACTED]');
  } finally {
    rmSync(folder, { recursive: true });
  }
});

it('says so when a runbook has more checks than are run', async () => {
  const queries = Array.from({ length: 31 }, (_, n) => `errors_${n}_total`).join('\n\n');
  const { id } = await baseWith(admin, { 'LongList.md': `# LongList\n\n\`\`\`promql\n${queries}\n\`\`\`` });
  const scope = { personal: false, allowedIds: [id] };
  const { items, note } = await inquest.call('retrieveForPlan', { alert: alertNamed('LongList'), query: null, scope });
  expect([items[0].checks.length, note]).toEqual([30, expect.stringContaining('more than 30 checks')]);
});
