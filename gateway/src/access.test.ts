import { createClient } from '@inquest/client';
import { addMember, addWorkspace, cookieClient, startInquest, type TestInquest } from '@inquest/testing';

let inquest: TestInquest;
beforeAll(async () => void (inquest = await startInquest({ env: { INQUEST_TRUST_PROXY: '127.0.0.1' } })));
afterAll(() => inquest.stop());

const OPERATOR = { name: 'Admin', email: 'admin@example.com', password: 'a long enough password' };
const refused = (call: Promise<unknown>, code: string) => expect(call).rejects.toMatchObject({ code });
const withKey = (apiKey: string) => createClient({ url: inquest.url, apiKey });
const tokenOf = (url: string) => /token=(\w+)/.exec(url)![1]!;
const from = (address: string) => cookieClient(inquest.url, { 'x-forwarded-for': address });

async function signedIn({ email, password }: { email: string; password: string }) {
  const browser = cookieClient(inquest.url);
  await browser.signIn({ email, password });
  return browser;
}

describe('set-up', () => {
  it("lets the printed link claim the operator's account once, even with an admin key set", async () => {
    const browser = cookieClient(inquest.url);
    const token = tokenOf(inquest.output);
    expect((await browser.getSetupStatus()).setupNeeded).toBe(true);
    await refused(browser.setUp({ ...OPERATOR, token: 'guess' }), 'LINK_EXPIRED');
    await refused(browser.signInWithLink({ token }), 'LINK_EXPIRED');
    await refused(browser.setUp({ ...OPERATOR, token, password: 'short' }), 'INVALID_INPUT');

    const me = await browser.setUp({ ...OPERATOR, token, workspaceName: 'Platform', language: 'zh' });
    expect(me).toMatchObject({ operator: true, role: 'admin', workspace: { name: 'Platform', language: 'zh' } });
    expect((await inquest.client.getMe()).user).toEqual((await browser.getMe()).user);
    expect((await browser.getSetupStatus()).setupNeeded).toBe(false);
    await refused(browser.setUp({ ...OPERATOR, token }), 'LINK_EXPIRED');
  });
});

describe('sessions', () => {
  it('signs in whatever the letter case of the address, and out for good', async () => {
    const { email, password } = await addMember(inquest);
    const browser = await signedIn({ email: ` ${email.toUpperCase()}`, password });
    const copy = createClient({ url: inquest.url, headers: { cookie: browser.cookie() } });
    expect((await copy.getMe()).user.email).toBe(email);
    await refused(withKey(browser.cookie().split('=')[1]!).getMe(), 'UNAUTHENTICATED');
    await browser.signOut();
    await refused(copy.getMe(), 'UNAUTHENTICATED');
  });

  it('keeps the cookie from scripts, and refuses it from another site or port', async () => {
    const { email, password } = await addMember(inquest);
    const response = await fetch(`${inquest.url}/v1/session`, {
      method: 'POST',
      body: JSON.stringify({ email, password }),
    });
    const cookie = response.headers.get('set-cookie')!;
    expect(cookie).toMatch(/HttpOnly.*SameSite=Lax/);
    const rename = (headers: object) =>
      createClient({ url: inquest.url, headers: { cookie: cookie.split(';')[0]!, ...headers } }).updateMe({
        name: 'New',
      });
    for (const headers of [{ origin: 'http://127.0.0.1:1' }, { origin: 'null' }, { 'sec-fetch-site': 'same-site' }]) {
      await refused(rename(headers), 'FORBIDDEN');
    }
    await refused(
      cookieClient(inquest.url, { origin: 'https://example.com' }).signIn({ email, password }),
      'FORBIDDEN',
    );
    expect((await rename({ origin: inquest.url })).user.name).toBe('New');
  });

  it('checks ten guesses from one address however fast they come, and still lets the owner in from another', async () => {
    const { email, password } = await addMember(inquest);
    const guesses = Array.from({ length: 14 }, () =>
      from('203.0.113.1')
        .signIn({ email, password: 'wrong' })
        .catch((error) => error.code),
    );
    expect((await Promise.all(guesses)).filter((code) => code === 'SIGN_IN_FAILED')).toHaveLength(10);
    await refused(from('203.0.113.1').signIn({ email, password }), 'RATE_LIMITED');
    await refused(from('203.0.113.2').signIn({ email: 'nobody@example.com', password }), 'SIGN_IN_FAILED');
    expect((await from('203.0.113.2').signIn({ email, password })).user.email).toBe(email);
  });

  it('signs other browsers out when the password changes', async () => {
    const person = await addMember(inquest);
    const [here, elsewhere] = [await signedIn(person), await signedIn(person)];
    const change = { currentPassword: person.password, newPassword: 'another long password' };
    await refused(person.client.changePassword(change), 'FORBIDDEN');
    await refused(here.changePassword({ ...change, currentPassword: 'wrong' }), 'WRONG_PASSWORD');
    await here.changePassword(change);
    await here.getMe();
    await refused(elsewhere.getMe(), 'UNAUTHENTICATED');
    await refused(signedIn(person), 'SIGN_IN_FAILED');
    await signedIn({ ...person, password: change.newPassword });
  });

  it('signs in once with a link, which only the operator can make', async () => {
    const other = await addWorkspace(inquest);
    await refused(other.client.createSignInLink(), 'FORBIDDEN');
    for (const next of ['//example.com', '/\\example.com', '/\t/example.com', 'https://example.com']) {
      await refused(other.operator.createSignInLink({ next }), 'INVALID_INPUT');
    }
    const token = tokenOf((await other.operator.createSignInLink({ next: '/alerts' })).url);
    expect((await cookieClient(inquest.url).signInWithLink({ token })).workspace.id).toBe(other.workspaceId);
    await refused(cookieClient(inquest.url).signInWithLink({ token }), 'LINK_EXPIRED');
  });
});

describe('people', () => {
  it('asks an invited account for its own password, and then lets it switch', async () => {
    const [person, other] = [await addMember(inquest), await addWorkspace(inquest)];
    const { token } = await other.client.createInvitation({ email: person.email, role: 'Viewer' });
    const browser = cookieClient(inquest.url);
    expect(await browser.previewInvitation({ token })).toMatchObject({ hasAccount: true, role: 'viewer' });
    await refused(
      browser.acceptInvitation({ token, name: 'Thief', password: 'a password of my own' }),
      'WRONG_PASSWORD',
    );
    await refused((await signedIn(person)).switchWorkspace({ workspaceId: other.workspaceId }), 'NOT_FOUND');

    expect(await browser.acceptInvitation({ token, password: person.password })).toMatchObject({ role: 'viewer' });
    await refused(browser.acceptInvitation({ token }), 'LINK_EXPIRED');
    await browser.switchWorkspace({ workspaceId: person.workspaceId });
    expect(await browser.getMe()).toMatchObject({ role: 'member', workspaces: { length: 2 } });
    expect((await person.client.getMe()).workspaces).toHaveLength(1);
    await refused(person.client.switchWorkspace({ workspaceId: other.workspaceId }), 'FORBIDDEN');
  });

  it("ends a removed person's keys, sessions and invitations at once", async () => {
    const person = await addMember(inquest, 'admin');
    const browser = await signedIn(person);
    const { token } = await person.client.createInvitation({ email: 'way-back@example.com', role: 'admin' });
    await inquest.client.removeMember({ id: person.userId });
    await refused(person.client.getMe(), 'UNAUTHENTICATED');
    await refused(browser.getMe(), 'UNAUTHENTICATED');
    await refused(browser.previewInvitation({ token }), 'LINK_EXPIRED');
    await refused(signedIn(person), 'FORBIDDEN');
  });

  it('keeps one admin when two remove each other at once', async () => {
    const first = await addWorkspace(inquest);
    const second = await addMember(inquest, 'admin', first.client);
    const operatorId = (await first.operator.getMe()).user.id;
    await refused(first.client.removeMember({ id: operatorId }), 'FORBIDDEN');
    await first.operator.removeMember({ id: operatorId });
    const [outcome] = await Promise.allSettled([
      first.client.removeMember({ id: second.userId }),
      second.client.removeMember({ id: first.userId }),
    ]);
    const left = outcome.status === 'fulfilled' ? first : second;
    expect((await left.client.listMembers()).items).toMatchObject([{ id: left.userId, role: 'admin' }]);
    await refused(left.client.updateMember({ id: left.userId, role: 'member' }), 'LAST_ADMIN');
  });

  it('lets nobody give or take a permission that they lack', async () => {
    const { client, userId } = await addMember(inquest, ['people:manage', 'alerts:read']);
    const admin = await addMember(inquest, 'admin');
    const { role } = await client.getMe();
    const own = (await client.listRoles()).items.find(({ name }) => name === role)!;
    await refused(client.updateMember({ id: userId, role: 'admin' }), 'FORBIDDEN');
    await refused(client.updateRole({ id: own.id, permissions: ['audit:read'] }), 'FORBIDDEN');
    await refused(client.createRole({ name: 'wide', permissions: ['audit:read'] }), 'FORBIDDEN');
    await refused(client.createInvitation({ email: 'new@example.com', role: 'admin' }), 'FORBIDDEN');
    await refused(client.removeMember({ id: admin.userId }), 'FORBIDDEN');
    await client.createInvitation({ email: 'new@example.com', role });
  });

  it('applies a changed role at once, and keeps built-in and held roles', async () => {
    const role = await inquest.client.createRole({ name: 'Auditor', permissions: ['audit:read'] });
    const person = await addMember(inquest, 'auditor');
    await person.client.listAuditLog();
    await inquest.client.updateRole({ id: role.id, permissions: ['alerts:read'] });
    await refused(person.client.listAuditLog(), 'FORBIDDEN');
    const builtIn = (await inquest.client.listRoles()).items.find(({ name }) => name === 'viewer')!;
    await refused(inquest.client.deleteRole({ id: builtIn.id }), 'CONFLICT');
    await refused(inquest.client.createRole({ name: 'ADMIN', permissions: ['audit:read'] }), 'CONFLICT');
    await refused(inquest.client.deleteRole({ id: role.id }), 'CONFLICT');
    await inquest.client.updateMember({ id: person.userId, role: 'viewer' });
    await inquest.client.deleteRole({ id: role.id });
  });
});

describe('keys', () => {
  it('stops a key at the next request after it is revoked or expires', async () => {
    const [revoked, expired] = [
      await inquest.client.createKey({ name: 'a' }),
      await inquest.client.createKey({ name: 'b' }),
    ];
    await Promise.all([withKey(revoked.key).getMe(), withKey(expired.key).getMe()]);
    await inquest.client.revokeKey({ id: revoked.id });
    await inquest.sql(`UPDATE api_keys SET expires_at = now() - interval '1 second' WHERE id = $1`, [expired.id]);
    await refused(withKey(revoked.key).getMe(), 'UNAUTHENTICATED');
    await refused(withKey(expired.key).getMe(), 'UNAUTHENTICATED');
  });

  it('lets an address try a hundred short keys, and then only long ones and those that it has tried', async () => {
    const statusOf = async (key, address = '203.0.113.50') =>
      (await fetch(`${inquest.url}/v1/me`, { headers: { authorization: `Bearer ${key}`, 'x-forwarded-for': address } }))
        .status;
    const guesses = await Promise.all(Array.from({ length: 100 }, (_, n) => statusOf(`guess-${n}`)));
    expect(new Set(guesses)).toEqual(new Set([401]));
    const next = [
      statusOf('one more'),
      statusOf('guess-1'),
      statusOf('one more', '203.0.113.51'),
      statusOf(inquest.adminKey),
    ];
    expect(await Promise.all(next)).toEqual([429, 401, 401, 200]);
  });

  it('never gives a key more than its owner has now', async () => {
    const person = await addMember(inquest, 'admin');
    const { key } = await person.client.createKey({ name: 'k', scopes: ['audit:read', 'alerts:read'] });
    await inquest.client.updateMember({ id: person.userId, role: 'member' });
    expect((await withKey(key).getMe()).permissions).toEqual(['alerts:read']);
    await refused(person.client.createKey({ name: 'k', scopes: ['audit:read'] }), 'FORBIDDEN');
  });

  it('lets no key make a wider or longer-lived one, and no scoped key act as operator', async () => {
    const expiresAt = new Date(Date.now() + 3_600_000).toISOString();
    const scopes = ['keys:write', 'system:manage'] as const;
    const narrow = withKey((await inquest.client.createKey({ name: 'k', scopes: [...scopes], expiresAt })).key);
    expect(await narrow.createKey({ name: 'child' })).toMatchObject({ scopes, expiresAt });
    await refused(narrow.createKey({ name: 'k', scopes: ['audit:read'] }), 'FORBIDDEN');
    await refused(narrow.createKey({ name: 'k', expiresAt: '2999-01-01T00:00:00Z' }), 'FORBIDDEN');
    await refused(narrow.createWorkspace({ name: 'w' }), 'FORBIDDEN');
    await refused(narrow.addAllowedRange({ cidr: '10.0.0.0/8' }), 'FORBIDDEN');
    await refused(inquest.client.createKey({ name: 'k', scope: ['alerts:ingest'] } as never), 'INVALID_INPUT');
  });
});

describe('what a key made', () => {
  const sendWith = (key) => withKey(key).ingestAlerts({ format: 'alertmanager', body: '{"alerts": []}' });

  it('ends with it at any remove, except a key that only sends alerts, which the reply names', async () => {
    const { operator } = await addWorkspace(inquest);
    const parent = await operator.createKey({ name: 'parent' });
    const child = await withKey(parent.key).createKey({ name: 'child' });
    const grandchild = await withKey(child.key).createKey({ name: 'grandchild', scopes: ['alerts:read'] });
    const sender = await withKey(child.key).createKey({ name: 'sender', scopes: ['alerts:ingest'] });
    const elsewhere = await withKey(child.key).createWorkspace({ name: 'Other', keyName: 'elsewhere' });
    const invitation = await withKey(child.key).createInvitation({ email: 'way-in@example.com' });
    const browser = cookieClient(inquest.url);
    await browser.signInWithLink({ token: tokenOf((await withKey(child.key).createSignInLink()).url) });
    expect(child.madeBy).toBe('parent');

    const { revoked, kept } = await operator.revokeKey({ id: parent.id });
    expect([revoked.map(({ name }) => name), kept]).toEqual([
      ['child', 'grandchild', 'elsewhere'],
      [{ id: sender.id, name: 'sender' }],
    ]);
    for (const { key } of [child, grandchild, elsewhere]) await refused(withKey(key).getMe(), 'UNAUTHENTICATED');
    await refused(browser.getMe(), 'UNAUTHENTICATED');
    await refused(browser.previewInvitation({ token: invitation.token }), 'LINK_EXPIRED');
    await sendWith(sender.key);
  });

  it('ends with it even when made while it is being revoked', async () => {
    const parent = await inquest.client.createKey({ name: 'racing' });
    const making = Array.from({ length: 12 }, () =>
      withKey(parent.key)
        .createKey({ name: 'raced' })
        .catch(({ status }) => status),
    );
    await making[0];
    await inquest.client.revokeKey({ id: parent.id });
    expect(await Promise.all(making)).not.toContain(500);
    expect(await inquest.sql(`SELECT id FROM api_keys WHERE name = 'raced'`)).toEqual([]);
  });

  it('ends when INQUEST_ADMIN_KEY is changed, and not at a mere restart', async () => {
    const own = await startInquest({ processes: [['gateway']] });
    try {
      const { key } = await own.client.createKey({ name: 'script' });
      const script = createClient({ url: own.url, apiKey: key });
      await own.kill();
      await own.start();
      await script.getMe();
      await own.kill();
      await own.spawn(['gateway'], { INQUEST_ADMIN_KEY: 'another-admin-key-of-the-test' });
      await refused(script.getMe(), 'UNAUTHENTICATED');
      expect(own.output).toContain('"keys":["script"]');
    } finally {
      await own.stop();
    }
  });
});

it('lets someone who was demoted see and end what is their own, but not with a key that never could', async () => {
  const { client, userId } = await addMember(inquest);
  const reader = await client.createKey({ name: 'reader', scopes: ['diagnostics:read', 'knowledge:read'] });
  const { id } = await client.startDiagnostic({ query: 'mine' });
  await client.shareDiagnostic({ id, shared: true });
  const base = await client.createKnowledgeBase({ name: 'Notes' });
  await inquest.client.addAllowedRange({ cidr: '127.0.0.1' });
  const connection = await client.createConnection({ name: 'Mine', kind: 'prometheus', url: inquest.url });
  await inquest.sql('DELETE FROM allowed_ranges');
  await inquest.client.updateMember({ id: userId, role: 'viewer' });

  const endings = (as) => [
    () => as.shareDiagnostic({ id, shared: false }),
    () => as.deleteDiagnostic({ id }),
    () => as.deleteKnowledgeBase({ id: base.id }),
    () => as.deleteConnection({ id: connection.id }),
    () => as.listKeys(),
  ];
  for (const end of endings(withKey(reader.key))) await refused(end(), 'FORBIDDEN');
  await refused(client.shareDiagnostic({ id, shared: true }), 'FORBIDDEN');
  for (const end of endings(client)) await end();
  expect((await client.listKeys()).items).toMatchObject([{ name: 'reader' }, { name: 'test' }]);
  await client.revokeKey({ id: reader.id });
  await refused(withKey(reader.key).getMe(), 'UNAUTHENTICATED');
});

describe('the audit log', () => {
  let admin, email;
  beforeAll(async () => {
    admin = (await addWorkspace(inquest)).operator;
    email = (await admin.getMe()).user.email;
  });
  const latest = async () => (await admin.listAuditLog({ limit: 1 })).items[0];
  const changed = async () =>
    Object.fromEntries((await latest()).changes[0].fields.map(({ field, before, after }) => [field, [before, after]]));

  it('names a person who is gone, with their role and their keys', async () => {
    const person = await addMember(inquest, 'viewer', admin);
    expect(await changed()).toEqual({ role: ['member', 'viewer'] });
    await refused(person.client.removeMember({ id: (await admin.getMe()).user.id }), 'FORBIDDEN');
    expect(await latest()).toMatchObject({ userName: person.email, targetName: email, changes: [] });
    await admin.removeMember({ id: person.userId });
    expect(await latest()).toMatchObject({
      operation: 'removeMember',
      userName: email,
      targetName: person.email,
      changes: [
        { kind: 'key', name: 'test', action: 'removed' },
        {
          kind: 'member',
          name: person.email,
          action: 'removed',
          fields: [{ field: 'role', before: 'viewer', after: null }],
        },
      ],
    });
  });

  it("has the old and new values of any service's things, and of a secret only that it changed", async () => {
    await admin.updateWorkspace({ settings: { retention: { alerts: 90 } } });
    await admin.updateWorkspace({ settings: { retention: { alerts: 7 } } });
    expect(await changed()).toEqual({ 'settings.retention.alerts': [90, 7] });

    const credentials = { bearerToken: 'secret-token' };
    const { id } = await admin.createConnection({
      name: 'Old',
      kind: 'prometheus',
      url: `${inquest.url}/secret-path`,
      credentials,
    });
    await admin.updateConnection({ id, name: 'New', credentials: { bearerToken: 'secret-two' } });
    expect(await changed()).toEqual({ name: ['Old', 'New'], credentials: ['[REDACTED]', '[REDACTED]'] });
    await admin.deleteConnection({ id });
    expect(await latest()).toMatchObject({ targetName: 'New', changes: [{ action: 'removed' }] });
    expect((await changed()).server).toEqual([inquest.url, null]);

    const model = await admin.createModel({
      name: 'M',
      baseUrl: `${inquest.url}/secret-path`,
      model: 'small',
      apiKey: 'secret-key',
    });
    await admin.updateModel({ id: model.id, model: 'large' });
    expect(await changed()).toEqual({ model: ['small', 'large'] });
    expect(JSON.stringify(await inquest.sql('SELECT * FROM audit_log'))).not.toContain('secret-');
  });

  it('names nothing that is private', async () => {
    const { client } = await addMember(inquest, 'member', admin);
    const { id } = await client.startDiagnostic({ query: 'Confidential question' });
    await client.deleteDiagnostic({ id });
    const base = await client.createKnowledgeBase({ name: 'Confidential base' });
    const document = await client.addDocuments({ id: base.id, name: 'Confidential.md', content: 'Confidential text' });
    await client.deleteDocument({ id: document.id });
    await client.deleteKnowledgeBase({ id: base.id });
    expect(await latest()).toMatchObject({
      targetId: base.id,
      changes: [{ kind: 'knowledge_base', action: 'removed' }],
    });
    expect(JSON.stringify(await inquest.sql('SELECT * FROM audit_log'))).not.toContain('Confidential');
  });

  it('commits with the change, so that no change is made that it cannot hold', async () => {
    const person = await addMember(inquest, 'member', admin);
    const base = await admin.createKnowledgeBase({ name: 'Kept' });
    await inquest.sql('ALTER TABLE audit_log ADD CONSTRAINT closed CHECK (false) NOT VALID');
    try {
      await refused(admin.removeMember({ id: person.userId }), 'INTERNAL');
      await refused(admin.deleteKnowledgeBase({ id: base.id }), 'INTERNAL');
      await refused(admin.startDiagnostic({ query: 'Not started' }), 'INTERNAL');
      await refused(signedIn(person), 'INTERNAL');
    } finally {
      await inquest.sql('ALTER TABLE audit_log DROP CONSTRAINT closed');
    }
    await Promise.all([person.client.getMe(), admin.getKnowledgeBase({ id: base.id })]);
    expect((await admin.listDiagnostics()).items).toEqual([]);
  });

  it('keeps apart the changes of requests that run together', async () => {
    const names = Array.from({ length: 30 }, (_, n) => `Together ${n}`);
    const made = await Promise.all(
      names.map((name, n) => (n % 2 ? admin.createKnowledgeBase({ name }) : admin.createKey({ name }))),
    );
    const { items } = await admin.listAuditLog({ limit: 30 });
    const ownChanges = ({ id }) => items.find(({ targetId }) => targetId === id).changes.map(({ name }) => name);
    expect(made.map(ownChanges)).toEqual(names.map((name) => [name]));
  });
});

describe('the workspace', () => {
  it('changes only the settings that are named', async () => {
    await inquest.client.updateWorkspace({ settings: { feedback: { draftModelId: 'm' } } });
    const workspace = await inquest.client.updateWorkspace({ language: 'en', settings: { feedback: {} } });
    expect(workspace).toMatchObject({ language: 'en', settings: { feedback: { draftModelId: 'm' } } });
  });

  it('publishes allowed ranges in one form', async () => {
    for (const cidr of ['10.1.2.3/8', '192.168.0.7', 'FD00::1/8']) await inquest.client.addAllowedRange({ cidr });
    for (const cidr of ['10/8', '10.0.0.0/33', 'example.com', ''])
      await refused(inquest.client.addAllowedRange({ cidr }), 'INVALID_INPUT');
    const rows = await inquest.sql('SELECT cidr FROM v_allowed_ranges ORDER BY cidr');
    expect(rows.map(({ cidr }) => cidr)).toEqual(['10.0.0.0/8', '192.168.0.7/32', 'fd00::/8']);
  });

  it('audits changes and refusals, and stores and logs no secret', async () => {
    const admin = await addWorkspace(inquest);
    const made = await admin.client.createKey({ name: 'pager', scopes: ['alerts:ingest'] });
    await refused(withKey(made.key).updateWorkspace({ name: 'x' }), 'FORBIDDEN');
    await refused(from('203.0.113.9').signIn({ email: admin.email, password: 'a mistyped secret' }), 'SIGN_IN_FAILED');
    const first = await admin.client.listAuditLog({ limit: 2 });
    const next = await admin.client.listAuditLog({ limit: 1, cursor: first.nextCursor! });
    expect([...first.items, ...next.items]).toMatchObject([
      { operation: 'signIn', outcome: 'SIGN_IN_FAILED', address: '203.0.113.9' },
      { operation: 'updateWorkspace', outcome: 'FORBIDDEN', keyName: 'pager' },
      { operation: 'createKey', outcome: 'ok', targetId: made.id, userName: admin.email, details: { name: 'pager' } },
    ]);
    const tables = ['audit_log', 'api_keys', 'users', 'sessions', 'password_attempts'];
    const stored = JSON.stringify(await Promise.all(tables.map((table) => inquest.sql(`SELECT * FROM ${table}`))));
    for (const secret of [made.key, inquest.adminKey, admin.password, 'a mistyped secret']) {
      expect(stored + inquest.output).not.toContain(secret);
    }
    expect(stored).toContain('$argon2id$');
  });
});
