import { createClient } from '@inquest/client';
import {
  addMember,
  addWorkspace,
  diagnosed,
  eventually,
  openBrowser,
  pdfOf,
  startInquest,
  zipOf,
} from '@inquest/testing';

const RUNBOOK =
  '# DiskAlmostFull\n\nA data disk has less than a tenth of its space left.\n\n## Diagnosis\n\n```sh\ndf -h\n```\n\n**Password:** hunter2hunter2\n';
const file = (name, content) => ({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) });

let inquest, owner, browser;
beforeAll(async () => {
  inquest = await startInquest();
  owner = await addWorkspace(inquest);
  browser = await openBrowser(inquest, { as: owner });
});
afterAll(async () => {
  await browser?.close().finally(() => inquest.stop());
});

const press = (name) => browser.page.getByRole('button', { name, exact: true }).first().click();

it('lets a person upload runbooks, see why one failed, edit one and find it', async () => {
  const { page } = browser;
  await browser.goto('/knowledge');
  await press('New knowledge base');
  await page.getByRole('textbox', { name: 'Name' }).fill('On call');
  await press('Save');
  await page.getByText('No documents yet').waitFor();
  await browser.check('knowledge-empty');

  await page
    .locator('input[type=file]')
    .first()
    .setInputFiles([file('disk.md', RUNBOOK), file('scan.pdf', pdfOf([])), file('sheet.xlsx', 'x')]);
  await page.getByText('2 of 3 files sent').waitFor();
  await page.getByText('Inquest cannot read sheet.xlsx').waitFor();
  await page.getByText('This PDF has no text').waitFor();
  await page.getByText('1 value hidden').waitFor();
  await browser.check('knowledge-base');

  await page.getByRole('link', { name: 'disk.md' }).click();
  await page.getByRole('heading', { name: 'Diagnosis' }).waitFor();
  await page.getByText('Line 11 **Password:** [REDACTED]').waitFor();
  await browser.check('knowledge-document');
  await press('Edit');
  await page.getByRole('textbox', { name: 'Markdown' }).fill(`${RUNBOOK}\n## Mitigation\n\nPrune old snapshots.`);
  await browser.check('knowledge-editor');
  const rereads = [];
  await page.route('**/v1/documents/*', (route) =>
    route.request().method() === 'GET' ? rereads.push(route) : route.continue(),
  );
  await press('Save');
  await eventually(() => rereads.length > 0);
  // Until it has been read again, Edit would open the text as it was.
  expect(await page.getByRole('button', { name: 'Edit' }).count()).toBe(0);
  await page.unrouteAll();
  await page.getByRole('button', { name: 'Edit' }).waitFor();
  await page.getByRole('heading', { name: 'Mitigation' }).waitFor();
  await page.getByText('Indexed').waitFor();

  await browser.goto('/knowledge?q=prune+snapshots');
  await page.getByRole('link', { name: 'disk.md' }).waitFor();
  await browser.check('knowledge-search');
  await page.getByRole('searchbox').fill('lunch menu');
  await page.getByText('Nothing fits').waitFor();

  await browser.goto(`/knowledge/${(await owner.client.listKnowledgeBases()).items[0].id}`);
  const exported = zipOf({ 'disk.md': '# DiskAlmostFull\n\nGrow the volume.', 'queue.md': '# Queue', 'logo.png': 'x' });
  await page
    .locator('input[type=file]')
    .first()
    .setInputFiles([file('export.zip', exported)]);
  await page.getByText('2 documents unpacked · 1 other file skipped').waitFor();
  await page.getByText('Superseded').waitFor();
  await browser.check('knowledge-zip');
  await page.getByRole('link', { name: 'disk.md' }).last().click();
  await page.getByRole('link', { name: 'Open the later revision' }).click();
  await page.getByText('Grow the volume.').waitFor();
});

it('asks before a link, the back button or Escape loses unsaved text, and only then', async () => {
  const { page } = browser;
  const question = page.getByRole('dialog', { name: 'Discard your changes?' });
  await browser.goto('/knowledge');
  await press('New knowledge base');
  await page.getByRole('textbox', { name: 'Name' }).fill('Half a thought');
  await page.keyboard.press('Escape');
  await question.getByRole('button', { name: 'Keep editing' }).press('Escape');
  await question.waitFor({ state: 'detached' });
  await press('Save');
  await page.getByRole('link', { name: 'Write' }).click();
  const text = page.getByRole('textbox', { name: 'Markdown' });
  await text.fill('# Unsaved');
  for (const leave of [
    () => page.getByRole('link', { name: 'History' }).click(),
    () => page.evaluate('history.back()'),
  ]) {
    await leave();
    await press('Keep editing');
    expect(await text.inputValue()).toBe('# Unsaved');
  }
  await page.evaluate('history.back()');
  await press('Discard');
  await page.getByText('No documents yet').waitFor();
});

it('lets a key that may only manage knowledge upload, and gives a viewer no editor', async () => {
  const { id } = await owner.client.createKnowledgeBase({ name: 'Shared', personal: false });
  const { key } = await owner.client.createKey({ name: 'Sync', scopes: ['knowledge:manage'] });
  const { items } = await createClient({ url: inquest.url, apiKey: key }).addDocuments({
    id,
    name: 'a.md',
    content: '# A',
  });
  expect(items).toHaveLength(1);
  const viewer = await openBrowser(inquest, { as: await addMember(inquest, 'viewer', owner.client) });
  try {
    await viewer.goto(`/knowledge/${id}/documents/new`);
    await viewer.page.getByText('You do not have access to this').waitFor();
  } finally {
    await viewer.close();
  }
});

it('lets a person confirm a cause and say what fixed it, which a viewer can read and not change', async () => {
  const { page } = browser;
  const id = await diagnosed(inquest, owner);
  await browser.goto('/cases');
  await press('Review');
  await press('This was the cause');
  await page.getByRole('dialog').getByText('Confirmed', { exact: true }).waitFor();
  await press('What fixed it');
  await page.getByRole('textbox', { name: 'What fixed it' }).fill('Rolled back');
  await press('Save');
  await page.getByRole('dialog').getByRole('button', { name: 'Correct it' }).waitFor();
  await browser.check('case-review');
  expect((await owner.client.getCase({ id })).case).toMatchObject({ state: 'confirmed', fix: 'Rolled back' });

  const phone = await openBrowser(inquest, {
    as: await addMember(inquest, 'viewer', owner.client),
    language: 'zh',
    dark: true,
    phone: true,
  });
  try {
    await phone.goto('/cases');
    await phone.page.getByText('Rolled back').waitFor();
    await phone.check('cases-phone');
    await phone.page.getByRole('button', { name: '查看' }).click();
    await phone.page.getByText('留给下一次').waitFor();
    expect(await phone.page.getByRole('button', { name: '更正原因' }).count()).toBe(0);
  } finally {
    await phone.close();
  }
});
