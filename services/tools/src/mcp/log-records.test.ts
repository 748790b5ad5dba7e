import { isCut, lineOf, recordsIn } from './log-records';

const records = [1, 2, 3].map((n) => ({
  Time: 1.7e12 + n,
  LogJson: JSON.stringify({ message: `m${n}`, list: [{ a: 1 }, { a: 2 }] }),
}));
const cutAt = (length) => ({
  content: [{ type: 'text', text: `${JSON.stringify(records).slice(0, length)}...(truncated)` }],
});

it("keeps the whole records of a reply that CLS's server cut short", () => {
  expect(recordsIn(cutAt(-5)).map((record) => lineOf(record).message)).toEqual(['m1', 'm2']);
  expect(isCut(cutAt(-5))).toBe(true);
});

it('does not take a reply cut inside its first record for no logs', () => {
  expect(() => recordsIn(cutAt(30))).toThrow('MAX_LENGTH');
});
