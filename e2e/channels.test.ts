import { eventually, openBrowser, startInquest, startSlack } from '@inquest/testing';

let inquest, slack;
beforeAll(async () => void ([inquest, slack] = await Promise.all([startInquest(), startSlack()])));
afterAll(() => Promise.all([inquest.stop(), slack.stop()]));

it('lets an admin add a channel, learn why it fails, fix it, resend, and link their chat account', async () => {
  const browser = await openBrowser(inquest);
  const { page } = browser;
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  const fill = (label, value) => page.getByRole('dialog').getByLabel(label).fill(value);
  const { url, botToken, appToken } = slack.settings('');
  try {
    await browser.goto('/admin/channels');
    await press('Add a channel');
    await page.getByText('socket_mode_enabled').waitFor();
    await browser.check('channel-dialog');
    await fill(/^Name/, 'On call');
    await fill('Bot token', botToken);
    await fill('App-level token', appToken);
    await fill('API address', url);
    await fill('Channel ID', 'G01');
    await press('Save');
    await page.getByText('Connected', { exact: true }).waitFor();
    await press('Test On call');
    await page.getByRole('cell', { name: /Invite the app/ }).waitFor();

    const alert = { status: 'firing', labels: { alertname: 'DiskFull', severity: 'critical' }, startsAt: new Date() };
    await inquest.client.ingestAlerts({ format: 'alertmanager', body: JSON.stringify({ alerts: [alert] }) });
    await inquest.client.waitForDiagnostic(
      await eventually(async () => (await inquest.client.listIncidents({})).items[0]?.diagnosticId),
    );
    await press('Add a channel');
    await fill(/^Name/, 'Tickets');
    await page.getByLabel('Kind').selectOption('Webhook');
    await fill(/^Address/, url);
    await page.getByLabel('Send to this channel').uncheck();
    await press('Save');
    await page.getByText(/^whsec_/).waitFor();
    await press('Done');
    await page.getByText('Tickets').waitFor();
    await browser.check('channels');

    await browser.goto('/admin/deliveries?status=failed');
    await page.getByText('not_in_channel').waitFor();
    await browser.check('deliveries');
    await browser.goto('/admin/channels');
    await press('Edit On call');
    await page.getByRole('dialog').locator('input:focus').waitFor();
    await fill('Channel ID', 'C01');
    await press('Save');
    await page.getByText('Slack · C01').waitFor();
    await browser.goto('/admin/deliveries');
    await page.getByRole('cell', { name: 'Sent', exact: true }).waitFor();
    await press('Resend DiskFull');
    await eventually(() => slack.messages[0].versions.length > 1);

    await slack.say(slack.messages[0], 'U1', 'Why?');
    const [path] = await eventually(() => /\/link-chat#token=\w+/.exec(slack.messages.at(-1).versions[0]));
    await browser.goto(path);
    await page.getByText('The Slack user U1').waitFor();
    await browser.check('link-chat');
    await press('Link');
    await page.getByText('Linked.').waitFor();
    await browser.goto('/account');
    await page.getByText('Slack · U1').waitFor();
    await browser.check('chat-accounts');
    await press('Unlink U1');
    await eventually(async () => (await inquest.client.listChatIdentities({})).items.length === 0);
  } finally {
    await browser.close();
  }
}, 180_000);
