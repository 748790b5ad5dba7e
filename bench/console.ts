// How long a person waits for the console in Chromium, at the usual size and ten times that: `npm run bench -- console [SCALE]`.
import { itemAt } from '@inquest/analysis';
import type { InquestClient } from '@inquest/client';
import {
  eventually,
  openBrowser,
  required,
  startAlertmanager,
  startInquest,
  startScriptedModel,
  startSlowBilling,
  type RecordedIncident,
  type ScriptedModel,
} from '@inquest/testing';
import type { Page } from 'playwright-core';
import { click, has, open, paintedAt, type Wait } from './console/paint';
import { fillWorkspace, USUAL, type Ids } from './console/workspace';
import { median } from './measure/timing';

type Waits = Record<string, Wait>;

const ROUNDS = 3;
const ROWS = 'tbody tr';
const CHART = 'figure canvas';

const pagesOf = (ids: Ids): Record<string, [path: string, selector: string]> => ({
  incidents: ['/', ROWS],
  'an incident': [`/incidents/${ids.incident}`, ROWS],
  'active alerts': ['/alerts', ROWS],
  'received alerts': ['/alerts?view=received', ROWS],
  history: ['/diagnostics', ROWS],
  'a diagnosis, with its charts': [`/diagnostics/${ids.diagnosis}`, CHART],
  'a knowledge base': [`/knowledge/${ids.base}`, ROWS],
  'a long document': [`/knowledge/${ids.base}/documents/${ids.document}`, 'main pre'],
  feedback: ['/admin/feedback', `${ROWS} input`],
  'audit log': ['/admin/audit', ROWS],
});

/**
 * Times how long the model's first word and its last take to be painted. The floors are when those events reach a
 * client that draws nothing.
 */
async function reply(tab: Page, client: InquestClient, model: ScriptedModel, id: string): Promise<Waits> {
  const gate = (): { passed: Promise<void>; lift: () => void } => {
    let lift = (): void => undefined;
    return { passed: new Promise((resolve) => (lift = resolve)), lift };
  };
  const first = gate();
  const last = gate();
  model.play(() => first.passed.then(() => ({ text: 'NEXT: Watch it.', hold: last.passed })));
  const { lastSequence: after } = await client.getDiagnostic({ id });
  const turn = 'article:last-of-type';
  await tab.getByLabel('Ask a follow-up question').fill('What next?');
  await tab.keyboard.press('Enter');
  await eventually(() => model.requests.length > 0);
  await tab.locator(`${turn} details[open]`).getByText('Ask the model').waitFor();
  const events = client.follow(id, { after });
  await events.next();
  const until = async (lift: () => void, type: string, selector: string): Promise<Wait> => {
    const painted = paintedAt(tab, has(`${turn} ${selector}`), 'Date.now()');
    const began = Date.now();
    lift();
    while ((await events.next()).value?.event.type !== type);
    const arrived = Date.now();
    return [(await painted) - began, arrived - began];
  };
  const waits = {
    "a reply's first word": await until(first.lift, 'delta', '[class*=draft]'),
    'a reply, checked': await until(last.lift, 'complete', '[data-verification]'),
  };
  await events.return(undefined);
  return waits;
}

async function measure(incident: RecordedIncident, model: ScriptedModel, scale: number): Promise<Waits[]> {
  const [inquest, alertmanager] = await Promise.all([
    startInquest({ env: { INQUEST_CHECK_REPLIES: 'false' } }),
    startAlertmanager({ config: { route: { receiver: 'none' }, receivers: [{ name: 'none' }] } }),
  ]);
  const browser = await openBrowser(inquest);
  try {
    const ids = await fillWorkspace(inquest, { incident, alertmanager }, scale);
    await inquest.client.createModel({ name: 'Scripted', baseUrl: model.baseUrl, model: 'scripted', default: true });
    const context = browser.page.context();
    const rounds = Array.from({ length: ROUNDS }, (): Waits => ({}));
    for (const round of rounds) round['first load, nothing cached'] = await open(context, '/', ROWS, true);
    for (const [name, [path, selector]] of Object.entries(pagesOf(ids)))
      for (const round of rounds) round[name] = await open(context, path, selector);
    for (const round of rounds) {
      const tab = await context.newPage();
      await tab.goto(`/diagnostics/${ids.diagnosis}`);
      await paintedAt(tab, has(CHART));
      round['open a piece of evidence'] = await click(tab, 'figcaption button', 'aside canvas');
      Object.assign(round, await reply(tab, inquest.client, model, ids.diagnosis));
      round['go from there to the history'] = await click(tab, 'nav a[href="/diagnostics"]', ROWS);
      await tab.close();
    }
    return rounds;
  } finally {
    await Promise.all([browser.close(), inquest.stop(), alertmanager.stop()]);
  }
}

async function main(scales: number[]): Promise<void> {
  const [incident, model] = await Promise.all([startSlowBilling(), startScriptedModel()]);
  try {
    const table: Record<string, Record<string, number>> = {};
    for (const scale of scales) {
      const rounds = await measure(incident, model, scale);
      for (const name of Object.keys(itemAt(rounds, 0))) {
        const waits = rounds.map((round) => required(round[name], `a time for "${name}"`));
        const took = median(waits.map(([ms]) => ms));
        const floor = median(waits.map(([, ms]) => ms));
        table[name] = {
          ...table[name],
          [`${scale}x, ms`]: Math.round(took),
          [`${scale}x floor`]: Math.round(floor),
          [`${scale}x ratio`]: +(took / floor).toFixed(1),
        };
      }
    }
    console.log('1x is', USUAL);
    console.table(table);
  } finally {
    await Promise.all([incident.prometheus.stop(), model.stop()]);
  }
}

void main(process.argv[2] ? [Number(process.argv[2])] : [1, 10]);
