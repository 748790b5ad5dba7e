import fc from 'fast-check';
import { measureExperience } from '@inquest/client';
import { estimateTokens } from '@inquest/llm';
import { materialOf } from './material';
import { draftPrompt, readDraft } from './prompt';

const exchange = (fields = {}, target = 'up') => ({
  ...{ reason: 'OTHER', comment: null, question: 'why?', reply: 'because', ...fields },
  trace: {
    steps: [{ round: 1, kind: 'tool', tool: 'run', connectionName: 'ops', target, status: 'ok', durationMs: 12 }],
  },
});

it.each(['.env', '/srv/app/.env.production', 'certs/server.pem', 'C:\\keys\\API_TOKEN.txt', 'db-secret', 'token'])(
  'hides %s in a trace',
  (path) => {
    expect(materialOf(exchange({}, `cat ${path} now`)).trace).toBe(
      'round 1 | ops.run | cat [sensitive] now | ok | 12 ms',
    );
  },
);

it('hides paths and keys in what people wrote, and keeps their sentence', () => {
  const material = materialOf(
    exchange(
      { comment: 'The token expired; see deploy/.env.' },
      "curl -H 'Authorization: Bearer abcdefghijklmnop123456'",
    ),
  );
  expect(material.comment).toBe('The token expired; see [sensitive].');
  expect(material.trace).not.toContain('abcdefghijklmnop');
});

it('keeps 1,000 characters of the question and 2,000 of the reply', () => {
  const { question, reply } = materialOf(exchange({ question: '问'.repeat(1500), reply: '😀'.repeat(2500) }));
  expect([question, reply]).toEqual(['问'.repeat(1000), '😀'.repeat(2000)]);
});

it('gives the count of experiences and the closest ones', () => {
  const existing = [
    ...Array.from({ length: 8 }, (_, index) => `Unrelated lesson ${index}`),
    'For kafka lag prefer consumer metrics',
  ];
  const [, { content }] = draftPrompt([materialOf(exchange({ question: 'kafka consumer lag' }))], existing, 'en', 6000);
  expect(content).toContain('The agent has 9 experiences. The closest:\n- For kafka lag');
});

it('fits any number of cases to the window', () => {
  const long = materialOf(
    exchange({ comment: '长'.repeat(2000), question: '长'.repeat(2000), reply: '长'.repeat(3000) }),
  );
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 500 }), fc.integer({ min: 3000, max: 30_000 }), (count, tokens) => {
      expect(
        estimateTokens(draftPrompt(Array(count).fill(long), Array(9).fill('旧'.repeat(300)), 'zh', tokens)),
      ).toBeLessThan(tokens);
    }),
    { seed: 10, numRuns: 15 },
  );
});

it('reads a draft out of a code fence, and never takes one that is blank, too long or too many', () => {
  expect(readDraft('```json\n{"experiences": [{"content": " A lesson "}]}\n```', 1)).toEqual({
    experiences: [{ content: 'A lesson' }],
  });
  const content = fc.oneof(fc.constantFrom('', ' ', 'x'.repeat(300), 'x'.repeat(301)), fc.string());
  fc.assert(
    fc.property(fc.array(content, { maxLength: 3 }), fc.constantFrom(1, 2), (contents, most) => {
      const usable =
        contents.length >= 1 && contents.length <= most && contents.every((text) => text.trim() && text.length <= 300);
      expect(
        'experiences' in readDraft(JSON.stringify({ experiences: contents.map((text) => ({ content: text })) }), most),
      ).toBe(usable);
    }),
    { seed: 11 },
  );
});

it('counts characters as a person does', () => {
  expect(['👨‍👩‍👧‍👦'.repeat(300), 'e\u0301'.repeat(301), ' \u200b\n'].map((text) => measureExperience(text))).toMatchObject([
    { length: 300, valid: true },
    { length: 301, valid: false },
    { valid: false },
  ]);
});
