import {
  addMember,
  eventually,
  openBrowser,
  startGrafana,
  startInquest,
  startMcpServer,
  startScriptedModel,
} from '@inquest/testing';

let inquest, server, model, browser;
beforeAll(async () => {
  const properties = { service: { type: 'string' }, cluster: { type: 'string' } };
  [inquest, model, server] = await Promise.all([
    startInquest(),
    startScriptedModel(),
    startMcpServer([
      {
        name: 'list_releases',
        description: 'Lists the latest releases of a service.',
        readOnly: true,
        properties,
        answer: () => 'v41, v42',
      },
      {
        name: 'roll_back',
        description: 'Rolls a service back to its previous release.',
        properties,
        answer: () => 'rolled back to v41',
      },
    ]),
  ]);
});
afterEach(() => browser.close());
afterAll(() => Promise.all([inquest.stop(), server.stop(), model.stop()]));

it('lets an admin connect an MCP server, review its tools, approve a write and find it in the audit trail', async () => {
  browser = await openBrowser(inquest);
  const { page } = browser;
  const click = (name) => page.getByRole('button', { name, exact: true }).last().click();
  await browser.goto('/admin/connections');
  await browser.check('connections-empty');

  await click('Add connection');
  await page.getByLabel('Kind').selectOption('mcp');
  await page.getByLabel('Name').fill('Releases');
  await page.getByRole('textbox', { name: 'URL' }).fill(server.url);
  await click('Advanced');
  await click('Test');
  await page.getByText('Tools offered: 2. Allowed: 0.').waitFor();
  await browser.check('connection-form');
  await click('Save');

  expect(await page.getByLabel('Access to list_releases').inputValue()).toBe('read');
  expect(await page.getByLabel('Access to roll_back').inputValue()).toBe('off');
  await page.getByLabel('Access to roll_back').selectOption('write');
  expect(await page.getByText('Only a model calls this tool').count()).toBe(2);
  await click('Arguments and pins');
  await page.getByLabel('Pinned arguments').fill('{"cluster": "eu-1"}');
  await browser.check('connection-review');
  await click('Save review');
  await page.getByText('Saved').waitFor();

  const { client } = inquest;
  const { id } = await client.startDiagnostic({ query: 'Why is cart failing?' });
  await client.waitForDiagnostic(id);
  await client.createModel({ name: 'model', baseUrl: model.baseUrl, model: 'm', default: true });
  const rollBack = ({ tools }) => {
    const { name } = tools.map((tool) => tool.function).find((tool) => tool.name.includes('roll_back'));
    return { calls: [{ name, arguments: { service: 'cart' } }] };
  };
  model.play(rollBack, 'It is back on v41.');
  await client.askFollowUp({ id, content: 'Roll it back.' });
  await eventually(
    async () =>
      (await client.getDiagnostic({ id })).status === 'awaiting_approval' || (await client.listApprovals({})).items[0],
  );

  await browser.goto('/admin/approvals');
  await page.getByText('"cluster": "eu-1"').waitFor();
  await browser.check('approvals');
  expect(server.calls).toEqual([]);
  await click('Approve and run');
  await eventually(() => JSON.stringify(model.requests).includes('rolled back to v41'));
  expect(server.calls).toEqual([{ name: 'roll_back', arguments: { service: 'cart', cluster: 'eu-1' } }]);

  await browser.goto('/admin/connections');
  await page.getByRole('link', { name: 'Releases' }).click();
  await page.getByText(/^Approved by/).waitFor();
  await browser.check('connection');
});

it('lets a member import servers of their own, on a phone and in Chinese, and keeps what was typed after a refusal', async () => {
  const member = await addMember(inquest, 'member');
  browser = await openBrowser(inquest, { as: member, language: 'zh', phone: true, dark: true });
  const { page } = browser;
  await browser.goto('/connections');
  await page.getByRole('button', { name: '导入 mcpServers' }).click();
  await page.getByRole('textbox').fill(JSON.stringify({ mcpServers: { mine: { url: server.url } } }));
  await page.getByRole('button', { name: '保存' }).click();
  await page.getByText('不是公网地址').waitFor();

  await inquest.client.addAllowedRange({ cidr: '127.0.0.1/32' });
  await page.getByRole('button', { name: '保存' }).click();
  await page.getByRole('link', { name: 'mine' }).click();
  await page.getByLabel('list_releases 的权限').waitFor();
  await browser.check('connection-phone');
  expect((await member.client.listConnections({ owner: 'personal' })).items).toMatchObject([{ name: 'mine' }]);
});

it("lets an admin tick Grafana's data sources, and give a cloud's credentials", async () => {
  const dataSources = [
    { uid: 'metrics', name: 'Metrics', type: 'prometheus' },
    { uid: 'logs', name: 'Logs', type: 'loki' },
    { uid: 'sql', name: 'Sales', type: 'mysql' },
  ];
  const grafana = await startGrafana({ token: 'glsa_token_1', dataSources });
  browser = await openBrowser(inquest);
  const { page } = browser;
  const click = (name) => page.getByRole('button', { name, exact: true }).last().click();
  try {
    await browser.goto('/admin/connections');
    await click('Add connection');
    await page.getByLabel('Kind').selectOption('grafana');
    await page.getByRole('textbox', { name: 'URL' }).fill(grafana.url);
    await page.getByLabel('Authentication').selectOption('bearer');
    await page.getByRole('textbox', { name: 'Token' }).fill('glsa_token_1');
    await click('Save');
    await page.getByRole('checkbox', { name: 'Metrics' }).check();
    expect(await page.getByRole('checkbox', { name: 'Sales' }).isDisabled()).toBe(true);
    await click('Save data sources');
    await page.getByText('Open its connection').waitFor();
    await browser.check('connection-grafana');
    await page.getByText('Open its connection').click();
    await page.getByRole('heading', { name: 'Grafana / Metrics' }).waitFor();

    await click('Edit');
    await page.getByLabel('Authentication').selectOption('aws');
    await page.getByLabel('Region').fill('eu-west-1');
    await page.getByLabel('Access key ID').fill('AKIDTEST');
    await page.getByLabel('Secret access key').fill('aws-secret-1');
    await browser.check('connection-amazon');
    await click('Save');
    await eventually(async () => (await inquest.client.listConnections()).items[0].credentialKinds.includes('aws'));
  } finally {
    await grafana.stop();
  }
});
