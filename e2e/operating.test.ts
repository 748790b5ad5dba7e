import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { CLI, eventually, freePort, makeCertificate, openBrowser, startInquestWithIncident } from '@inquest/testing';

let inquest, client, alert, model, stop;
const folder = mkdtempSync(join(tmpdir(), 'inquest-operating-'));
beforeAll(async () => ({ inquest, client, alert, model, stop } = await startInquestWithIncident()));
afterAll(() => stop().finally(() => rmSync(folder, { recursive: true })));

const cli = (args, env?) => inquest.command(args, env);

describe('the terminal', () => {
  it('diagnoses a question, with progress apart from the report', async () => {
    const [plain, json] = await Promise.all([
      cli(['diagnose', 'web is slow']),
      cli(['diagnose', 'web is slow', '--json']),
    ]);
    expect(plain).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/billing is slow[^]*\[E\d+\]/),
      stderr: expect.stringMatching(/ok +Metrics: survey[^]*verdict +billing/),
    });
    expect(JSON.parse(json.stdout).suspects[0].name).toBe('billing');
  });

  it('cancels the diagnosis on Ctrl-C', async () => {
    const added = await client.createModel({ name: 'Silent', baseUrl: model.baseUrl, model: 'm' });
    const env = { INQUEST_URL: inquest.url, INQUEST_API_KEY: inquest.adminKey };
    model.play(() => new Promise(() => undefined));
    const command = spawn(process.execPath, [CLI, 'diagnose', 'web is slow'], { env, stdio: 'ignore' });
    await eventually(() => model.requests.length > 0);
    command.kill('SIGINT');
    const [code] = await once(command, 'close');
    await client.deleteModel(added);
    expect([code, (await client.listDiagnostics()).items[0].status]).toEqual([1, 'cancelled']);
  });

  it('lists the firing alerts, whose text cannot drive it', async () => {
    const pushed = { ...alert, status: 'firing', annotations: { summary: 'web \u001b[2J is slow' } };
    const over = { ...alert, labels: { alertname: 'Over' }, status: 'resolved', endsAt: new Date().toISOString() };
    await client.ingestAlerts({
      format: 'alertmanager',
      body: JSON.stringify({ version: '4', alerts: [over, pushed] }),
      headers: {},
    });
    expect((await cli(['alerts'])).stdout).toMatch(
      /SUMMARY\nWebSlow +firing +critical +web +\S+ +web +\[2J is slow\n$/,
    );
    expect(JSON.parse((await cli(['alerts', '--json', '--label', 'service=other'])).stdout).items).toEqual([]);
  });

  it('says what is wrong and how to fix it', async () => {
    const nowhere = `http://127.0.0.1:${await freePort()}`;
    expect((await cli(['doctor'])).code).toBe(0);
    const source = await client.createAlertSource({ name: 'Gone', kind: 'alertmanager', url: nowhere, poll: false });
    const [broken, away, keyless] = await Promise.all([
      cli(['doctor']),
      cli(['doctor'], { INQUEST_URL: nowhere }),
      cli(['doctor'], { INQUEST_API_KEY: 'wrong' }),
    ]);
    await client.deleteAlertSource(source);
    expect(broken).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(
        /failed +Alert source Gone .*refused the connection.*admin\/sources\nok +Connection Metrics/,
      ),
    });
    expect([away.stdout, keyless.stdout]).toEqual([
      expect.stringContaining('Check INQUEST_URL'),
      expect.stringContaining("an admin's key"),
    ]);
  });

  it('reads a compressed reply over TLS, and says when the address is not that of Inquest', async () => {
    const pair = await makeCertificate('proxy');
    const alerts = { items: [], nextCursor: null, configured: true, sources: [] };
    const proxy = createServer(pair, ({ url }, response) => {
      if (url.startsWith('/moved')) response.writeHead(308, { location: '/elsewhere' }).end();
      else if (url.startsWith('/page')) response.end('<!doctype html>');
      else
        response
          .setHeader('content-type', 'application/json')
          .setHeader('content-encoding', 'gzip')
          .end(gzipSync(JSON.stringify(alerts)));
    }).listen(0, '127.0.0.1');
    await once(proxy, 'listening');
    const [host, ca] = [`127.0.0.1:${proxy.address().port}`, join(folder, 'ca.pem')];
    writeFileSync(ca, pair.cert);
    const said = async (INQUEST_URL, NODE_EXTRA_CA_CERTS = ca) => {
      const { stdout, stderr } = await cli(['alerts'], { INQUEST_URL, NODE_EXTRA_CA_CERTS });
      return stdout + stderr;
    };
    try {
      expect(await said(`https://${host}`)).toBe('No alerts.\n');
      expect(await said(`https://${host}`, '')).toMatch(/Cannot reach .* self-signed/);
      expect(await said(`https://${host}/page`)).toContain('not as Inquest does');
      expect(await said(`https://${host}/moved`)).toContain('308 Permanent Redirect, to /elsewhere');
      expect(await said(host)).toContain('must begin with http');
    } finally {
      proxy.close();
    }
  });

  it('scores a set with the model and without, and leaves no diagnosis behind', async () => {
    const { id } = await client.waitForDiagnostic((await client.startDiagnostic({ alert })).id);
    const set = join(folder, 'set');
    mkdirSync(join(set, 'slow'), { recursive: true });
    writeFileSync(
      join(set, 'slow/snapshot.zip'),
      Buffer.from(await (await client.exportSnapshot({ id })).arrayBuffer()),
    );
    writeFileSync(join(set, 'truth.json'), '\uFEFF{"slow": {"service": "billing"}}');
    const added = await client.createModel({ name: 'Scripted', baseUrl: model.baseUrl, model: 'm', inputPrice: 1 });
    model.play(
      ({ messages }) =>
        `CLAIM: billing became slower. ${/\[E\d+\](?= finding on billing)/.exec(messages[1].content)}\nCLAIM: The disk is full. [E99]`,
    );
    const before = (await client.listDiagnostics()).items.length;
    const { stdout } = await cli(['eval', set, '--json']);
    expect(JSON.parse(stdout)).toMatchObject({
      withoutModel: { top1Percent: 100, totalCost: 0 },
      withModel: { top1Percent: 100, verifiedPercent: 50, mostModelCalls: 2 },
    });
    expect((await client.listDiagnostics()).items).toHaveLength(before);

    cpSync(join(set, 'slow'), join(set, 'again'), { recursive: true });
    writeFileSync(join(set, 'truth.json'), '{"slow": {"service": "billing"}, "again": {"service": "billing"}}');
    model.play(() => client.deleteModel(added).then(() => 'CLAIM: The disk is full. [E99]'), 'Nothing more.');
    expect(JSON.parse((await cli(['eval', set, '--json'])).stdout).withModel).toMatchObject({ cases: 2 });
  });
});

it('shows the overview, and retries a failed job from the system page', async () => {
  const { id } = await client.waitForDiagnostic((await client.startDiagnostic({ alert })).id);
  await eventually(() => client.reviewCase({ id, confirmed: true }));
  await inquest.sql(
    `INSERT INTO outbox (id, name, workspace_id, payload, attempts, max_attempts, due_at, failed_at, error)
     VALUES ('stuck', 'syncCase', $1, $2, 10, 10, now(), now(), 'The disk was full.')`,
    [(await client.getWorkspace()).id, { diagnosticId: id }],
  );
  const browser = await openBrowser(inquest);
  const { page } = browser;
  try {
    await browser.goto('/overview');
    expect(await page.getByRole('group', { name: 'Confirmed' }).innerText()).toMatch(/\n1$/);
    await page.getByRole('region', { name: 'Alerts with no runbook' }).getByRole('link', { name: 'WebSlow' }).waitFor();
    await browser.check('overview');
    await browser.goto('/admin/system');
    await page.getByText('The disk was full.').waitFor();
    await browser.check('system');
    await page.getByRole('button', { name: 'Retry syncCase' }).click();
    await eventually(
      async () => (await inquest.sql("SELECT completed_at FROM outbox WHERE id = 'stuck'"))[0].completed_at,
    );
  } finally {
    await browser.close();
  }
});
