import { createClient } from '@inquest/client';
import { addMember, cookieClient, eventually, openBrowser, startInquest, type TestInquest } from '@inquest/testing';

let inquest: TestInquest;
beforeAll(async () => void (inquest = await startInquest()));
afterAll(() => inquest.stop());

it('lets the operator make a role, invite, issue and revoke a key, change settings and read it all in the audit log', async () => {
  const person = await addMember(inquest);
  const browser = await openBrowser(inquest);
  const { page } = browser;
  const dialog = page.getByRole('dialog');
  const press = (name: string | RegExp, within = page.locator('body')) =>
    within.getByRole('button', { name, exact: true }).click();
  try {
    await browser.goto('/admin/roles');
    await press('New role');
    await dialog.getByLabel('Name').fill('Auditor');
    await dialog.getByLabel('Read the audit log').check();
    await browser.check('role-dialog');
    await press('Save');
    await page.getByRole('cell', { name: 'Auditor', exact: true }).waitFor();
    await browser.check('roles');
    await page.getByRole('button', { name: 'New role' }).and(page.locator(':focus')).waitFor();
    await inquest.client.createRole({ name: 'Spare', permissions: ['audit:read'] });
    await page.reload();
    await press('Delete Spare');
    await press('Delete', dialog);
    await page.getByRole('cell', { name: 'Spare', exact: true }).waitFor({ state: 'detached' });

    await browser.goto('/admin/people');
    await page.getByLabel(/^Role of Person/).selectOption('Auditor');
    await press('Change role');
    await eventually(async () => (await person.client.getMe()).role === 'Auditor');
    await press('Invite');
    await dialog.getByLabel('Email').fill('new@example.com');
    await press('Create link');
    const token = (await dialog.locator('pre').innerText()).split('#token=')[1]!;
    expect(await cookieClient(inquest.url).previewInvitation({ token })).toMatchObject({
      email: 'new@example.com',
      role: 'member',
    });
    await press('Done');
    await page.getByRole('button', { name: 'Withdraw new@example.com' }).waitFor();
    await browser.check('people');

    await browser.goto('/admin/keys');
    await press('New key');
    await dialog.getByLabel('Name').fill('assistant');
    await press('Create');
    const key = createClient({ url: inquest.url, apiKey: await dialog.locator('pre').first().innerText() });
    await key.getMe();
    await browser.check('new-key');
    await press('Done');
    await press('Revoke assistant');
    await press('Revoke', dialog);
    await page.getByRole('button', { name: 'Revoke assistant' }).waitFor({ state: 'detached' });
    await expect(key.getMe()).rejects.toMatchObject({ status: 401 });

    // The list's first load never ends, as if it were still bringing what it read before the change.
    let requests = 0;
    await page.route('**/allowed-ranges*', (route) => requests++ > 0 && route.continue());
    await browser.goto('/admin/workspace');
    await eventually(() => requests > 0);
    await page.getByLabel('Language of reports').selectOption('zh');
    await press('Save');
    await page.getByLabel('Address range').fill('10.20.0.0/16');
    await press('Add');
    await page.getByRole('button', { name: 'Remove 10.20.0.0/16' }).waitFor();
    await eventually(async () => (await inquest.client.getWorkspace()).language === 'zh');
    await browser.check('workspace');

    await inquest.client.removeMember({ id: person.userId });
    await browser.goto('/admin/audit');
    await page.getByRole('row', { name: `Remove a person` }).getByRole('button', { name: person.email }).waitFor();
    await page.getByText('role: member → Auditor').waitFor();
    await browser.check('audit');
    await press('Revoke an API key');
    await eventually(async () => (await page.locator('tbody tr').count()) === 1);
  } finally {
    await browser.close();
  }
}, 180_000);

it('asks before it shares a personal note, and lets a demoted member unshare and revoke', async () => {
  const person = await addMember(inquest);
  const { client } = person;
  const base = await client.createKnowledgeBase({ name: 'Notes' });
  await client.addDocuments({
    id: base.id,
    name: 'checkout.md',
    content: '# Checkout is slow\n\nCheckout is slow: call me.',
  });
  await eventually(async () => (await client.listDocuments({ id: base.id })).items[0].status === 'indexed');
  const { id } = await client.waitForDiagnostic((await client.startDiagnostic({ query: 'Checkout is slow' })).id);
  const browser = await openBrowser(inquest, { as: person });
  const { page } = browser;
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  try {
    await browser.goto(`/diagnostics/${id}`);
    await press('Share');
    await page.getByText('Document: checkout.md').waitFor();
    await browser.check('share-personal');
    await press('Share anyway');
    await eventually(() => inquest.client.getDiagnostic({ id }));

    await inquest.client.updateMember({ id: person.userId, role: 'viewer' });
    await page.reload();
    await page.getByRole('button', { name: /^More/ }).click();
    await page.getByRole('menuitem', { name: 'Make private' }).click();
    await eventually(async () => !(await client.getDiagnostic({ id })).shared);

    await browser.goto('/account');
    await browser.check('demoted-account');
    await press('Revoke test');
    await press('Revoke');
    await page.getByText('No API keys yet').waitFor();
  } finally {
    await browser.close();
  }
}, 180_000);

it('lets a member change their password in Chinese on a phone, and keeps them out of the people page', async () => {
  const person = await addMember(inquest);
  const browser = await openBrowser(inquest, { as: person, language: 'zh', phone: true, dark: true });
  const { page } = browser;
  try {
    await browser.goto('/account');
    await page.getByLabel('当前密码').fill('not the password');
    await page.getByLabel('新密码').fill('a new long password');
    await page.getByRole('button', { name: '修改密码' }).click();
    await page.getByText('当前密码不正确').waitFor();
    await browser.check('account');
    await page.getByLabel('当前密码').fill(person.password);
    await page.getByRole('button', { name: '修改密码' }).click();
    await page.getByText('密码已修改').waitFor();
    await cookieClient(inquest.url).signIn({ email: person.email, password: 'a new long password' });
    await browser.goto('/admin/people');
    await page.getByText('你没有访问权限').waitFor();
  } finally {
    await browser.close();
  }
}, 180_000);
