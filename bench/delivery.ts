// npm run bench -- delivery: what a chat channel costs a storm's intake, and how fast incidents go out as webhooks.
import { text } from 'node:stream/consumers';
import { itemAt } from '@inquest/analysis';
import {
  addWorkspace,
  eventually,
  required,
  serveLocally,
  startInquest,
  startSlack,
  type FakeSlack,
  type TestInquest,
} from '@inquest/testing';
import { postAll, storm, webhookOf } from './intake/load';
import { median, timed } from './measure/timing';

const ALERTS = [5000, 50_000];
const INCIDENTS = [100, 1000];
const ROUNDS = 3;

interface Round {
  rate: number;
  firstCardMs: number;
  cards: number;
  writes: number;
}

async function stormOn(inquest: TestInquest, count: number, slack?: FakeSlack): Promise<Round> {
  const { operator: client, operatorKey } = await addWorkspace(inquest);
  if (slack) await client.createChannel({ name: 'On call', kind: 'slack', settings: slack.settings('C01') });
  const bodies = storm('storm', count).map(webhookOf);
  const began = Date.now();
  const rate = await postAll(`${inquest.url}/v1/ingest/alertmanager`, bodies, operatorKey);
  await eventually(async () => {
    const { items } = await client.listDeliveries({});
    const incidents = await client.listIncidents({});
    const diagnosed = incidents.items.every(({ diagnosis }) => diagnosis?.headline);
    return diagnosed && (!slack || items.length > 0) && items.every(({ status }) => status !== 'pending');
  });
  const messages = slack?.messages.splice(0) ?? [];
  const firstPost = slack?.postTimes.splice(0)[0] ?? NaN;
  const writes = messages.flatMap(({ versions }) => versions).length;
  return { rate, firstCardMs: firstPost - began, cards: messages.length, writes };
}

async function chatRow(inquest: TestInquest, slack: FakeSlack, alerts: number): Promise<object> {
  const rounds: (Round & { ratio: number })[] = [];
  while (rounds.length < ROUNDS) {
    const bare = await stormOn(inquest, alerts);
    const posted = await stormOn(inquest, alerts, slack);
    rounds.push({ ...posted, ratio: posted.rate / bare.rate });
  }
  const middle = (key: keyof (typeof rounds)[0]): number => median(rounds.map((round) => round[key]));
  return {
    alerts,
    'with Slack /s': Math.round(middle('rate')),
    'to no channel': +middle('ratio').toFixed(2),
    'first card, ms': middle('firstCardMs'),
    cards: middle('cards'),
    'posts and updates': middle('writes'),
  };
}

/** The floor sends the same requests in turn, with a commit before and after each, as any durable sender must. */
async function webhookRow(inquest: TestInquest, incidents: number): Promise<object> {
  const heard: { body: string; at: number }[] = [];
  const receiver = await serveLocally(async (request, response) => {
    heard.push({ body: await text(request), at: performance.now() });
    response.writeHead(204).end();
  });
  try {
    const { operator: client } = await addWorkspace(inquest);
    await client.updateIncidentRules({ rules: [{ name: 'None', action: 'skip' }] });
    await client.createChannel({ name: 'Hook', kind: 'webhook', settings: { url: receiver.url } });
    const alerts = Array.from({ length: incidents }, (_, at) => ({
      status: 'firing',
      labels: { alertname: `Alert${at}`, service: `service-${at}`, severity: 'critical' },
    }));
    const began = performance.now();
    await client.ingestAlerts({ format: 'alertmanager', body: JSON.stringify({ version: '4', alerts }) });
    await eventually(() => heard.length >= incidents, 120_000);
    await eventually(async () => !(await client.listDeliveries({ status: 'pending' })).items.length, 120_000);
    const sent = heard.splice(0).slice(0, incidents);
    const firstMs = itemAt(sent, 0).at - began;
    const allMs = required(sent.at(-1), 'a webhook').at - began;
    const commit = (): Promise<unknown> => inquest.sql('UPDATE floor SET sent = sent + 1');
    const floorMs = await timed(async () => {
      for (const { body } of sent) {
        await commit();
        await fetch(receiver.url, { method: 'POST', body });
        await commit();
      }
    });
    const rate = (ms: number): number => Math.round((incidents * 1000) / ms);
    return {
      incidents,
      'first, ms': Math.round(firstMs),
      'webhooks /s': rate(allMs),
      'floor /s': rate(floorMs),
      'to the floor': +(floorMs / allMs).toFixed(2),
    };
  } finally {
    await receiver.stop();
  }
}

async function main(): Promise<void> {
  const [inquest, slack] = await Promise.all([startInquest({ env: { INQUEST_CHECK_REPLIES: 'false' } }), startSlack()]);
  try {
    await inquest.sql('CREATE TABLE floor AS SELECT 0 AS sent');
    await webhookRow(inquest, itemAt(INCIDENTS, 0));
    const webhooks: object[] = [];
    const chats: object[] = [];
    for (const incidents of INCIDENTS) webhooks.push(await webhookRow(inquest, incidents));
    console.table(webhooks);
    await stormOn(inquest, itemAt(ALERTS, 0), slack);
    for (const alerts of ALERTS) chats.push(await chatRow(inquest, slack, alerts));
    console.table(chats);
  } finally {
    await Promise.all([inquest.stop(), slack.stop()]);
  }
}

void main();
