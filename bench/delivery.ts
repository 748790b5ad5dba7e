// npm run bench -- delivery [alerts]: what a chat channel costs a storm's intake, and what the storm costs the chat.
import { addWorkspace, eventually, startInquest, startSlack, type FakeSlack, type TestInquest } from '@inquest/testing';
import { postAll, storm, webhookOf } from './intake/load';
import { quantile } from './measure/timing';

const COUNT = Number(process.argv[2] ?? 50_000);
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
    const [{ items }, incidents] = [await client.listDeliveries({}), await client.listIncidents({})];
    const diagnosed = incidents.items.every(({ diagnosis }) => diagnosis?.headline);
    return diagnosed && (!slack || items.length > 0) && items.every(({ status }) => status !== 'pending');
  });
  const [messages = [], [firstPost = NaN] = []] = [slack?.messages.splice(0), slack?.postTimes.splice(0)];
  const writes = messages.flatMap(({ versions }) => versions).length;
  return { rate, firstCardMs: firstPost - began, cards: messages.length, writes };
}

async function main(): Promise<void> {
  const [inquest, slack] = await Promise.all([startInquest({ env: { INQUEST_CHECK_REPLIES: 'false' } }), startSlack()]);
  try {
    await stormOn(inquest, 5000, slack);
    const rows = [];
    for (let round = 0; round < ROUNDS; round++) {
      const [bare, posted] = [await stormOn(inquest, COUNT), await stormOn(inquest, COUNT, slack)];
      rows.push({
        'no channel /s': Math.round(bare.rate),
        'with Slack /s': Math.round(posted.rate),
        ratio: +(posted.rate / bare.rate).toFixed(2),
        'first card, ms': posted.firstCardMs,
        cards: posted.cards,
        'posts and updates': posted.writes,
      });
    }
    console.table(rows);
    console.log(
      `Median ratio: ${quantile(
        rows.map(({ ratio }) => ratio),
        0.5,
      )}`,
    );
  } finally {
    await Promise.all([inquest.stop(), slack.stop()]);
  }
}

void main();
