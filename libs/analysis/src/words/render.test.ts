import { TECHNOLOGIES } from '@inquest/catalogue';
import { SIMULATED_FAULTS, simulateIncident } from '@inquest/testing';
import { analyze, render } from '../index';
import { amount, compound, moment, worded, wordsFrom } from './phrase';

const NOON = Date.parse('2026-03-01T12:00:05Z');
const say = wordsFrom({
  'test.rose': { en: '{name} rose to {now} at {since}.', zh: '{name} 于 {since} 升至 {now}。' },
  'test.due': { en: 'It is due on {due:date}.', zh: '到期时间为 {due:date}。' },
});

it.each(SIMULATED_FAULTS)('gives every finding of a fault (%s) a code from which its text comes back', (fault) => {
  const size = { services: 5, before: 180, after: 60, requestsPerSecond: 2 };
  const { input } = simulateIncident({
    seed: 3,
    fault,
    signals: ['metrics', 'spans', 'logs'],
    distractions: true,
    ...size,
  });
  const { findings } = JSON.parse(JSON.stringify(analyze(input)));
  expect(findings).not.toEqual([]);
  for (const finding of findings) {
    expect({ en: render(finding, 'en'), zh: render(finding, 'zh') }).toEqual(finding.text);
    expect(JSON.stringify(finding.params)).not.toMatch(/"(en|zh)":|UTC|null/);
  }
});

it("keeps a compound's sentences as phrases, and writes their times in the reader's zone", () => {
  const { code, params } = compound(
    say('test.rose', { name: '{now}', now: amount(0.25, 'seconds'), since: moment(NOON), unused: 1 }),
    false,
    say('test.due', { due: moment(NOON + 12 * 3_600_000) }),
  );
  expect(params).toEqual({
    name: '{now}',
    now: { value: 0.25, unit: 'seconds' },
    since: { time: NOON },
    following: [{ code: 'test.due', params: { due: { time: NOON + 12 * 3_600_000 } } }],
  });
  expect(render({ code, params }, 'en')).toBe(
    '{now} rose to 250 ms at 12:00:05 UTC. It is due on 2026-03-02 00:00 UTC.',
  );
  expect(render({ code, params }, 'zh', 'Asia/Shanghai')).toBe(
    '{now} 于 20:00:05 GMT+8 升至 250 ms。到期时间为 2026-03-02 08:00 GMT+8。',
  );
});

it("has a code for each of the technologies' sentences, and keeps the words of one that is not built in", () => {
  const templates = TECHNOLOGIES.flatMap(({ signals, causes }) => [
    ...Object.values(signals).map(({ name }) => name),
    ...causes.flatMap(({ title, sentence, advice }) => [title, sentence, advice]),
  ]);
  expect(templates.filter((template) => worded(template).code === 'text')).toEqual([]);
  const { code, params } = worded({ en: '{name} is stuck', zh: '{name} 卡住' }, { name: 'a' });
  expect(render({ code, params }, 'zh')).toBe('a 卡住');
});

it('refuses a second template for a code, and names a code that it does not know', () => {
  expect(() => wordsFrom({ 'test.rose': { en: '', zh: '' } })).toThrow('test.rose');
  expect(() => render({ code: 'test.unknown', params: {} }, 'en')).toThrow('test.unknown');
});

it('has a space beside a name in Chinese, and none beside more Chinese', () => {
  const say = wordsFrom({
    'test.connect': { en: '{server}', zh: '无法连接 {server} 的端口' },
    'test.store': { en: 'its database', zh: '其数据库' },
  });
  expect(say('test.connect', { server: 'db' }).zh).toBe('无法连接 db 的端口');
  expect(say('test.connect', { server: say('test.store') }).zh).toBe('无法连接其数据库的端口');
});
