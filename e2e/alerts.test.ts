import { createHmac } from 'node:crypto';
import { parse } from 'yaml';
import { startPrometheus } from '@inquest/programs';
import {
  addMember,
  eventually,
  openBrowser,
  serveLocally,
  startAlertmanager,
  startInquest,
  startSlowBilling,
} from '@inquest/testing';

let inquest, browser, alertmanager, pager;
const paged = [];

beforeAll(async () => {
  inquest = await startInquest();
  browser = await openBrowser(inquest);
  pager = await serveLocally((request, reply) => reply.end(String(paged.push(request.url))));
});
afterAll(async () => {
  await Promise.all([alertmanager?.stop(), pager.stop()]);
  await browser.close().finally(() => inquest.stop());
});

const button = (name) => browser.page.getByRole('button', { name, exact: true }).first();
const shows = (text) => browser.page.getByText(text).first().waitFor();

it('gives a receiver that a real Alertmanager accepts, and that takes no alert from the default one', async () => {
  await browser.goto('/');
  await shows('No incidents yet');
  await browser.goto('/admin/sources');
  await button('Make a key').click();
  await shows('shown only now');
  const { route, receivers } = parse(await browser.page.locator('pre').innerText());
  const own = { name: 'pager', webhook_configs: [{ url: pager.url }] };
  alertmanager = await startAlertmanager({
    config: { route: { ...route, receiver: 'pager', group_wait: '0s' }, receivers: [...receivers, own] },
  });
  const alerts = [
    ...['web-1', 'web-2', 'web-3'].map((host) => ({
      labels: { alertname: 'HighErrorRate', service: 'checkout', severity: 'critical', cluster: 'eu', host },
      annotations: { summary: `12% of requests fail on ${host}` },
    })),
    { labels: { alertname: 'DiskFilling', severity: 'info', host: 'db-1' } },
  ];
  const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(alerts) };
  await fetch(`${alertmanager.url}/api/v2/alerts`, post);
  await eventually(async () => paged.length > 0 && (await inquest.client.listIncidents()).items.length === 2);
});

it('tests and adds a source, previews a mapping, and shows a refused payload', async () => {
  const { page } = browser;
  await button('Add a source').click();
  await page.getByLabel('Name').fill('Production');
  await page.getByLabel('URL').fill(alertmanager.url);
  await page.getByLabel('Allow silences').check();
  await button('Test').click();
  await shows('4 active alerts');
  await button('Save').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  await button('Add a sender').click();
  await page.getByLabel('Name').fill('Cron');
  await page.getByLabel('Sample payload').fill('{"title": "Backup failed", "service": "billing"}');
  await button('Preview').click();
  await button('Backup failed').waitFor();
  await browser.check('sender');
  await page.getByLabel('Sample payload').fill('{}');
  await button('Backup failed').waitFor({ state: 'detached' });
  await expect(inquest.client.ingestAlerts({ format: 'grafana', body: '{}' })).rejects.toThrow();
  await button('Save').click();
  await shows('no list named "alerts"');
  await browser.check('sources');
});

it('offers a signing Grafana sender a contact point that is accepted', async () => {
  const { page } = browser;
  await button('Add a sender').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name').fill('Our Grafana');
  await dialog.getByLabel('Sender').selectOption('grafana');
  await dialog.getByLabel('Signing secret').fill('a$b: "c"');
  await button('Save').click();
  await shows('hmacConfig');
  await button('Make a key').click();
  await shows('shown only now');
  await browser.check('grafana-sender');
  const snippet = await page.locator('pre', { hasText: 'contactPoints' }).innerText();
  const { url, hmacConfig, authorization_credentials: key } = parse(snippet).contactPoints[0].receivers[0].settings;
  const [body, time] = ['{"alerts":[]}', String(Math.floor(Date.now() / 1000))];
  const signature = createHmac('sha256', hmacConfig.secret.replaceAll('$$', '$'))
    .update(`${time}:${body}`)
    .digest('hex');
  const headers = {
    authorization: `Bearer ${key}`,
    [hmacConfig.header]: signature,
    [hmacConfig.timestampHeader]: time,
  };
  expect((await fetch(url, { method: 'POST', headers, body })).status).toBe(202);
});

it('keeps filters in the address, and diagnoses an active alert', async () => {
  await browser.goto('/alerts');
  await shows('4 alerts');
  await browser.check('active-alerts');
  await button('host=web-2').click();
  await browser.page.reload();
  await shows(/^1 alert$/);
  await button('Diagnose').click();
  await browser.page.waitForURL(/\/diagnostics\/./);
});

it('acknowledges, splits and merges an incident', async () => {
  const { page } = browser;
  await browser.goto('/');
  await shows('only informational');
  await browser.check('incidents');
  await page.getByRole('link', { name: /HighErrorRate/ }).click();
  await shows('3 of 3 alerts firing');
  await button('Acknowledge').click();
  await page.getByRole('checkbox').first().check();
  await button('Unacknowledge').waitFor();
  await browser.check('incident');
  await button('Split off 1 alert').click();
  await shows('1 of 1 alert firing');
  await button('Merge').click();
  await page.getByRole('dialog').getByLabel('HighErrorRate').check();
  await page.getByRole('dialog').getByRole('searchbox').fill('DiskFilling');
  await page.waitForResponse(/search=DiskFilling/);
  await page.getByRole('dialog').getByLabel('DiskFilling').waitFor();
  expect(await page.getByRole('dialog').getByLabel('HighErrorRate').isChecked()).toBe(true);
  await page.getByRole('dialog').getByRole('button', { name: 'Merge' }).click();
  await shows('3 of 3 alerts firing');
});

it('takes an incident, adds a note, and silences some of its alerts after showing their labels', async () => {
  const { page } = browser;
  const dialog = page.getByRole('dialog');
  await button('Take').click();
  await shows(/^Assigned to \w/);
  await page.getByLabel('Note', { exact: true }).fill('Rolled back <b>v42</b>');
  await button('Add note').click();
  await page.getByRole('paragraph').filter({ hasText: 'Rolled back <b>v42</b>' }).waitFor();

  await button('Silence').click();
  await dialog.getByText('host="web-2"').waitFor();
  await dialog.getByRole('checkbox').first().uncheck();
  await dialog.getByLabel('Reason').fill('Known, and being rolled back');
  await browser.check('silence-dialog');
  await button('Silence 2 alerts').click();
  await shows('2 of 3 silenced');
  await button('End 2 silences').waitFor();
  await browser.check('incident-silenced');
  await button('End 2 silences').click();
  await page.getByText('2 of 3 silenced').waitFor({ state: 'detached' });

  await button('Assign').click();
  await dialog.getByLabel('Assignee').selectOption('Nobody');
  await button('Save').click();
  await shows('Assigned to nobody');
});

it('diagnoses a received alert as its incident, once for a double click', async () => {
  await browser.goto('/alerts?view=received&search=DiskFilling');
  await button('Diagnose').dblclick();
  await browser.page.waitForURL(/\/diagnostics\/./);
  const [{ id }] = (await inquest.client.listIncidents({ search: 'DiskFilling' })).items;
  expect((await inquest.client.getIncident({ id })).diagnoses).toMatchObject([
    { id: browser.page.url().split('/').at(-1) },
  ]);
});

it("runs an incident's diagnosis again for that incident, and shows a person's correction in the lists", async () => {
  const { client } = inquest;
  const incident = async () => (await client.listIncidents({ search: 'HighErrorRate' })).items[0];
  const { id: first } = await client.diagnoseIncident({ id: (await incident()).id });
  await browser.goto(`/diagnostics/${first}`);
  await button('Run again').click();
  await browser.page.waitForURL((url) => !url.pathname.endsWith(first));
  const { diagnosticId: id } = await incident();
  expect(browser.page.url()).toContain(id);

  await client.waitForDiagnostic(id);
  // With no data source it fails, and only one that succeeded can be corrected.
  await inquest.sql(`UPDATE diagnostics SET status = 'succeeded', verdict = 'inconclusive' WHERE id = $1`, [id]);
  await client.reviewCase({ id, cause: 'An expired card-network token' });
  for (const list of ['/', '/diagnostics']) {
    await browser.goto(list);
    const row = browser.page.getByRole('row', { name: /HighErrorRate.*An expired card-network token/ });
    await row.getByText('Corrected').first().waitFor();
  }
});

it('says what is wrong with an address that is a page, or that of the other server', async () => {
  const { client } = inquest;
  const prometheus = await startPrometheus({});
  const locked = await serveLocally((_request, reply) => reply.writeHead(401).end('wrong'));
  const asConnection = async (url, credentials?) =>
    (await client.testConnectionDraft({ kind: 'prometheus', url, credentials })).message;
  const asSource = async (kind, url) => (await client.testAlertSource({ kind, url })).error;
  try {
    expect(await asConnection(`${prometheus.url}/graph?g0.expr=up`)).toContain(`Give ${prometheus.url} instead`);
    expect(await asSource('prometheus', `${prometheus.url}/alerts`)).toContain(`Give ${prometheus.url} instead`);
    expect(await asConnection(`${alertmanager.url}/#/alerts`)).toContain('of Alertmanager, not of Prometheus');
    expect(await asSource('alertmanager', `${prometheus.url}/query`)).toContain('of Prometheus, not of Alertmanager');
    expect(await asConnection(locked.url, { basic: { username: 'ada', password: 'wrong' } })).toContain(
      'The credentials are missing or wrong. It said: [REDACTED]',
    );
  } finally {
    await Promise.all([prometheus.stop(), locked.stop()]);
  }
});

it('says why two incidents became one, and undoes it in one click', async () => {
  const { client } = inquest;
  const { prometheus, alert } = await startSlowBilling();
  const connection = await client.createConnection({ name: 'Billing', kind: 'prometheus', url: prometheus.url });
  const alerts = ['web', 'orders'].map((service) => ({
    ...alert,
    status: 'firing',
    labels: { ...alert.labels, service },
  }));
  await client.ingestAlerts({ format: 'alertmanager', body: JSON.stringify({ alerts }) });
  await browser.goto('/');
  await browser.page.getByRole('link', { name: /^billing/ }).click();
  await shows(/^Same time, same cause: billing/);
  await shows('2 of 2 alerts firing');
  await browser.check('incident-merged');
  await browser.page.getByRole('button', { name: /^Undo the merge of WebSlow/ }).click();
  await shows('1 of 1 alert firing');
  await shows(/^billing.*Linked and not merged/);
  await browser.check('incident-linked');
  await client.deleteConnection({ id: connection.id });
  await prometheus.stop();
}, 120_000);

it('saves a rule', async () => {
  await browser.goto('/admin/rules');
  await button('Add a rule').click();
  await browser.page.getByLabel('Name').fill('Not tests');
  await browser.page.getByLabel('Then').selectOption('skip');
  await browser.check('rules');
  await button('Save').click();
  await shows('Saved');
  expect((await inquest.client.getIncidentRules()).rules).toMatchObject([{ name: 'Not tests', action: 'skip' }]);
});

it('offers a viewer no action, on a phone in Chinese', async () => {
  const phone = await openBrowser(inquest, {
    as: await addMember(inquest, 'viewer'),
    phone: true,
    language: 'zh',
    dark: true,
  });
  try {
    const [{ id }] = (await inquest.client.listIncidents({ search: 'HighErrorRate' })).items;
    const paths = { incidents: '/', incident: `/incidents/${id}`, received: '/alerts?view=received' };
    for (const [name, path] of Object.entries(paths)) {
      await phone.goto(path);
      await phone.page.getByText('HighErrorRate').first().waitFor();
      expect(await phone.page.getByRole('button', { name: /^(确认|诊断|接手|静默|添加备注)$/ }).count()).toBe(0);
      await phone.check(`${name}-phone`);
    }
  } finally {
    await phone.close();
  }
});
