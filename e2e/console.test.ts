import { readFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { eventually, freePort, openBrowser, startInquest, startMcpServer, startScriptedModel } from '@inquest/testing';
import { startSlowShop } from './slow-shop';

const ADMIN = { email: 'admin@example.com', password: 'correct horse battery' };

let inquest, shop, model, browser, page, diagnosisId;

const button = (name, within = page) => within.getByRole('button', { name, exact: true });
const region = (name, within = page) => within.getByRole('region', { name });
const shows = (text, within = page) => within.getByText(text).first().waitFor();
const idInAddress = async () => {
  await page.waitForURL(/diagnostics\/./);
  return new URL(page.url()).pathname.split('/').at(-1);
};
const isStream = (request) => request.url().endsWith('/stream');

async function download(item) {
  await button('Export').click();
  const [file] = await Promise.all([page.waitForEvent('download'), page.getByRole('menuitem', { name: item }).click()]);
  return { name: file.suggestedFilename(), buffer: await readFile(await file.path()) };
}

async function askWhileHeld(question) {
  const release = shop.hold();
  await browser.goto('/new');
  await page.getByLabel('What is wrong?').fill(`${question} yesterday afternoon`);
  await shows(/It will look at .*12:00 to .*18:00 \(Asia\/Singapore\)/);
  await page.getByLabel('What is wrong?').fill(question);
  await shows('No time was understood');
  await page.keyboard.press('Control+Enter');
  await shows('Collecting evidence');
  return release;
}

beforeAll(async () => {
  [inquest, shop, model] = await Promise.all([startInquest(), startSlowShop(), startScriptedModel()]);
  browser = await openBrowser(inquest, { as: null });
  page = browser.page;
}, 300_000);

afterAll(() =>
  Promise.resolve(browser?.close()).finally(() => Promise.all([inquest?.stop(), shop?.stop(), model?.stop()])),
);

// One night in order: each test starts where the one before it ended.
describe("a newcomer's first diagnosis", () => {
  it('sets up with the printed link, and keeps what was typed after a mistake', async () => {
    await browser.goto('/');
    await shows('Open the set-up link');
    await browser.goto(await eventually(() => /http\S+\/setup#token=[\w-]+/.exec(inquest.output)?.[0]));
    await page.getByLabel('Your name').fill('On-call admin');
    await page.getByLabel('Email').fill(ADMIN.email);
    await page.getByLabel(/^Password/).fill('short');
    await button('Create the account').click();
    await shows('must have at least 10 characters');
    expect(await page.getByLabel('Email').inputValue()).toBe(ADMIN.email);
    await browser.check('setup');
    await page.getByLabel(/^Password/).fill(ADMIN.password);
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: 'Get started' }).waitFor();
    await browser.check('start');
  });

  it('gives a report one click later, from the sample incident', async () => {
    await button('Try a sample incident').click();
    await shows('Likely cause', region('Verdict'));
    await region('Report').waitFor();
    await page.getByRole('link', { name: 'Get started' }).click();
  });

  it('connects Prometheus and Alertmanager, and saves neither unless it answers', async () => {
    const prometheus = region('Connect Prometheus');
    await page.getByLabel('Prometheus URL').fill(`http://127.0.0.1:${await freePort()}`);
    await button('Connect', prometheus).click();
    await prometheus.getByRole('alert').waitFor();
    expect((await inquest.client.listConnections()).items).toEqual([]);

    await page.getByLabel('Prometheus URL').fill(shop.prometheusUrl);
    await button('Test', prometheus).click();
    await prometheus.getByRole('status').waitFor();
    await button('Connect', prometheus).click();
    await shows('Done', prometheus);

    await eventually(async () => (await (await fetch(`${shop.alertmanagerUrl}/api/v2/alerts`)).json()).length > 0);
    await page.getByLabel('Alertmanager URL').fill(shop.alertmanagerUrl);
    await button('Connect', region('Connect Alertmanager')).click();
    await shows('StorefrontSlow');
    await button('Make a key').click();
    const snippet = region('Have Alertmanager push').locator('pre');
    await snippet.filter({ hasNotText: 'YOUR_KEY' }).waitFor();
    for (const setting of ['continue: true', 'send_resolved: true', 'max_alerts:'])
      expect(await snippet.innerText()).toContain(setting);
    await browser.check('start-connected');
  });

  it('shows, after a reload in the middle, just what a viewer who never left sees', async () => {
    const deploy = { service: 'payments', kind: 'deploy', description: 'payments 2.4.0' };
    await inquest.client.recordChange({ ...deploy, time: new Date(shop.onset - 40_000).toISOString() });
    const release = shop.hold();
    await button('Diagnose').click();
    diagnosisId = await idInAddress();
    await region('Steps').getByText('Prometheus · survey').waitFor();
    const reloaded = await page.context().newPage();
    await reloaded.goto(page.url());
    await reloaded.reload();
    const seeTheSame = () =>
      eventually(async () => {
        const [stayed, came] = await Promise.all([page, reloaded].map((tab) => tab.locator('main').innerText()));
        expect(came).toBe(stayed);
        return stayed;
      });
    expect(await seeTheSame()).toContain('Collecting evidence');
    await browser.check('diagnosis-running');

    release();
    await region('Report').waitFor();
    await seeTheSame();
    await reloaded.close();
    expect(await region('Verdict').getByRole('heading', { level: 2 }).innerText()).toMatch(/^payments/);
    expect(await region('Service map').innerText()).toContain('payments → checkout → storefront');
    expect(await region('Timeline').innerText()).toMatch(
      /payments 2\.4\.0[^]*The trouble began[^]*StorefrontSlow fired/,
    );
    await browser.check('diagnosis');
  });

  it('opens a piece of evidence from the verdict, with its query, range, audit and source', async () => {
    const { evidence, toolAudits } = await inquest.client.getEvidenceChain({ id: diagnosisId });
    const cited = evidence.find(({ finding }) => finding?.chart && finding.entity.name === 'payments');
    const citation = button(`E${cited.number}`, region('Verdict')).first();
    await citation.focus();
    await page.keyboard.press('Enter');
    const panel = page.getByRole('complementary', { name: `Evidence E${cited.number}` });
    await panel.locator('canvas').waitFor();
    const shown = await panel.innerText();
    expect(shown).toContain(cited.query);
    expect(shown).toContain(toolAudits.find(({ stepId }) => stepId === cited.stepId).id);
    expect(await panel.locator('time').first().getAttribute('datetime')).toBe(cited.from);
    expect(await panel.getByRole('link', { name: 'Open in the source' }).getAttribute('href')).toBe(cited.link);
    await browser.check('diagnosis-evidence');

    await page.keyboard.press('Escape');
    await panel.waitFor({ state: 'detached' });
    expect(await citation.evaluate((element) => element === document.activeElement)).toBe(true);
    await browser.goto('/diagnostics');
    await browser.goto(`/diagnostics/${diagnosisId}#evidence-${cited.id}`);
    await button('Close', panel).click();
  });

  it("shows times in the viewer's zone, and in UTC after a click", async () => {
    const since = region('Verdict').locator('time').first();
    const instant = Date.parse(await since.getAttribute('datetime'));
    const clock = (hoursAhead) => new Date(instant + hoursAhead * 3_600_000).toISOString().slice(11, 19);
    expect(await since.innerText()).toContain(clock(8));
    expect(await page.locator('main').innerText()).not.toContain('UTC');
    await since.click();
    expect(await since.innerText()).toContain(`${clock(0)} UTC`);
    await since.click();
  });

  it('exports the report, a post-mortem draft, and a snapshot that gives the same verdict', async () => {
    const cite = `]: ${inquest.url}/diagnostics/${diagnosisId}#evidence-`;
    expect(String((await download('Report as Markdown')).buffer)).toContain(cite);
    expect(String((await download('Post-mortem draft')).buffer)).toMatch(
      /^# Post-mortem draft: .*payments[^]*## Timeline\n\n- [^]*## Cause\n\n- /,
    );
    const snapshot = await download('Snapshot of the data');

    await page.getByRole('link', { name: 'New diagnosis' }).click();
    await page.locator('input[type=file]').setInputFiles({ ...snapshot, mimeType: 'application/zip' });
    await button('Diagnose the snapshot').click();
    await region('Report').waitFor();
    expect(await region('Verdict').getByRole('heading', { level: 2 }).innerText()).toMatch(/^payments/);
  });

  it('takes a correction on the verdict itself, and remembers a snapshot only then', async () => {
    const id = await idInAddress();
    expect(await inquest.client.getCase({ id })).toMatchObject({ awaitingConfirmation: true });
    await button('Correct it', region('Verdict')).click();
    await button('Cancel', region('Verdict')).click();
    await page.keyboard.press('Enter');
    await page.getByLabel('The real cause').fill('An expired card-network token');
    await page.getByRole('combobox', { name: 'What was at fault' }).fill('storefront');
    await page.getByRole('option').first().click();
    await browser.check('correcting');
    await button('Save').click();
    const headline = (name) => region('Verdict').getByRole('heading', { level: 2, name }).waitFor();
    await headline('storefront: An expired card-network token');
    await shows('storefront had trouble, but as a victim', region('Why not that?'));
    await browser.check('corrected');
    expect(await inquest.client.getCase({ id })).toMatchObject({ awaitingConfirmation: false });
    await button('Run again').click();
    await page.waitForURL((url) => !url.pathname.endsWith(id));
    await headline('storefront: An expired card-network token');
    await button('Withdraw the correction').click();
    await button('Withdraw the correction', page.getByRole('dialog')).click();
    await headline(/^payments/);
  });
});

describe('the live page', () => {
  it("shows the answer on its incident's page, with the cause's chart, a next step and the evidence", async () => {
    const [{ id }] = (await inquest.client.listIncidents({ search: 'StorefrontSlow' })).items;
    await browser.goto(`/incidents/${id}`);
    const before = (await inquest.client.getIncident({ id })).diagnoses.length;
    await page.getByRole('button', { name: /^Diagnose (again|now)$/ }).click();
    const { diagnosticId } = await eventually(async () => {
      const incident = await inquest.client.getIncident({ id });
      return incident.diagnoses.length > before && incident;
    });
    await inquest.client.waitForDiagnostic(diagnosticId);
    await region('Verdict').locator(`a[href$="${diagnosticId}"]`).waitFor();
    await region('Verdict')
      .getByRole('heading', { level: 2, name: /^payments/ })
      .waitFor();
    await button('Correct it', region('Verdict')).waitFor();
    await page.locator('canvas').first().waitFor();
    await browser.check('incident-answer');
    await region('Verdict')
      .getByText(/^E\d+$/)
      .first()
      .click();
    await page.waitForURL(new RegExp(`/incidents/${id}\\?evidence=`));
    await browser.check('incident-evidence');
  });

  it('closes its stream while the tab is hidden, and resumes through a 502', async () => {
    const opened = page.waitForResponse((response) => isStream(response.request()) && response.status() === 200);
    const release = await askWhileHeld('storefront is slow');
    await opened;
    const setHidden = (hidden) =>
      page.evaluate(
        (state) => {
          Object.defineProperty(document, 'visibilityState', { value: state, configurable: true });
          document.dispatchEvent(new Event('visibilitychange'));
        },
        hidden ? 'hidden' : 'visible',
      );
    await Promise.all([page.waitForEvent('requestfailed', isStream), setHidden(true)]);

    await page.route('**/stream', (route) => route.fulfill({ status: 502, body: 'Bad Gateway' }));
    await setHidden(false);
    await shows('The live connection was lost');
    release();
    await page.unroute('**/stream');
    await region('Report').waitFor();
    expect(await page.getByText('The live connection was lost').count()).toBe(0);
  });

  it('cancels, runs again and deletes', async () => {
    const release = await askWhileHeld('search is slow');
    await button('Cancel').click();
    await shows('Cancelled before a verdict');
    release();
    await button('Run again').click();
    await region('Report').waitFor();
    const id = await idInAddress();
    await button('More actions').click();
    await page.getByRole('menuitem', { name: 'Delete' }).click();
    await button('Delete', page.getByRole('dialog')).click();
    await page.getByRole('heading', { name: 'History' }).waitFor();
    await expect(inquest.client.getDiagnostic({ id })).rejects.toMatchObject({ status: 404 });
  });

  it('keeps markup as text, tells unverified claims from verified ones, and draws few of 500 findings at first', async () => {
    const markup = '<img src="https://example.com/x.png"> ![x](https://example.com/x.png)';
    const chain = await inquest.client.getEvidenceChain({ id: diagnosisId });
    const original = chain.evidence.find(({ finding }) => finding?.chart);
    for (let number = chain.evidence.length + 1; number <= 500; number++) {
      const finding = { ...original.finding, id: `copy-${number}` };
      chain.evidence.push({ ...original, id: finding.id, number, finding });
      chain.task.analysis.findings.push(finding);
    }
    chain.task.report.sections
      .find(({ kind }) => kind === 'summary')
      .claims.push(
        { id: 'a', text: 'The pool is exhausted.', evidenceIds: [original.id], verification: 'verified' },
        { id: 'b', text: markup, evidenceIds: [], verification: 'unverified', problems: ['It cites no evidence.'] },
      );
    await page.route('**/evidence-chain', (route) => route.fulfill({ json: chain }));
    await browser.goto(`/diagnostics/${diagnosisId}`);
    const claim = (text) => region('Report').getByRole('listitem').filter({ hasText: text }).innerText();
    expect(await claim('The pool is exhausted.')).toMatch(/\bVerified/);
    expect(await claim(markup)).toMatch(/Unverified\s+It cites no evidence/);
    await browser.check('diagnosis-large');
    expect(await page.locator('canvas').count()).toBe(6);
    await region('All evidence (500)').getByRole('searchbox').fill('E500');
    await button('E500').click();
    await page.getByRole('complementary', { name: 'Evidence E500' }).waitFor();
    await page.unroute('**/evidence-chain');
  });
});

describe('the conversation', () => {
  it('streams a reply, shows what was checked, keeps it over a reload, and stops the next', async () => {
    const box = page.getByLabel('Ask a follow-up question');
    const conversation = region('Conversation');
    await browser.goto(`/diagnostics/${diagnosisId}`);
    await box.fill('Which service is slow?');
    await box.press('Enter');
    await shows('needs a model');
    expect(await box.inputValue()).toBe('Which service is slow?');

    const { evidence } = await inquest.client.getEvidenceChain({ id: diagnosisId });
    const { number } = evidence.find(
      ({ finding }) => finding?.direction === 'up' && finding.entity.name === 'payments',
    );
    const text = `The latency of payments rose. [E${number}]\nThe disk is full.`;
    await inquest.client.createModel({
      name: 'Scripted',
      baseUrl: model.baseUrl,
      model: 'scripted',
      default: true,
    });
    let finish;
    const held = new Promise((resolve) => (finish = resolve));
    model.play({ text, hold: held, trickle: true });
    await box.press('Enter');
    await shows('not yet checked', conversation);
    finish();
    await shows('Unverified', conversation);
    await page.reload();
    await shows('Unverified', conversation);
    expect(await conversation.innerText()).toMatch(/payments rose\.\s+E\d+\s*Verified[^]*full\.\s*Unverified/);
    await browser.check('conversation');

    model.play({ text: 'Well', hold: new Promise(() => undefined) });
    await box.fill('And why?');
    await box.press('Enter');
    await eventually(() => model.requests.length > 0);
    await button('Stop').click();
    await shows('Stopped before an answer');
  });

  it('runs a write only after it is approved on the page', async () => {
    const server = await startMcpServer([{ name: 'restart', answer: () => 'Restarted.' }]);
    try {
      const { id } = await inquest.client.createConnection({ name: 'Cluster', kind: 'mcp', url: server.url });
      await inquest.client.reviewConnectionTools({ id, tools: [{ name: 'restart', access: 'write' }] });
      const restart = ({ tools }) => ({
        calls: [{ name: tools.find((tool) => tool.function.name.includes('restart')).function.name, arguments: {} }],
      });
      model.play(restart, 'NEXT: Watch the latency.');
      await page.getByLabel('Ask a follow-up question').fill('Restart it.');
      await button('Ask').click();
      await shows('Run restart on Cluster');
      await browser.check('approval');
      expect(server.calls).toHaveLength(0);
      await button('Approve and run').click();
      await shows('From the model', region('Conversation'));
      expect(server.calls).toHaveLength(1);
      await shows('Ran Cluster · restart, approved by On-call admin', region('Timeline'));
    } finally {
      await server.stop();
    }
  });
});

describe('the shell', () => {
  it("keeps the history's filters in the address", async () => {
    await browser.goto('/diagnostics');
    await shows('storefront is slow');
    await browser.check('history');
    await page.keyboard.press('/');
    await page.keyboard.type('search is');
    await page.waitForURL(/search=search\+is$/);
    await page.reload();
    await eventually(
      async () =>
        expect(await page.locator('tbody tr').allInnerTexts()).toEqual([expect.stringContaining('Cancelled')]) ?? true,
    );
    await page.getByLabel('Filter by label').first().fill('team="none"');
    await page.keyboard.press('Enter');
    await page.waitForURL(/label=team%3Dnone/);
    await shows('Nothing matches');
  });

  it('says when Inquest is out of reach, and recovers', async () => {
    await page.route('**/v1/diagnostics?*', (route) => route.fulfill({ status: 502, body: 'Bad Gateway' }));
    await page.route('**/v1/diagnostics', (route) => route.fulfill({ status: 502, body: 'Bad Gateway' }));
    await browser.goto('/diagnostics');
    await shows('Inquest cannot be reached');
    await page.unrouteAll();
    await shows('storefront is slow');
  });

  it('finds a diagnosis from the keyboard, and gives the focus back if none is chosen', async () => {
    await page.keyboard.press('/');
    await page.keyboard.press('Control+k');
    await page.getByRole('dialog').locator('input:focus').press('Escape');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await page.locator('main input[type=search]:focus').waitFor();
    await page.keyboard.press('Control+k');
    await page.getByRole('dialog').getByRole('textbox').fill('search is slow');
    await page.getByRole('dialog').getByText('search is slow', { exact: true }).waitFor();
    await browser.check('palette');
    await page.keyboard.press('Enter');
    await shows('Cancelled before a verdict');
  });

  it.each([
    ['search is slow', 'the diagnosis', () => shows('Cancelled before a verdict')],
    ['the disk is full', 'a question', () => page.waitForURL('/new?query=the+disk+is+full')],
  ])('takes "%s" and an Enter that comes before the results to %s', async (typed, _, arrives) => {
    let answer;
    const held = new Promise((resolve) => (answer = resolve));
    await page.route('**/v1/diagnostics?*search=*', (route) => held.then(() => route.continue()));
    await browser.goto('/start');
    await page.getByRole('heading', { name: 'Get started' }).waitFor();
    await page.keyboard.press('Control+k');
    const palette = page.getByRole('dialog');
    await shows('storefront is slow', palette);
    await palette.getByRole('textbox').fill(typed);
    await page.keyboard.press('Enter');
    expect(new URL(page.url()).pathname).toBe('/start');
    expect(await palette.innerText()).not.toContain('storefront is slow');
    await browser.check('palette-searching');
    answer();
    await arrives();
    await palette.waitFor({ state: 'detached' });
    await page.unrouteAll();
  });

  it('loads the first page with under 250 KB of compressed script', async () => {
    await browser.goto('/');
    await page.getByRole('heading', { level: 1 }).waitFor();
    await browser.check('home');
    const loaded = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
    const scripts = await Promise.all(
      loaded.filter((url) => url.endsWith('.js')).map(async (url) => (await fetch(url)).arrayBuffer()),
    );
    const bytes = scripts.reduce((sum, script) => sum + gzipSync(script).length, 0);
    expect(bytes).toBeGreaterThan(50_000);
    expect(bytes).toBeLessThan(250_000);
  });

  it('lets an invited viewer, on a phone and in Chinese, read a diagnosis once it is shared', async () => {
    const { url } = await inquest.client.createInvitation({ email: 'viewer@example.com', role: 'viewer' });
    const viewer = await openBrowser(inquest, { as: null, phone: true, dark: true, language: 'zh' });
    const phone = viewer.page;
    try {
      await viewer.goto(url);
      await phone.getByLabel('你的姓名').fill('Viewer');
      await phone.getByLabel(/^密码/).fill(ADMIN.password);
      await viewer.check('join');
      await button('加入', phone).click();
      await button('导航', phone).waitFor();
      await viewer.goto('/new');
      await shows('你没有访问权限', phone);
      await viewer.goto(`/diagnostics/${diagnosisId}`);
      await shows('未找到内容', phone);

      await browser.goto(`/diagnostics/${diagnosisId}`);
      await button('Share').click();
      await shows('Shared with the workspace');
      await phone.reload();
      await region('报告', phone).waitFor();
      await viewer.check('diagnosis-phone');
      const lastAnswer = await region('结论', phone).getByRole('heading', { name: '未能检查' }).boundingBox();
      expect(lastAnswer.y + 50).toBeLessThan(phone.viewportSize().height);
      expect(await button('重新诊断', phone).count()).toBe(0);
    } finally {
      await viewer.close();
    }
  });

  it('signs out, and signs in at the address that was asked for', async () => {
    await page.getByRole('button', { name: 'On-call admin' }).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await button('Sign in').waitFor();
    await browser.goto(`/diagnostics/${diagnosisId}`);
    await page.getByLabel('Email').fill(ADMIN.email);
    await page.getByLabel(/^Password/).fill('not the password');
    await button('Sign in').click();
    await shows('The email or the password is wrong.');
    await browser.check('sign-in');
    await page.getByLabel(/^Password/).fill(ADMIN.password);
    await button('Sign in').click();
    await region('Verdict').waitFor();
  });
});
