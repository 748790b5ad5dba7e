type Token = 'space' | 'literal' | 'kept';
type Grammar = [Token, RegExp][];

const MAX_LENGTH = 500;

// Whether a backslash escapes a quote depends on a setting of the session, so a string that has `\'` matches nothing.
const STRING: Grammar[number] = ['literal', /(?:[benx]|u&|_\w+)?'(?:[^'\\]|''|\\[^'])*'(?!')/iy];
const SHARED: Grammar = [
  ['space', /\s+/y],
  // Postgres nests comments and MySQL does not, so a comment within a comment matches nothing.
  ['space', /\/\*(?:(?!\/\*|\*\/).)*\*\//sy],
  STRING,
  ['literal', /(?:\d|\.\d)(?:e[+-]\d|[\w.])*|(?:true|false)(?![\w$])/iy],
  ['kept', /[\p{L}_][\p{L}\p{N}_$]*/uy],
  ['kept', /(?!\/\*)[-+*/<>=~!@#%^&|?(),;:.[\]{}]/y],
];

const GRAMMARS = {
  postgres: [
    ['space', /--[^\n\r]*/y],
    ['literal', /(\$(?:[\p{L}_][\p{L}\p{N}_]*)?\$).*?\1/suy],
    ['kept', /\$\d+|"(?:[^"]|"")*"(?!")/y],
    ...SHARED,
  ],
  mysql: [
    ['space', /(?:#|--(?=\s|$))[^\n]*/y],
    ['literal', /"(?:[^"\\]|""|\\[^"])*"(?!")/y],
    ['kept', /`(?:[^`]|``)*`(?!`)/y],
    ...SHARED,
  ],
} satisfies Record<string, Grammar>;

/** These take values that need no quotes, such as `SET app.tenant = acme`. */
const BARE_VALUES = /(^|; ?)(set|notify|listen|do|(?:create|alter) (?:user|role|system))\b.*/i;

function tokenAt(sql: string, position: number, grammar: Grammar): [Token, string] | undefined {
  for (const [token, pattern] of grammar) {
    pattern.lastIndex = position;
    const [text] = pattern.exec(sql) ?? [];
    if (text) return [token, text];
  }
  return undefined;
}

/**
 * Removes a statement's literals and comments. It returns undefined if it cannot be tokenised, as when it was cut
 * inside a string.
 */
export function withoutLiterals(sql: string | null, dialect: keyof typeof GRAMMARS): string | undefined {
  if (!sql) return undefined;
  let shape = '';
  for (let position = 0; position < sql.length;) {
    const [token, text] = tokenAt(sql, position, GRAMMARS[dialect]) ?? [];
    if (!text) return undefined;
    position += text.length;
    shape += token === 'kept' ? text : token === 'literal' ? '?' : ' ';
  }
  const short = shape
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/\?(?: ?, ?\?)+/g, '?, …')
    .replace(BARE_VALUES, '$1$2 …');
  return short.length > MAX_LENGTH ? `${short.slice(0, MAX_LENGTH - 1)}…` : short || undefined;
}
