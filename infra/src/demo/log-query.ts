export type LogRecord = Record<string, unknown>;
type Matcher = (record: LogRecord) => boolean;

const TOKEN = /[()]|(?:[^\s()"]+|"(?:[^"\\]|\\.)*")+/g;
const MAX_TOKENS = 200;

function term(token: string): Matcher {
  if (token === '*') return () => true;
  const field = /^([\w.]+):/.exec(token)?.[1];
  const wanted = token
    .slice(field ? field.length + 1 : 0)
    .replace(/^["*]|["*]$/g, '')
    .replace(/\\(.)/g, '$1')
    .toLowerCase();
  return (record) =>
    (field ? [record[field] ?? ''] : Object.values(record)).some((value) =>
      String(value).toLowerCase().includes(wanted),
    );
}

/**
 * Parses the part of CLS's query language that finds lines: words, "phrases", field:value, AND, OR, NOT and brackets.
 */
export function parseLogQuery(query: string): Matcher {
  const tokens: string[] = query.match(TOKEN) ?? ['*'];
  if (tokens.length > MAX_TOKENS) throw new SyntaxError(`A query may have at most ${MAX_TOKENS} terms.`);
  if (tokens.includes('|')) throw new SyntaxError('This server does not run SQL.');
  const take = (word: string): boolean => tokens[0]?.toUpperCase() === word && tokens.shift() !== undefined;

  function single(): Matcher {
    if (take('NOT')) {
      const negated = single();
      return (record) => !negated(record);
    }
    if (take('(')) {
      const inner = anyOf();
      if (!take(')')) throw new SyntaxError('A bracket is not closed.');
      return inner;
    }
    const token = tokens.shift();
    if (token === undefined || token === ')') throw new SyntaxError('A term is missing.');
    return term(token);
  }
  function allOf(): Matcher {
    const parts = [single()];
    while (take('AND')) parts.push(single());
    return (record) => parts.every((part) => part(record));
  }
  function anyOf(): Matcher {
    const parts = [allOf()];
    // Terms side by side are alternatives, as in CLS.
    while (take('OR') || (tokens.length > 0 && tokens[0] !== ')')) parts.push(allOf());
    return (record) => parts.some((part) => part(record));
  }

  const matcher = anyOf();
  if (tokens.length > 0) throw new SyntaxError('A bracket was never opened.');
  return matcher;
}
