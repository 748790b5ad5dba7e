import type { BrowserContext, Page } from 'playwright-core';

/** How long a person waited, and the least that any page could have taken, in milliseconds. */
export type Wait = [took: number, floor: number];

/** The page's clock at the end of the first frame in which an expression holds. */
export const paintedAt = (tab: Page, holds: string, clock = 'performance.now()'): Promise<number> =>
  tab.evaluate(`new Promise((resolve, reject) => {
    setTimeout(reject, 30000, new Error(${JSON.stringify(`Never true: ${holds}`)}));
    const look = () => (${holds} ? setTimeout(() => resolve(${clock})) : requestAnimationFrame(look));
    requestAnimationFrame(look);
  })`);

export const has = (selector: string): string => `document.querySelector(${JSON.stringify(selector)})`;

/**
 * Opens an address in a new tab, until `selector` is painted. The floor is a bare page that makes the same calls, all at
 * once, and draws nothing. With `cold`, the cache is empty, and the floor downloads the console's files too.
 */
export async function open(context: BrowserContext, path: string, selector: string, cold = false): Promise<Wait> {
  const visit = async <Result>(address: string, work: (tab: Page) => Promise<Result>): Promise<Result> => {
    const tab = await context.newPage();
    if (cold) await (await context.newCDPSession(tab)).send('Network.clearBrowserCache');
    await tab.goto(address, { waitUntil: 'commit' });
    return work(tab).finally(() => tab.close());
  };
  const { took, urls } = await visit(path, async (tab) => ({
    took: await paintedAt(tab, has(selector)),
    urls: await tab.evaluate<string[]>('performance.getEntriesByType("resource").map(({ name }) => name)'),
  }));
  const same = [...new Set(urls)].filter((url) => (cold || url.includes('/v1/')) && !url.endsWith('/stream'));
  const floor = await visit('/favicon.svg', (tab) =>
    tab.evaluate<number>(`Promise.all(${JSON.stringify(same)}.map(async (url) => {
      const reply = await fetch(url);
      await (url.includes('/v1/') ? reply.json() : reply.arrayBuffer());
    })).then(() => performance.now())`),
  );
  return [took, floor];
}

/** Clicks, until `selector` is painted. The floor is one frame at 60 Hz. */
export async function click(tab: Page, target: string, selector: string): Promise<Wait> {
  const began = await tab.evaluate<number>(`[performance.now(), ${has(target)}.click()][0]`);
  return [(await paintedAt(tab, has(selector))) - began, 1000 / 60];
}
