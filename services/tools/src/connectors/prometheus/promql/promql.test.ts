import { Conventions } from '@inquest/catalogue';
import fc from 'fast-check';
import { expand } from './expand';
import { narrowTo } from './narrow';
import { forAllReplicas } from './replicas';
import { equals, selector } from './selector';
import { Expression } from './syntax';
import { termsOf } from './terms';

const parse = (text) => Expression.parse(text);

describe('the terms of an expression', () => {
  it.each([
    ['a > 5', [{ expression: 'a', operator: '>', threshold: 5 }]],
    ['(14.4 * 0.001) <= (a / b)', [{ expression: 'a / b', operator: '>=', threshold: 0.0144 }]],
    ['a < -(2 ^ 3)', [{ expression: 'a', operator: '<', threshold: -8 }]],
    ['a - time() < 1h30m', [{ expression: 'a - time()', operator: '<', threshold: 5400 }]],
    ['a != b', [{ expression: 'a', operator: '!=', threshold: 'b' }]],
    ['absent(up == 1)', [{ expression: 'absent(up == 1)' }]],
    ['a > bool 1', [{ expression: 'a > bool 1' }]],
    ['a # why\n > 1 unless b == 1', [{ expression: 'a', operator: '>', threshold: 1 }]],
    ['(a > 1) * on (pod) group_left (team) info', [{ expression: 'a', operator: '>', threshold: 1 }]],
    [
      '(a > 1 AND on (x) b) or (a > 1 and c == 0)',
      [
        { expression: 'a', operator: '>', threshold: 1 },
        { expression: 'b' },
        { expression: 'c', operator: '==', threshold: 0 },
      ],
    ],
  ])('are found in %s', async (text, terms) => {
    expect(termsOf(await parse(text))).toEqual(terms);
  });
});

describe('narrowing to one series', () => {
  it.each([
    ['rate(m[5m] offset 1h)', 'rate(m{a="1",b="2"}[5m] offset 1h)'],
    ['m{} + m{a="1"}', 'm{a="1",b="2"} + m{b="2",a="1"}'],
    ['sum by (a) (m)', 'sum by (a) (m{a="1"})'],
    ['sum without (a) (m)', 'sum without (a) (m{b="2"})'],
    ['m / sum(n)', 'm{a="1",b="2"} / sum(n)'],
    ['m and on (a) n', 'm{a="1",b="2"} and on (a) n{a="1"}'],
    ['m * on (a) group_left (b) n', 'm{a="1"} * on (a) group_left (b) n{a="1"}'],
    ['m * on (a) group_right n', 'm{a="1"} * on (a) group_right n{a="1",b="2"}'],
    ['label_replace(m, "a", "$1", "c", "(.*)")', 'label_replace(m{b="2"}, "a", "$1", "c", "(.*)")'],
    ['topk(3, m) / scalar(n)', 'topk(3, m) / scalar(n)'],
  ])('changes no value of %s', async (text, narrowed) => {
    expect(narrowTo(await parse(text), { __name__: 'm', a: '1', b: '2' })).toBe(narrowed);
  });
});

describe('expanding recording rules', () => {
  const expanded = async (text, rules) => (await expand(await parse(text), rules)).text;

  it('follows rules that read rules, and carries matchers in', async () => {
    const rules = [
      { name: 'job:ratio', query: 'job:bad / job:all' },
      { name: 'job:bad', query: 'sum by (job) (bad)' },
    ];
    expect(await expanded('job:ratio{job="a"} > 1', rules)).toBe(
      '((sum by (job) (bad{job="a"})) / job:all{job="a"}) > 1',
    );
  });

  it('picks, of rules with one name, those that the matchers allow', async () => {
    const rules = [
      { name: 'r', query: 'reads', labels: { verb: 'read' } },
      { name: 'r', query: 'writes', labels: { verb: 'write' } },
    ];
    expect(await expanded('r{verb="write"}', rules)).toBe('(writes)');
    expect(await expanded('max_over_time(r[1h])', rules)).toBe('max_over_time((reads or writes)[1h:])');
  });

  it('ends on a rule that reads itself many times', async () => {
    const text = await expanded('r', [{ name: 'r', query: Array(30).fill('r').join(' + ') }]);
    expect(text.length).toBeLessThanOrEqual(16_000);
  });
});

describe('outside text', () => {
  it('stays one value of one matcher, whatever it holds', async () => {
    const nasty = fc.string({ unit: fc.constantFrom('"', '\\', '}', ',', '\n', "'", '`', '#', ' or ', '汉', 'a') });
    const property = fc.asyncProperty(nasty, async (value) => {
      const selectors = (await parse(selector('m', [equals('a', value)]))).selectors();
      expect(selectors).toMatchObject([{ metric: 'm', matchers: [{ label: 'a', operator: '=' }] }]);
      expect(selectors[0].matchers[0].value).toBe(value);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('is either refused or understood, and never throws', async () => {
    const pieces = [
      'm',
      '(',
      ')',
      '{',
      '}',
      'a="b"',
      '[5m]',
      ' > ',
      ' and ',
      '1',
      'sum',
      ' by (a)',
      '-',
      'rate',
      ',',
      ' on (a) ',
    ];
    const property = fc.asyncProperty(fc.array(fc.constantFrom(...pieces), { maxLength: 7 }), async (parts) => {
      const expression = await parse(parts.join(''));
      if (!expression) return;
      expect(termsOf(expression).length).toBeGreaterThan(0);
      expect(await parse(narrowTo(expression, { z: '1' }))).not.toBeNull();
    });
    await fc.assert(property, { seed: 1, numRuns: 3000 });
  });

  it.each([`${'('.repeat(7000)}m${')'.repeat(7000)}`, Array(7000).fill('m').join('+')])(
    'is refused when it nests too deep',
    async (text) => {
      expect(await parse(text)).toBeNull();
    },
  );
});

describe('a query for all replicas', () => {
  const conventions = new Conventions({}, new Set(['pod', 'service', 'job', 'node', 'instance']));
  const widened = async (query) => forAllReplicas(await Expression.parse(query), conventions);

  it("drops a replica's address, and takes any pod of its workload", async () => {
    expect(await widened('rate(m{instance="a:1",job="api",code=~"5.."}[1m] offset 1m)')).toBe(
      'rate(m{job="api",code=~"5.."}[1m] offset 1m)',
    );
    const [, pattern] = /^m\{pod=~"(.*)"\}$/.exec(await widened('m{node="n1",pod="api-7d9f8c6b5-x2x4z"}'));
    const pods = ['api-5c8b7d9f6-q7w2k', 'api-gateway-5c8b7d9f6-q7w2k'];
    expect(pods.filter((pod) => new RegExp(`^${pattern}$`).test(pod))).toEqual([pods[0]]);
  });

  it('keeps an address that is all that names the service', async () => {
    expect(await widened('up{instance="a:1"}')).toBe('up{instance="a:1"}');
  });
});
