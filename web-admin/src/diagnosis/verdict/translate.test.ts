import { translated } from './translate';

const both = (en, zh) => ({ en, zh });
const suspect = {
  kind: 'database',
  name: 'db',
  labels: {},
  fault: 'latency',
  confidence: 0.9,
  reason: both('It is locked.', '它被锁住了。'),
  advice: [{ text: both('End the transaction.', '终止该事务。') }],
  path: ['db'],
  findingIds: [],
};
const analysis = { findings: [], changes: [], ruledOut: [], edges: [], gaps: [both('No logs.', '没有日志。')] };
const task = { analysis, verdict: 'root_cause', suspects: [suspect], partial: false, report: { language: 'en' } };

it("gives the engine's steps and gaps in the reader's language, and leaves what others wrote", () => {
  const claims = ['End the transaction.', 'No logs.', 'Call the DBA.'].map((text) => ({ text }));
  expect(translated(claims, task, 'zh').map(({ text }) => text)).toEqual([
    '终止该事务。',
    '没有日志。',
    'Call the DBA.',
  ]);
  expect(translated(claims, task, 'en')).toEqual(claims);
});
