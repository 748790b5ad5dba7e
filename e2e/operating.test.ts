import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  CLI,
  eventually,
  freePort,
  openBrowser,
  startInquest,
  startScriptedModel,
  startSlowBilling,
} from '@inquest/testing';

let inquest, client, prometheus, alert, model;
beforeAll(async () => {
  [inquest, { prometheus, alert }, model] = await Promise.all([
    startInquest(),
    startSlowBilling(),
    startScriptedModel(),
  ]);
  client = inquest.client;
  await client.createConnection({ name: 'Metrics', kind: 'prometheus', url: prometheus.url });
});
afterAll(() => Promise.all([inquest.stop(), prometheus.stop(), model.stop()]));

const cli = (args, env = {}) =>
  new Promise((resolve) => {
    const settings = { ...process.env, INQUEST_URL: inquest.url, INQUEST_API_KEY: inquest.adminKey, ...env };
    execFile(process.execPath, [CLI, ...args], { env: settings }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });

describe('the terminal', () => {
  it('diagnoses a question, with progress apart from the report', async () => {
    const [plain, json] = await Promise.all([
      cli(['diagnose', 'web is slow']),
      cli(['diagnose', 'web is slow', '--json']),
    ]);
    expect(plain).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Likely cause: billing[^]*\[E\d+\]/),
      stderr: expect.stringMatching(/ok +Metrics: survey[^]*verdict +billing/),
    });
    expect(JSON.parse(json.stdout).suspects[0].name).toBe('billing');
  });

  it('lists alerts, whose text cannot drive it', async () => {
    const pushed = { ...alert, status: 'firing', annotations: { summary: 'web \u001b[2J is slow' } };
    await client.ingestAlerts({
      format: 'alertmanager',
      body: JSON.stringify({ version: '4', alerts: [pushed] }),
      headers: {},
    });
    expect((await cli(['alerts'])).stdout).toMatch(/\nWebSlow +firing +critical +web +\S+ +web +\[2J is slow\n$/);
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

  it('scores a set with the model and without, and leaves no diagnosis behind', async () => {
    const { id } = await client.waitForDiagnostic((await client.startDiagnostic({ alert })).id);
    const set = mkdtempSync(join(tmpdir(), 'inquest-set-'));
    mkdirSync(join(set, 'slow'));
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
    rmSync(set, { recursive: true });
    await client.deleteModel(added);
    expect(JSON.parse(stdout)).toMatchObject({
      withoutModel: { top1Percent: 100, totalCost: 0 },
      withModel: { top1Percent: 100, verifiedPercent: 50, mostModelCalls: 2 },
    });
    expect((await client.listDiagnostics()).items).toHaveLength(before);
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
