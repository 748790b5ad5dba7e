import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Language } from '@inquest/contracts';
import { requirePrograms } from './programs';
import type { AxeResults } from 'axe-core';
import type { Browser, Page } from 'playwright-core';
import type { TestInquest } from './test-inquest';

export interface BrowserOptions {
  /** Who signs in. The default is the operator, and null signs nobody in. */
  as?: { email: string; password: string } | null;
  language?: Language;
  dark?: boolean;
  phone?: boolean;
}

/** Chromium logs every refused request as an error. These statuses are answers that pages expect and show. */
const EXPECTED_ANSWER = /^Failed to load resource: the server responded with a status of (4\d\d|502|503)/;
const SETTLED = `!document.querySelector('[aria-busy=true]') && document.querySelector('main') &&
  document.getAnimations().every((a) => a.playState !== 'running' || a.effect.getTiming().iterations === Infinity)`;

export class TestBrowser {
  /** What went wrong since the last `check`. */
  readonly problems: string[] = [];

  constructor(
    private readonly browser: Browser,
    readonly page: Page,
    origin: string,
  ) {
    page.on('pageerror', (error) => this.problems.push(error.stack ?? error.message));
    page.on('console', (message) => {
      if (message.type() === 'error' && !EXPECTED_ANSWER.test(message.text())) this.problems.push(message.text());
    });
    page.on('request', (request) => {
      const url = new URL(request.url());
      if (url.protocol !== 'data:' && url.origin !== origin) this.problems.push(`A request left for ${url.href}`);
    });
  }

  async goto(path: string): Promise<void> {
    await this.page.goto(path);
  }

  /** Waits for the page to load, and throws if anything is wrong with it. `SCREENSHOTS=folder` also saves a picture. */
  async check(name: string): Promise<void> {
    const { page } = this;
    for (const deadline = Date.now() + 30_000; !(await page.evaluate(SETTLED)); await page.waitForTimeout(50)) {
      if (Date.now() > deadline)
        throw new Error(`The page "${name}" never finished loading.\n${this.problems.join('\n')}`);
    }
    const folder = process.env.SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${name}.png`), fullPage: true, caret: 'initial' });
    const tooWide = await page.evaluate('document.documentElement.scrollWidth > document.documentElement.clientWidth');
    const problems = [
      ...(tooWide ? ['It is wider than the window'] : []),
      ...(await this.audit()),
      ...this.problems.splice(0),
    ];
    if (problems.length > 0) throw new Error(`On the page "${name}":\n${problems.join('\n')}`);
  }

  async close(): Promise<void> {
    await this.browser.close();
    if (this.problems.length > 0) throw new Error(`In the browser:\n${this.problems.join('\n')}`);
  }

  private async audit(): Promise<string[]> {
    const { page } = this;
    if (!(await page.evaluate('"axe" in window'))) {
      await page.evaluate(await readFile(require.resolve('axe-core/axe.min.js'), 'utf8'));
    }
    const { violations } = await page.evaluate<AxeResults>('axe.run({ resultTypes: ["violations"], preload: false })');
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
  }
}

/** Opens the built console in Chromium. */
export async function openBrowser(
  inquest: Pick<TestInquest, 'url' | 'client'>,
  options: BrowserOptions = {},
): Promise<TestBrowser> {
  const { as: person, language, dark, phone } = options;
  const [{ chromium }, programs] = await Promise.all([import('playwright-core'), requirePrograms('chromium')]);
  const browser = await chromium.launch({ executablePath: programs.chromium });
  const context = await browser.newContext({
    baseURL: inquest.url,
    locale: language === 'zh' ? 'zh-CN' : 'en-US',
    timezoneId: 'Asia/Singapore',
    colorScheme: dark ? 'dark' : 'light',
    reducedMotion: 'reduce',
    viewport: phone ? { width: 390, height: 844 } : { width: 1440, height: 900 },
    hasTouch: phone,
    deviceScaleFactor: phone ? 3 : 1,
  });
  context.setDefaultTimeout(45_000);
  const page = await context.newPage();
  const signIn = async (path: string, data: object): Promise<void> => {
    const reply = await page.request.post(path, { data, headers: { origin: inquest.url } });
    if (reply.ok()) return;
    const problem = await reply.text();
    await browser.close();
    throw new Error(`The browser could not sign in: ${problem}`);
  };
  if (person) await signIn('/v1/session', { email: person.email, password: person.password });
  if (person === undefined) {
    const { url } = await inquest.client.createSignInLink();
    await signIn('/v1/session/link', { token: new URLSearchParams(new URL(url).hash.slice(1)).get('token') });
  }
  return new TestBrowser(browser, page, inquest.url);
}
