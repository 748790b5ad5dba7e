import fc from 'fast-check';
import { patternOf, TemplateMiner } from './templates';

const mine = (...messages: string[]) => {
  const miner = new TemplateMiner();
  return messages.map((message) => miner.templateOf({ time: 0, service: 'a', message }));
};

it('gives lines that differ only in ids and a word one template', () => {
  const [first, second, other] = mine(
    'order 17 of user ann was sent to the depot',
    'order 9f3a of user bo was sent to the depot',
    'order 17 was cancelled',
  );
  expect(second).toBe(first);
  expect(other).not.toBe(first);
  expect(patternOf(first!)).toBe('order <*> of user <*> was sent to the depot');
});

it('tells statements apart by their place in the code, where lines give it', () => {
  const [first, second, other] = mine(
    'I cart.go:31 saved a',
    'I cart.go:31 gave up on b at once',
    'I cart.go:77 saved a',
  );
  expect(second).toBe(first);
  expect(other).not.toBe(first);
});

it.each([
  ['java.lang.NullPointerException at x', 'error'],
  ['"GET /cart HTTP/1.1" 503 19', 'error'],
  ['"GET /cart HTTP/1.1" 200 503', 'other'],
  ['done error=null', 'other'],
  ['INFO retried after an error', 'other'],
  ['E0102 10:11:12.345678 1 sync.go:114] no pool', 'error'],
  ['WARN disk is slow', 'warning'],
  ['\u001b[31mERROR\u001b[0m no route', 'error'],
])('reads the level of %s as %s', (message, level) => {
  expect(mine(message)[0]!.level).toBe(level);
});

it('makes a bounded number of templates from text with no pattern', () => {
  const lines = fc.sample(fc.array(fc.stringMatching(/^[a-z]{3,6}$/), { minLength: 2 }), { seed: 1, numRuns: 3000 });
  expect(new Set(mine(...lines.map((words) => words.join(' ')))).size).toBeLessThanOrEqual(1003);
});
