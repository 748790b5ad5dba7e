import fc from 'fast-check';
import { parseLogQuery } from './log-query';

const record = { level: 'error', service: 'payment', message: 'key has expired' };

it.each([
  ['*', true],
  ['', true],
  ['level:ERROR AND service:"payment"', true],
  ['level:warn OR level:info', false],
  ['timeout expired', true],
  ['(level:warn OR level:error) AND NOT service:catalog', true],
  ['"has expired"', true],
  ['service:expired', false],
])('reads %j as %s for an error of payment', (query, expected) => {
  expect(parseLogQuery(query)(record)).toBe(expected);
});

it('answers any mix of terms and operators, or calls it a syntax error', () => {
  const words = fc.constantFrom('(', ')', 'AND', 'OR', 'NOT', 'level:error', 'key', '"', '*', '|');
  const outcomeOf = (query) => {
    try {
      return typeof parseLogQuery(query)(record);
    } catch (error) {
      return error.name;
    }
  };
  fc.assert(
    fc.property(fc.array(words), (query) => ['boolean', 'SyntaxError'].includes(outcomeOf(query.join(' ')))),
    { seed: 1 },
  );
});
