import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { asTechnology, technologyById } from '@inquest/catalogue';
import { readCheck } from './read-check';

const manual = readFileSync(join(__dirname, '../../../../docs/checks.md'), 'utf8');
const EXAMPLE = /```yaml\n(.*?)```/s.exec(manual)[1];
const QUERY = /max by.*/;

it("reads the manual's example, however its file was saved", () => {
  const check = readCheck(EXAMPLE);
  expect(asTechnology(check)).toMatchObject({
    id: 'custom.licences',
    recognisedBy: ['licence_seats_used', 'licence_seats_limit'],
    causes: [{ code: 'custom.licences.used_up' }],
  });
  expect(readCheck(`\uFEFF${EXAMPLE.replaceAll('\n', '\r\n')}`)).toEqual(check);
});

it('takes what a built-in technology says, under another id', () => {
  const copy = stringify(technologyById('memcached'), { aliasDuplicateObjects: false });
  expect(() => readCheck(copy)).toThrow(/^line 1: id: memcached is built in/);
  expect(readCheck(copy.replace(/(id|code): memcached/g, '$1: mine')).causes).toHaveLength(7);
});

it.each([
  ['title: Licence seats', 'title: a: b', /^line 2: this is not valid YAML/],
  ['    unit: ratio', '    units: ratio', /^line 7: signals\.seats\.units: there is no such field$/],
  ['    fault: capacity\n', '', /^line 9: causes\[0\]\.fault: it is missing$/],
  ['check: limit', 'check: full', /^line 10: causes\[0\]\.check: .*"limit"/],
  ['code: licences.', 'code: postgres.', /^line 9: causes\[0\]\.code: it must start with "licences\."$/],
  [
    'signal: seats,',
    'signal: constructor,',
    /^line 13: causes\[0\]\.when\[0\]\.signal: there is no signal constructor/,
  ],
  [', above: 0.98', '', /^line 13: causes\[0\]\.when\[0\]: needs one of above/],
  ['{seats.usual}', '{usual}', /^line 17: causes\[0\]\.sentence: nothing fills \{usual\}/],
  ['title: Licence seats', 'title: x\nmetrics: (a+)+b', /^line 3: metrics: must be the start of a name/],
  [QUERY, 'sum by ($by) (seats{$where}', /^line 5: signals\.seats\.query: this PromQL ends too early$/],
  [QUERY, 'sum by ($by) (seats{$where})) or (up', /^line 5: .* not valid PromQL, from "\) or \(up" on$/],
  [QUERY, 'sum by ($by) (seats)', /^line 5: .* seats must name its metric and end with \$where/],
  [QUERY, 'sum by ($by) ({job="a",$where})', /^line 5: .* must name its metric/],
  [QUERY, 'sum(seats{$where})', /^line 5: .* must aggregate by \$by/],
  [QUERY, 'sum by ($by) (rate(seats{$where}[7d]))', /^line 5: .* up to 15m$/],
  [QUERY, 'sum by ($by) (seats{$where} offset -5m)', /^line 5: .* no subquery, offset/],
])('names the line where %s became %s', (right, wrong, error) => {
  expect(() => readCheck(EXAMPLE.replace(right, () => wrong))).toThrow(error);
});

it('answers any edit with a check or with errors that name lines', () => {
  const edit = fc.tuple(
    fc.nat(EXAMPLE.length),
    fc.nat(30),
    fc.oneof(fc.string(), fc.constantFrom('*a', '\n---\n', '\t')),
  );
  fc.assert(
    fc.property(edit, ([at, cut, text]) => {
      try {
        readCheck(EXAMPLE.slice(0, at) + text + EXAMPLE.slice(at + cut));
      } catch (error) {
        expect(error).toMatchObject({ code: 'INVALID_INPUT', message: expect.stringMatching(/^line \d+: /) });
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});
