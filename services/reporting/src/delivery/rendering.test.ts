import fc from 'fast-check';
import { slackRefusal } from '@inquest/testing';
import { cardOf } from './card';
import { replyOf } from './notices';
import { toCard } from '../channels/feishu/card';
import { readMessage } from '../channels/feishu/events';
import { inert } from '../channels/message';
import { toSlack } from '../channels/slack/blocks';
import { toTeams } from '../channels/teams/card';
import { offerOf } from '../chat/silence-offer';
import { readPayload } from '../channels/slack/events';

const PIECES = [
  '<!channel>',
  '<@U1>',
  '<at id=all>',
  '@here',
  '@_all',
  '<https://a.example|b>',
  '[a](b)',
  '<',
  '"',
  '\\',
  '\0',
  '\n',
  ' ',
  '告',
  '😀',
];
const hostile = fc
  .tuple(fc.array(fc.constantFrom(...PIECES), { maxLength: 4 }), fc.constantFrom(1, 5000))
  .map(([pieces, times]) => pieces.join('').repeat(times));
const claims = (text, count) => Array(count).fill({ text, verification: 'unverified', evidenceIds: ['e'] });

const cardWith = (text, language) =>
  cardOf({
    language,
    publicUrl: 'https://inquest.example',
    incident: {
      id: 'i',
      title: text,
      service: text,
      summary: text,
      status: 'open',
      level: 'critical',
      startedAt: new Date(0),
    },
    diagnostic: {
      id: 'd',
      status: 'succeeded',
      partial: true,
      verdict: 'root_cause',
      reportMessageId: 'm',
      alert: { annotations: { runbook_url: text } },
    },
    report: {
      headline: text,
      markdown: text,
      sections: ['verdict', 'evidence', 'next_steps'].map((kind) => ({ kind, claims: claims(text, 12) })),
    },
    votes: 0,
  });
const replyWith = (text, language) =>
  replyOf({
    language,
    diagnosisUrl: 'https://inquest.example',
    answer: { messageId: 'm', votes: 0, claims: claims(text, 40) },
  });

it('fits any text within the limits of each platform, with no mention and no labelled link', () => {
  fc.assert(
    fc.property(hostile, fc.constantFrom('en', 'zh'), fc.constantFrom(cardWith, replyWith), (text, language, make) => {
      const [slack, feishu, teams] = [toSlack, toCard, toTeams].map((render) => render(make(text, language), {}));
      expect(slackRefusal(slack.blocks)).toBeNull();
      expect(Buffer.byteLength(JSON.stringify(JSON.stringify(feishu)))).toBeLessThan(29_000);
      expect(Buffer.byteLength(JSON.stringify(teams))).toBeLessThan(27_000);
      expect(JSON.stringify([slack, feishu, teams])).not.toMatch(/<[!@a-z]|@here|@_all|\]\(|\\ud83d/);
    }),
    { seed: 8, numRuns: 300 },
  );
});

it('offers to silence in a chat only what it can show whole and unchanged', () => {
  const offer = (count, value) => {
    const items = Array(count).fill({ source: 'Main', matchers: [`path="${value}"`] });
    return offerOf({ items, leftOut: 3 }, { offerId: 'o', incidentId: 'i' }, 'en');
  };
  expect(slackRefusal(toSlack(offer(10, 'a'.repeat(680)), {}).blocks)).toBeNull();
  expect([offer(11, 'a'), offer(1, 'a'.repeat(700)), offer(1, '<b>'), offer(1, 'a  b')]).toEqual(Array(4).fill(null));
});

it('leaves a comparison readable', () => {
  expect(inert('free < 5% and p95 <=2 s,\nmail ops@example.com')).toBe('free < 5% and p95 <=2 s, mail ops@example.com');
});

it('reads a reply in Slack as it was typed, and ignores edits and talk outside threads', () => {
  const event = { type: 'message', user: 'U1', channel: 'C1', ts: '2', thread_ts: '1' };
  const text = '<@UBOT> is <http://db.internal|db.internal> &lt; 5 &amp;lt;?';
  expect(readPayload({ event: { ...event, text } })).toMatchObject({
    messageId: 'C1:1',
    content: ' is db.internal < 5 &lt;?',
  });
  expect(readPayload({ event: { ...event, subtype: 'message_changed' } })).toBeNull();
  expect(readPayload({ event: { ...event, thread_ts: undefined } })).toBeNull();
});

it('reads rich text from Feishu', () => {
  const content = JSON.stringify({ content: [[{ tag: 'at' }, { text: '为什么' }], [{ text: '变慢？' }]] });
  const message = { message_id: 'om_2', root_id: 'om_1', message_type: 'post', content };
  expect(readMessage({ sender: { sender_type: 'user', sender_id: { open_id: 'ou_1' } }, message }).content).toBe(
    '为什么\n变慢？',
  );
});

it("shows a reply's command in a chat only if it arrives unchanged", () => {
  const commands = ['du -sh /var/log/**/*.log', 'sum(\n  up\n)', 'psql <dump.sql', 'curl http://example.com/?d=1'];
  const claims = commands.map((command) => ({ text: 'Run:', verification: 'computed', command }));
  const { sections } = replyOf({ language: 'en', diagnosisUrl: '', answer: { messageId: 'm', claims, votes: 0 } });
  expect(sections[0].lines).toEqual([
    '• Run: du -sh /var/log/**/*.log',
    ...Array(3).fill('• Run: (Open the diagnosis to copy the command.)'),
  ]);
});
