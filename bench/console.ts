// What a large diagnosis costs the browser: `npm run bench -- console SNAPSHOT_FOLDER`.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Output } from '@inquest/contracts';
import { openBrowser, startInquest, type TestBrowser } from '@inquest/testing';

type Chain = Output<'getEvidenceChain'>;

const SIZES = [50, 500, 5000];
const ROUNDS = 5;

/** Repeats the diagnosis's own findings until it has `size` pieces of evidence. */
function enlarge(original: Chain, size: number): Chain {
  const chain = structuredClone(original);
  const findings = original.evidence.filter(({ finding }) => finding);
  for (let number = chain.evidence.length + 1; number <= size; number++) {
    const item = findings[number % findings.length]!;
    const finding = { ...item.finding!, id: `copy-${number}` };
    chain.evidence.push({ ...item, id: finding.id, number, finding });
    chain.task.analysis!.findings.push(finding);
  }
  return chain;
}

/** The main thread's CPU time, in milliseconds, to draw the page and then to open a piece of evidence. */
async function measure({ page }: TestBrowser, chain: Chain): Promise<number[]> {
  const tab = await page.context().newPage();
  await tab.route('**/evidence-chain', (route) => route.fulfill({ json: chain }));
  const devtools = await page.context().newCDPSession(tab);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const spent = async (selector: string): Promise<number> => {
    await tab.waitForSelector(selector);
    await tab.evaluate('new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))');
    const { metrics } = await devtools.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration')!.value * 1000;
  };
  await tab.goto(`/diagnostics/${chain.task.id}`);
  const drawn = await spent('canvas');
  await tab.evaluate('document.querySelector("figcaption button").click()');
  const opened = await spent('aside canvas');
  await tab.close();
  return [drawn, opened - drawn];
}

async function scriptKilobytes(browser: TestBrowser, path: string): Promise<number> {
  await browser.page.goto(path, { waitUntil: 'networkidle' });
  const urls = await browser.page.evaluate<string[]>(
    'performance.getEntriesByType("resource").map(({ name }) => name)',
  );
  const scripts = await Promise.all(
    urls.filter((url) => url.endsWith('.js')).map(async (url) => (await fetch(url)).arrayBuffer()),
  );
  return Math.round(scripts.reduce((sum, script) => sum + gzipSync(script).length, 0) / 1000);
}

async function main(folder: string | undefined): Promise<void> {
  if (!folder) throw new Error('Usage: npm run bench -- console SNAPSHOT_FOLDER');
  const files = readdirSync(folder).map((name) => ({
    name,
    contentType: '',
    base64: readFileSync(join(folder, name), 'base64'),
  }));
  const inquest = await startInquest();
  const browser = await openBrowser(inquest);
  try {
    const { id } = await inquest.client.startSnapshotDiagnostic({ files });
    await inquest.client.waitForDiagnostic(id);
    const original = await inquest.client.getEvidenceChain({ id });
    const chains = SIZES.map((size) => enlarge(original, size));
    const runs = chains.map((): number[][] => []);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [index, chain] of chains.entries()) runs[index]!.push(await measure(browser, chain));
    }
    const median = (index: number, part: number): number =>
      runs[index]!.map((run) => run[part]!).sort((a, b) => a - b)[ROUNDS >> 1]!;
    const cell = (index: number, part: number): string =>
      `${Math.round(median(index, part))} ms (${(median(index, part) / median(0, part)).toFixed(2)}x)`;
    console.table(
      SIZES.map((evidence, index) => ({ evidence, 'load and draw': cell(index, 0), 'open evidence': cell(index, 1) })),
    );
    console.table({
      home: { 'script, KB gzipped': await scriptKilobytes(browser, '/') },
      diagnosis: { 'script, KB gzipped': await scriptKilobytes(browser, `/diagnostics/${id}`) },
    });
  } finally {
    await Promise.all([browser.close(), inquest.stop()]);
  }
}

void main(process.argv[2]);
