import fc from 'fast-check';
import { labelTest, parseMatchers, refuseWrongMatchers } from '.';

const labels = { env: 'prod', team: 'pay', dn: 'cn=a,ou=b', note: 'slow, then down', host: 'web-12' };

it.each([
  ['env=~"prod|live"', true],
  ['env=~pro', false],
  ['env!~"dev|test"', true],
  ['env=~(?i)PROD', true],
  ['env=prod, team=pay', true],
  ['env=prod,team=search', false],
  ['{env="prod", team!="search",}', true],
  ["env = 'prod'", true],
  ['host=~web-\\d{1,3}', true],
  ['host=~"web-\\\\d+"', true],
  ['host=web*, rack=~"|a"', true],
  ['dn="cn=a,ou=b"', true],
  ['note=slow, then down', true],
  ['constructor=', true],
])('reads %s', (text, fits) => {
  refuseWrongMatchers([text]);
  expect(labelTest(parseMatchers(text))(labels)).toBe(fits);
});

it.each(['env=~"(prod"', 'env=~*prod', 'env==prod', 'env=prod team=pay', 'env="prod" and team="pay"', '{="a"}'])(
  'names the fault in %s, which could never match',
  (text) => expect(() => refuseWrongMatchers([text])).toThrow(text),
);

it('reads back any quoted values', () => {
  const matcher = fc.record({
    name: fc.stringMatching(/^[a-z_]{1,6}$/),
    value: fc.string({ unit: fc.constantFrom(...'ab ,="\\{}!~\n') }),
    negated: fc.boolean(),
    regex: fc.boolean(),
  });
  const write = ({ name, value, negated, regex }) =>
    `${name}${negated ? '!' : '='}${regex ? '~' : negated ? '=' : ''}${JSON.stringify(value)}`;
  const holds = (matchers) => expect(parseMatchers(matchers.map(write).join(', '))).toEqual(matchers);
  fc.assert(fc.property(fc.array(matcher, { minLength: 1 }), holds), { seed: 1, numRuns: 500 });
});
