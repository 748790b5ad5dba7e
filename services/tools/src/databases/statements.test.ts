import fc from 'fast-check';
import { withoutLiterals } from './statements';

it.each([
  [
    'postgres',
    `UPDATE "Orders" SET note = 'it''s' WHERE id IN (1, 2.5e-3, 0xff)`,
    'UPDATE "Orders" SET note = ? WHERE id IN (?, …)',
  ],
  ['postgres', 'SELECT $a$ one $$ two $a$, $1, t1.c2 -- for ann\n/* or bob */ FROM t1', 'SELECT ?, $1, t1.c2 FROM t1'],
  ['postgres', `SELECT E'a\\nb', U&'c', x'1f', true`, 'SELECT ?, …'],
  ['postgres', 'BEGIN; SET app.tenant = acme', 'BEGIN; SET …'],
  [
    'mysql',
    'SELECT `a b` FROM t WHERE c = "ann" AND d = _utf8\'bob\' # eve',
    'SELECT `a b` FROM t WHERE c = ? AND d = ?',
  ],
  ['mysql', `SELECT 1--'one\ntwo'`, 'SELECT ?--?'],
])('removes the literals and comments of %s: %s', (dialect, sql, expected) => {
  expect(withoutLiterals(sql, dialect)).toBe(expected);
});

it.each([
  `SELECT 'cut off`,
  `SELECT 'cut off''`,
  `SELECT 'a\\', secret, \\'b'`,
  'SELECT /* open',
  'SELECT /* a /* b */ secret */ 1',
  'SELECT $tag$ cut off',
])('drops what cannot be tokenised: %s', (sql) => {
  expect([withoutLiterals(sql, 'postgres'), withoutLiterals(sql, 'mysql')]).toEqual([undefined, undefined]);
});

it('keeps nothing of a value, however it is quoted and wherever the statement is cut', () => {
  const part = fc.constantFrom('Z', "'", '"', '\\', '$', '$$', '--', '/*', '*/', '#', '`', '\n', ' ');
  const value = fc.array(part, { maxLength: 8 }).map((parts) => `Z${parts.join('Z')}Z`);
  const quoting = fc.constantFrom(
    ['postgres', (text) => `'${text.replaceAll("'", "''")}'`],
    ['postgres', (text) => `E'${text.replace(/['\\]/g, '\\$&')}'`],
    ['postgres', (text) => `$q$${text}$q$`],
    ['mysql', (text) => `'${text.replace(/['"\\]/g, '\\$&')}'`],
    ['mysql', (text) => `"${text.replaceAll('"', '""')}"`],
  );
  const property = fc.property(value, value, quoting, fc.nat(100), (first, second, [dialect, quote], length) => {
    const sql = `UPDATE t SET a = ${quote(first)} WHERE b = ${quote(second)}`.slice(0, length);
    expect(withoutLiterals(sql, dialect) ?? '').not.toContain('Z');
  });
  fc.assert(property, { seed: 18, numRuns: 3000 });
});
