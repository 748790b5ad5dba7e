import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createClient } from '@inquest/client';
import {
  addMember,
  answers,
  eventually,
  freePort,
  requirePrograms,
  ScriptedDiagnostic,
  startInquest,
  startServer,
  type TestInquest,
} from '@inquest/testing';

let inquest: TestInquest;
let operator: { workspaceId: string; userId: string };
beforeAll(async () => {
  inquest = await startInquest({ env: { INQUEST_TRUST_PROXY: '127.0.0.1' } });
  const { user, workspace } = await inquest.client.getMe();
  operator = { workspaceId: workspace.id, userId: user.id };
});
afterAll(() => inquest.stop());

async function watch(id: string, { key = inquest.adminKey, url = inquest.url, after = '' } = {}) {
  const headers = { authorization: `Bearer ${key}`, 'last-event-id': after };
  const response = await fetch(`${url}/v1/diagnostics/${id}/stream`, { headers });
  const stream = {
    status: response.status,
    text: '',
    ids: () => [...stream.text.matchAll(/^id: (\d+)$/gm)].map(([, n]) => Number(n)),
  };
  const ended = (async () => {
    for await (const chunk of response.body?.pipeThrough(new TextDecoderStream()) ?? []) stream.text += chunk;
  })();
  return Object.assign(stream, { ended });
}

it('streams a real diagnosis from its first event to `complete`, and the same again afterwards', async () => {
  const { id } = await inquest.client.startDiagnostic({ query: 'Why is checkout slow?' });
  const live = await watch(id);
  await live.ended;
  const { lastSequence } = await inquest.client.waitForDiagnostic(id);
  expect(live.ids()).toEqual(Array.from({ length: lastSequence }, (_, index) => index + 1));
  expect(live.text).toMatch(/"type":"complete".*\n\n$/);
  expect(live.text).not.toMatch(/^event:/m);

  const resumed = await watch(id, { after: '2' });
  await resumed.ended;
  expect(resumed.text.slice(resumed.text.indexOf('id: '))).toBe(live.text.slice(live.text.indexOf('id: 3\n')));
  expect((await watch(id, { after: String(lastSequence) })).status).toBe(204);
  expect((await watch(id, { after: 'x' })).status).toBe(400);
});

it('passes deltas without an id, fills a gap, and finds a last event that Redis lost', async () => {
  const diagnostic = await ScriptedDiagnostic.create(inquest, operator);
  const stream = await watch(diagnostic.id);
  const event = {
    type: 'delta',
    channel: 'message',
    runId: 'run',
    time: new Date().toISOString(),
    text: 'one\n\nid: 9',
  } as const;
  await diagnostic.publish({ diagnosticId: diagnostic.id, events: [{ sequence: null, event }] });
  await eventually(() => stream.text.includes(`\n\ndata: ${JSON.stringify(event)}\n\n`));

  const [first, second] = [await diagnostic.commit(), await diagnostic.commit()];
  for (const entry of [second, first, second]) await diagnostic.publish(entry);
  await inquest.stores.wipeRedis();
  await diagnostic.commit('complete');
  await stream.ended;
  expect(stream.ids()).toEqual([1, 2, 3]);
});

it('ends the streams of a revoked key, a removed person and an unshared diagnosis, and no other', async () => {
  const [shared, withdrawn] = [
    await ScriptedDiagnostic.create(inquest, operator),
    await ScriptedDiagnostic.create(inquest, operator),
  ];
  const [leaver, colleague] = [await addMember(inquest), await addMember(inquest)];
  const key = await inquest.client.createKey({ name: 'watcher' });
  const ending = [
    await watch(shared.id, key),
    await watch(shared.id, { key: leaver.apiKey }),
    await watch(withdrawn.id, { key: colleague.apiKey }),
  ];
  const staying = await watch(shared.id, { key: colleague.apiKey });
  expect(ending.map(({ status }) => status)).toEqual([200, 200, 200]);

  await inquest.client.revokeKey({ id: key.id });
  await inquest.client.removeMember({ id: leaver.userId });
  await inquest.sql('UPDATE diagnostics SET shared = false WHERE id = $1', [withdrawn.id]);
  await Promise.all(ending.map(({ ended }) => ended));
  await shared.publish(await shared.commit('complete'));
  await staying.ended;
  expect(staying.ids()).toEqual([1]);
});

it("works behind nginx: events arrive as they happen, and a browser's origin and address are its own", async () => {
  const { nginx } = await requirePrograms('nginx');
  const [folder, port] = [mkdtempSync(join(tmpdir(), 'inquest-nginx-')), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${folder}/${kind};`,
  );
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid ${folder}/pid; events {}
     http { access_log off; gzip on; gzip_types *; ${temporary.join(' ')}
       server { listen 127.0.0.1:${port};
         location / {
           proxy_pass ${inquest.url};
           proxy_http_version 1.1;
           proxy_set_header Host $http_host;
           proxy_set_header X-Forwarded-For 198.51.100.7;
           proxy_set_header X-Forwarded-Proto https;
         } } }`,
  );
  const args = ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'];
  const proxy = await startServer({
    title: 'nginx',
    command: nginx,
    args,
    logFile: join(folder, 'log'),
    isReady: () => answers(`${url}/readyz`),
  });
  try {
    const diagnostic = await ScriptedDiagnostic.create(inquest, operator);
    const stream = await watch(diagnostic.id, { url });
    await diagnostic.publish(await diagnostic.commit());
    await eventually(() => stream.ids().length === 1);
    await diagnostic.publish(await diagnostic.commit('complete'));
    await stream.ended;
    expect(stream.ids()).toEqual([1, 2]);

    const { email, password } = await addMember(inquest);
    const headers = { origin: `https://127.0.0.1:${port}` };
    const signIn = await fetch(`${url}/v1/session`, {
      method: 'POST',
      headers,
      body: JSON.stringify({ email, password }),
    });
    expect(signIn.headers.get('set-cookie')).toContain('Secure');
    expect((await inquest.client.listAuditLog({ operation: 'signIn' })).items).toMatchObject([
      { address: '198.51.100.7' },
    ]);
  } finally {
    await proxy.stop();
    rmSync(folder, { recursive: true });
  }
}, 300_000);

it('ends its streams when it stops, and the client resumes on the next gateway', async () => {
  const port = String(await freePort());
  const gateway = await inquest.spawn(['gateway'], { INQUEST_PORT: port });
  const url = `http://127.0.0.1:${port}`;
  const diagnostic = await ScriptedDiagnostic.create(inquest, operator);
  await diagnostic.commit();
  const plain = await watch(diagnostic.id, { url });
  const seen: (number | null)[] = [];
  const followed = (async () => {
    for await (const { sequence } of createClient({ url, apiKey: inquest.adminKey }).follow(diagnostic.id))
      seen.push(sequence);
  })();
  await eventually(() => seen.length === 1);

  gateway.kill('SIGTERM');
  // A stream that was cut, and not ended, would reject.
  await Promise.all([plain.ended, once(gateway, 'close')]);
  await diagnostic.commit();
  await diagnostic.commit('complete');
  await inquest.spawn(['gateway'], { INQUEST_PORT: port });
  await followed;
  expect(seen).toEqual([1, 2, 3]);
});
