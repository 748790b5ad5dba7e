import { grade, tally } from './grade';
import { faultCase, healthyCases, pagesOf } from './labelling';
import { isFault } from './stack';
import { stacks } from './stacks';

const lock = { names: ['ledger-db', '10.0.0.1:5432'], words: 'lock' };
const healthy = { names: [] };
const blames = (name, reason = 'it is slow', labels = {}) => ({
  verdict: 'root_cause',
  headline: `Likely cause: ${name}`,
  suspects: [{ name, labels, reason: { en: reason } }],
});
const lead = { ...blames('ledger-db', 'a lock'), verdict: 'inconclusive' };

describe('a grade', () => {
  it.each([
    ['explained', lock, blames('Ledger-DB', 'a Lock is held')],
    ['explained', lock, blames('postgres (10.0.0.1:5432)', 'a lock is held')],
    ['located', lock, blames('postgres', 'it is slow', { job: 'ledger-db' })],
    ['wrong', lock, blames('ledger-db-replica', 'a lock is held')],
    ['wrong', lock, blames('web', 'a lock is held', { namespace: 'ledger-db' })],
    ['inconclusive', lock, lead],
    ['quiet', healthy, lead],
    ['false alarm', healthy, blames('web')],
  ])('is %s (%#)', (expected, truth, answer) => {
    expect(grade(truth, answer)).toBe(expected);
  });

  it('is counted', () => {
    expect(tally(['wrong', 'explained', 'explained'])).toBe(
      '2 explained, 0 located, 0 inconclusive, 1 wrong, 0 quiet, 0 false alarm',
    );
  });
});

describe('a case', () => {
  const at = (second) => new Date(Date.UTC(2030, 0, 1, 0, 0, second));
  const page = (second, alertname, instance) => ({
    labels: { alertname, instance },
    startsAt: at(second).toISOString(),
  });
  const bystander = { what: 'reports wait', names: ['other:9187'] };
  const fault = { ...lock, id: 'lock', mechanism: 'a lock', seenIn: 'locks', bystander };

  it("comes from each rule's first page after the fault began, unless that is the bystander's", () => {
    const pages = [
      page(5, 'Slow', 'web:1'),
      page(20, 'Down', 'other:9187'),
      page(25, 'Slow', 'web:1'),
      page(25, 'Slow', 'web:2'),
      page(30, 'Down', 'web:1'),
    ];
    expect(pagesOf(fault, at(10), pages)).toEqual([pages[2], pages[4]]);
  });

  it('says what the fault was, and where it showed', () => {
    expect(faultCase(fault, page(25, 'Slow'), { start: at(10), now: at(29), values: ['0', '1'] })).toMatchObject({
      ...lock,
      id: 'lock.Slow',
      faultStart: '2030-01-01T00:00:10.000Z',
      diagnosedAt: '2030-01-01T00:00:29.000Z',
      mechanism: 'a lock; meanwhile, and harmlessly, reports wait',
      seenIn: 'locks 0->1',
    });
  });
});

it.each([...stacks])('makes up only pages that a rule of %s could send, and names no bystander', (_, stack) => {
  expect(new Set(stack.scenarios.map(({ id }) => id)).size).toBe(stack.scenarios.length);
  for (const scenario of stack.scenarios) {
    if (isFault(scenario)) {
      expect(scenario.names.filter((name) => scenario.bystander?.names.includes(name))).toEqual([]);
      continue;
    }
    const [question, { alert }] = healthyCases(scenario, stack.rules, 'http://prometheus', new Date());
    const rule = stack.rules.find((each) => each.alert === alert.labels.alertname);
    expect(question).toMatchObject({ query: scenario.question, names: [] });
    expect(new URL(alert.generatorURL).searchParams.get('g0.expr')).toBe(rule.expr);
    expect(alert.annotations.summary).not.toContain('{{');
  }
});
