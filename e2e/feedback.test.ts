import { openBrowser, startInquestWithIncident } from '@inquest/testing';

const APPROVED = 'When web is slow, prefer the latency of its callees, avoid blaming web itself.';
let inquest, client, alert, model, stop, browser, page;
beforeAll(async () => {
  ({ inquest, client, alert, model, stop } = await startInquestWithIncident());
  browser = await openBrowser(inquest);
  page = browser.page;
});
afterAll(() => browser.close().finally(stop));

const click = (name, within = page) => within.getByRole('button', { name, exact: typeof name === 'string' }).click();
const dialog = () => page.getByRole('dialog');
async function diagnose() {
  model.play('CAUSE: none');
  return client.waitForDiagnostic((await client.startDiagnostic({ alert })).id);
}
const vote = async (reason) => (await client.castVote({ id: (await diagnose()).report.messageId, reason })).id;

it('lets an admin write the lesson when there is no model, and keeps the text on a conflict', async () => {
  const id = await vote('OTHER');
  await browser.goto('/admin/feedback');
  await click(/^Convert WebSlow/);
  await page.getByText('Experiences act only on runs that use a model').waitFor();
  await page.getByLabel('Experience 1').fill('👩‍🚒 typed');
  await page.getByText('7/300').waitFor();
  await client.dismissFeedback({ feedbackIds: [id] });
  await click('Confirm');
  await page.getByText('then refresh the page').waitFor();
  expect(await page.getByLabel('Experience 1').inputValue()).toBe('👩‍🚒 typed');
  await browser.check('feedback-conflict');
});

it('adds and tests a model', async () => {
  await browser.goto('/admin/models');
  await click('Add a model');
  for (const [label, value] of Object.entries({
    Name: 'Scripted',
    'Model id': 'scripted-1',
    'Base URL': model.baseUrl,
    'Price of 1M input tokens': '2.50',
  })) {
    await dialog().getByLabel(label).fill(value);
  }
  await browser.check('model-dialog');
  await click('Save');
  await page.getByText('Scripted answered in').waitFor();
  await browser.check('models');
  expect((await client.listModels()).items).toMatchObject([{ default: true, inputPrice: 2.5 }]);
});

it("takes a thumbs-down to the approved text in the next run's system prompt, and out again once disabled", async () => {
  await browser.goto(`/diagnostics/${(await diagnose()).id}`);
  await click('Thumbs down');
  await dialog().getByLabel('Wrong result').check();
  await dialog().getByLabel('Comment').fill('It should have looked at the callees first');
  await browser.check('thumbs-down');
  await click('Send');
  await page.getByRole('button', { name: 'Thumbs down', pressed: true }).waitFor();
  await vote('WRONG_RESULT');

  model.play(JSON.stringify({ experiences: [{ content: 'A draft that the admin rewrites' }] }));
  await browser.goto('/admin/feedback');
  await click('2 pending: Inquest, Wrong result');
  await page.getByRole('button', { name: '2 similar' }).first().click();
  await page.getByText('2 selected').waitFor();
  await browser.check('feedback');
  await click('Convert');
  await page.getByText('31/300').waitFor();
  await page.getByLabel('Experience 1').fill(APPROVED);
  await page.keyboard.press('Escape');
  await click('Keep editing');
  await browser.check('feedback-wizard');
  await click('Confirm');
  await page.getByText('Wrote 1 experience.').waitFor();
  await diagnose();
  expect(model.requests[0].messages[0]).toMatchObject({ role: 'system', content: expect.stringContaining(APPROVED) });

  await page.getByLabel('Status').selectOption('Converted');
  await page.getByRole('link', { name: 'Its experiences' }).first().click();
  await page.getByText('It should have looked at the callees first').waitFor();
  await browser.check('agent');
  await page.getByRole('switch').press('Space');
  await page.getByText('0 enabled').waitFor();
  await diagnose();
  expect(JSON.stringify(model.requests[0])).not.toContain(APPROVED);
  expect((await client.listFeedback({ source: 'web' })).items).toHaveLength(1);
}, 180_000);

it('asks before dismissing, and shows usage with a budget', async () => {
  await vote('NOT_SOLVED');
  await browser.goto('/admin/feedback');
  await click(/^Dismiss WebSlow/);
  await dialog().getByText('This is final').waitFor();
  await click('Dismiss', dialog());
  await page.getByText('Nothing is waiting').waitFor();

  await browser.goto('/admin/usage');
  await page.getByRole('textbox', { name: 'Cost' }).fill('0.05');
  await click('Save');
  await page.getByRole('progressbar').waitFor();
  await browser.check('usage');
  expect((await client.getUsage()).budget).toEqual({ cost: 0.05, tokens: null });
});

it('fits a phone, in Chinese and in the dark', async () => {
  await vote('SLOW_RESPONSE');
  const phone = await openBrowser(inquest, { phone: true, dark: true, language: 'zh' });
  try {
    for (const path of ['feedback', 'usage', 'models', `agents/${(await client.listAgents()).items[0].id}`]) {
      await phone.goto(`/admin/${path}`);
      await phone.page.getByRole('table').first().waitFor();
      await phone.check(`phone-${path.split('/')[0]}`);
    }
  } finally {
    await phone.close();
  }
}, 180_000);
