import { RE2JS } from 're2js';
import { InquestError } from '@inquest/contracts';

/** One test of one label, written as in Alertmanager. */
export interface Matcher {
  name: string;
  value: string;
  negated: boolean;
  regex: boolean;
}

const OPERATOR = '=~|!~|!=|=';
const NEXT_NAME = String.raw`[\p{L}_][\p{L}\d_./-]*`;
/** A comma ends a value only where another matcher follows, so `a{1,3}` needs no quotes. */
const MATCHER = new RegExp(
  String.raw`(.*?)(${OPERATOR})\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|(.*?))\s*(?:,\s*(?=${NEXT_NAME}\s*(?:${OPERATOR})|$)|$)`,
  'gsuy',
);
/** Matches `==`, or a second matcher with no comma before it. */
const MISTYPED = new RegExp(String.raw`^=|\s${NEXT_NAME}\s*(?:${OPERATOR})`, 'u');

function read(text: string): (Matcher & { bare: boolean })[] {
  const list = text.trim().replace(/^\{(.*)\}$/s, '$1');
  return [...list.matchAll(MATCHER)].map(([, name = '', operator = '', double, single, bare]) => ({
    name: name.trim().replace(/^"(.*)"$/s, '$1'),
    value: double?.replace(/\\(["\\n])/g, (_, char: string) => (char === 'n' ? '\n' : char)) ?? single ?? bare ?? '',
    negated: operator.startsWith('!'),
    regex: operator.endsWith('~'),
    bare: bare !== undefined,
  }));
}

/**
 * Parses `env=~"prod|live"`, `env=prod, team=pay` or `{env!="dev"}`. Labels must satisfy every matcher in the result.
 */
export function parseMatchers(text: string): Matcher[] {
  return read(text).map(({ bare: _bare, ...matcher }) => matcher);
}

/** Compiles with RE2, as Alertmanager does, so that no expression can be slow. Returns the error of an invalid one. */
function compile(expression: string): RE2JS | Error {
  try {
    return RE2JS.compile(expression, RE2JS.DOTALL);
  } catch (error) {
    return error as Error;
  }
}

/** Says why this text would not match what its author meant, or returns null if it is valid. */
function faultIn(text: string): string | null {
  for (const { name, value, regex, bare } of read(text)) {
    if (!name) return `${text} names no label.`;
    if (bare && MISTYPED.test(value))
      return `${text} is not clear. Use =, !=, =~ or !~, put a comma between matchers, and quote a value that holds a =.`;
    const compiled = regex && compile(value);
    if (compiled instanceof Error) return `${text} has a wrong regular expression: ${compiled.message}`;
  }
  return null;
}

export function refuseWrongMatchers(texts: string[] = []): void {
  const fault = texts.map(faultIn).find(Boolean);
  if (fault) throw new InquestError('INVALID_INPUT', fault);
}

/** `*` stands for any text. */
function fitsPattern(text: string, pattern: string): boolean {
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop();
  if (last === undefined) return text === pattern;
  if (!text.startsWith(first)) return false;
  let from = first.length;
  for (const part of parts) {
    const at = text.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return text.length - last.length >= from && text.endsWith(last);
}

/** Tests a label's whole value. */
export function valueTest({ value, negated, regex }: Matcher): (text: string) => boolean {
  if (!regex) return (text) => fitsPattern(text, value) !== negated;
  const compiled = compile(value);
  return (text) => !(compiled instanceof Error) && compiled.matches(text) !== negated;
}

/** A missing label counts as an empty one, as in Prometheus. */
export function labelTest(matchers: Matcher[]): (labels: Record<string, string>) => boolean {
  const tests = matchers.map((matcher) => ({ name: matcher.name, fits: valueTest(matcher) }));
  return (labels) => tests.every(({ name, fits }) => fits((Object.hasOwn(labels, name) && labels[name]) || ''));
}
