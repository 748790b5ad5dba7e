import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createClient } from '@inquest/client';
import {
  addMember,
  eventually,
  freePort,
  ROOT,
  serveLocally,
  startInquest,
  TestInquest,
  TestStores,
} from '@inquest/testing';

let inquest: TestInquest;
let provider: ChildProcess;

beforeAll(async () => {
  const [port, providerPort] = [await freePort(), await freePort()];
  const callback = `http://127.0.0.1:${port}/auth/oidc/callback`;
  provider = spawn(process.execPath, [join(ROOT, 'libs/testing/oidc-provider.mjs'), String(providerPort), callback], {
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const env = {
    INQUEST_OIDC_ISSUER: `http://127.0.0.1:${providerPort}`,
    INQUEST_OIDC_CLIENT_ID: 'inquest',
    INQUEST_OIDC_CLIENT_SECRET: 'secret',
    INQUEST_OIDC_SCOPES: 'openid email profile groups',
    INQUEST_OIDC_ROLES: JSON.stringify([
      { group: 'cn=sre,dc=example', role: 'admin' },
      { group: 'developers', role: 'member' },
    ]),
  };
  inquest = new TestInquest(await TestStores.create(), port, { processes: [['gateway']], env });
  await Promise.all([inquest.start(), once(provider, 'message')]);
});
afterAll(async () => {
  provider.kill();
  await inquest.stop();
});

/** Follows redirects with one jar of cookies, and fills in the provider's own sign-in and consent forms. */
async function signIn(sub: string, claims: object, { cookie = '', next = '/alerts', tamper = (url: URL) => url } = {}) {
  provider.send({ sub, email: `${sub}@example.com`, email_verified: true, name: 'On-call engineer', ...claims });
  await once(provider, 'message');
  const jar = new Map(cookie ? [[cookie.split('=')[0], cookie]] : []);
  let url = new URL(
    `${(await inquest.client.getSetupStatus()).oidc!.url}?${new URLSearchParams({ next })}`,
    inquest.url,
  );
  for (let body: URLSearchParams | undefined; ;) {
    const isLast = url.pathname === '/auth/oidc/callback';
    const headers = { cookie: [...jar.values()].join('; ') };
    const response = await fetch(isLast ? tamper(url) : url, {
      method: body ? 'POST' : 'GET',
      body,
      headers,
      redirect: 'manual',
    });
    for (const [pair] of response.headers.getSetCookie().map((line) => line.split(';')))
      jar.set(pair!.split('=')[0], pair!);
    const [location, text] = [response.headers.get('location'), await response.text()];
    if (isLast)
      return {
        location,
        text,
        client: createClient({ url: inquest.url, headers: { cookie: [...jar.values()].join('; ') } }),
      };
    const prompt = /name="prompt" value="(\w+)"/.exec(text)?.[1];
    if (!prompt && !location) throw new Error(`${url} answered ${response.status}: ${text}`);
    body = prompt ? new URLSearchParams({ prompt, login: sub, password: 'any' }) : undefined;
    url = new URL(location ?? url, url);
  }
}

it("gives the first matching group's role, follows changes, and removes someone who has left every group", async () => {
  const first = await signIn('one', { groups: ['developers', 'cn=sre,dc=example'] });
  expect(first.location).toBe('/alerts');
  expect(await first.client.getMe()).toMatchObject({
    role: 'admin',
    operator: false,
    user: { email: 'one@example.com', hasPassword: false },
  });
  const key = createClient({ url: inquest.url, apiKey: (await first.client.createKey({ name: 'k' })).key });

  await signIn('one', { groups: ['developers'] });
  expect((await key.getMe()).role).toBe('member');
  expect((await signIn('one', {})).text).toContain('None of your groups');
  await key.getMe();
  expect((await signIn('one', { groups: ['sales'] })).text).toContain('None of your groups');
  await expect(key.getMe()).rejects.toMatchObject({ status: 401 });
  const { items } = await inquest.client.listAuditLog({ operation: 'applyOidcRole' });
  expect(items.map(({ details }) => details.role)).toEqual([null, 'member', 'admin']);
});

it("pauses a person's keys when they stop signing in, and never one that sends alerts", async () => {
  const admins = { groups: ['cn=sre,dc=example'] };
  const { client } = await signIn('leaver', admins);
  const { id: userId } = (await client.getMe()).user;
  const script = await client.createKey({ name: 'script' });
  const sender = await client.createKey({ name: 'sender', scopes: ['alerts:ingest'] });
  const statusOf = async ({ key }) =>
    (await fetch(`${inquest.url}/v1/me`, { headers: { authorization: `Bearer ${key}` } })).status;
  const maySend = async () =>
    (await inquest.sql(`SELECT FROM v_principals WHERE key_id = $1 AND permissions = '{alerts:ingest}'`, [sender.id]))
      .length > 0;
  expect([script.pausesAt, sender.pausesAt]).toEqual([expect.any(String), null]);

  await inquest.sql(`UPDATE memberships SET pauses_at = pauses_at - interval '30 days' WHERE user_id = $1`, [userId]);
  expect([await statusOf(script), await maySend()]).toEqual([401, true]);
  await signIn('leaver', {});
  expect(await statusOf(script)).toBe(401);
  await signIn('leaver', admins);
  expect(await statusOf(script)).toBe(200);

  await signIn('leaver', { groups: ['sales'] });
  expect([await statusOf(script), await maySend()]).toEqual([401, true]);
  const { items } = await inquest.client.listKeys();
  expect(items.map(({ name }) => name)).toContain('sender');
});

it('makes no account for a stranger or an unverified address', async () => {
  expect((await signIn('stranger', { groups: ['sales'] })).text).toContain('None of your groups');
  expect((await signIn('stranger', { groups: ['developers'], email_verified: false })).text).toContain(
    'no verified email',
  );
  expect(await inquest.sql(`SELECT id FROM users WHERE email LIKE 'stranger%'`)).toEqual([]);
});

it('links a local account only from its own session, and leaves the role that an admin gave', async () => {
  const { email, password, userId } = await addMember(inquest, 'viewer');
  const claims = { email, groups: ['cn=sre,dc=example'] };
  expect((await signIn('local', claims)).text).toContain('already exists');
  const session = await fetch(`${inquest.url}/v1/session`, {
    method: 'POST',
    body: JSON.stringify({ email, password }),
  });
  await signIn('local', claims, { cookie: session.headers.get('set-cookie')!.split(';')[0] });
  expect(await (await signIn('local', claims)).client.getMe()).toMatchObject({
    role: 'viewer',
    user: { id: userId, hasOidc: true },
  });
});

it.each(['state', 'code'])('refuses an answer with another %s', async (field) => {
  const tamper = (url: URL) => (url.searchParams.set(field, 'other'), url);
  const { client, location } = await signIn('two', { groups: ['developers'] }, { tamper });
  expect(location).toBeNull();
  await expect(client.getMe()).rejects.toMatchObject({ status: 401 });
});

it('never sends the browser on to another site', async () => {
  expect((await signIn('two', { groups: ['developers'] }, { next: '//example.com' })).location).toBe('/');
});

it('sends its secret in the form to a provider that does not take Basic', async () => {
  const { client } = await signIn('three', { groups: ['developers'], refuseBasic: true });
  expect((await client.getMe()).role).toBe('member');
});

it('asks a browser whose cookie it cannot open to start again', async () => {
  const begun = await fetch(`${inquest.url}/auth/oidc`, { redirect: 'manual' });
  const cookie = begun.headers.getSetCookie()[0]!.replace(/=.*/, '=v1.cut');
  const response = await fetch(`${inquest.url}/auth/oidc/callback`, { headers: { cookie } });
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining('Start again')]);
});

it('lets sign-ins that wait for the provider hold only a share of the gateway', async () => {
  const asked = [];
  const silent = await serveLocally((_request, response) => void asked.push(response));
  const env = { INQUEST_OIDC_ISSUER: silent.url, INQUEST_OIDC_CLIENT_ID: 'inquest', INQUEST_MAX_REQUESTS: '4' };
  const small = await startInquest({ processes: [['gateway']], env });
  try {
    const waiting = fetch(`${small.url}/auth/oidc`);
    await eventually(() => asked.length > 0);
    const refused = await fetch(`${small.url}/auth/oidc`);
    expect([refused.status, await refused.text()]).toEqual([503, expect.stringContaining('Try again')]);
    expect((await small.client.getMe()).operator).toBe(true);
    asked[0].writeHead(500).end();
    expect((await waiting).status).toBe(502);
  } finally {
    await Promise.all([small.stop(), silent.stop()]);
  }
});
