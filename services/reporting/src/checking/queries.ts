import { parser } from '@prometheus-io/lezer-promql';
import type { Exhibit } from './case-file';

type Node = ReturnType<typeof parser.parse>['topNode'];

/** A number that the query's author chose, or what was measured times a factor. */
type Value = { constant: number } | { factor: number };

/** This value means that the query can return a figure or a name that nothing measured. */
const MADE_UP = null;
const MEASURED = { factor: 1 };
const MAX_LENGTH = 16_000;

/** These put their arguments into the result. */
const WRITES_VALUES = /^(?:clamp(?:_min|_max)?|pi|count_values)$/i;
/** The same in LogQL and MetricsQL, which are not parsed. */
const ADDS_FIGURES = /\b(?:vector ?\( ?\d|default \d|label_set ?\(|clamp\w* ?\()|[+*] ?\d/;
const STRING = /"(?:[^"\\]|\\.)*"|`[^`]*`/g;
const COMPARISON = /^(?:[<>]=?|[=!]=)$/;

function combine(operator: string, left: Value, right: Value): Value | null {
  const numberOf = (value: Value): number => ('constant' in value ? value.constant : value.factor);
  const a = numberOf(left);
  const b = numberOf(right);
  if ('constant' in left && 'constant' in right)
    return { constant: { '+': a + b, '-': a - b, '*': a * b, '/': a / b, '^': a ** b }[operator] ?? NaN };
  if (COMPARISON.test(operator)) return 'factor' in left ? left : right;
  if (operator === '*') return { factor: a * b };
  if (operator === '/') return 'factor' in left ? { factor: a / b } : MADE_UP;
  if (!['+', '-', 'or'].includes(operator) || 'constant' in right || a !== b) return MADE_UP;
  // `1 - x` and `100 - 100 * x` are complements, so they still count as measured.
  return 'factor' in left || operator === '-' ? right : MADE_UP;
}

function valueOf(node: Node, query: string): Value | null {
  const textOf = (part?: Node | null): string => (part ? query.slice(part.from, part.to) : '');
  const operands = (node.getChild('FunctionCallBody') ?? node).getChildren('Expr');
  const [first, second] = operands;
  if (node.name === 'VectorSelector') return MEASURED;
  if (node.name === 'NumberDurationLiteral') return { constant: Number(textOf(node)) };
  if (node.name === 'StringLiteral') return { constant: NaN };
  if (node.name === 'BinaryExpr' && first && second) {
    const operator = textOf(first.nextSibling).toLowerCase();
    const left = valueOf(first, query);
    // The right side only chooses which series stay.
    if (operator === 'and' || operator === 'unless') return left;
    const right = valueOf(second, query);
    return left && right && combine(operator, left, right);
  }
  const name = node.name === 'FunctionCall' || node.name === 'AggregateExpr' ? textOf(node.firstChild) : '';
  if (name === 'time') return MEASURED;
  if (WRITES_VALUES.test(name) || (node.name === 'UnaryExpr' && textOf(node).startsWith('-'))) return MADE_UP;
  if (name === 'label_replace' && /[\p{L}\d]/u.test(textOf(operands[2]).replace(/\$\{?\w+\}?/g, ''))) return MADE_UP;
  const values = operands.map((operand) => valueOf(operand, query));
  if (values.includes(MADE_UP)) return MADE_UP;
  const measured = values.find((value) => value && 'factor' in value);
  if (!measured) return name && name !== 'vector' ? MADE_UP : (values[0] ?? MADE_UP);
  return /^(?:count|absent|changes|resets)/i.test(name) ? MEASURED : measured;
}

/** Returns undefined if the query is not PromQL. */
function factorOfPromql(query: string): number | null | undefined {
  const tree = parser.parse(query);
  let valid = true;
  tree.iterate({ enter: ({ type }) => void (valid &&= !type.isError) });
  const [root] = tree.topNode.getChildren('Expr');
  if (!valid || !root || root.name === 'StringLiteral') return undefined;
  const value = valueOf(root, query);
  const readsData = /\bVectorSelector\b/.test(tree.toString());
  return readsData && value && 'factor' in value && value.factor > 0 && value.factor < Infinity
    ? value.factor
    : MADE_UP;
}

/** LogQL can rewrite a line or a label. A template is harmless while it only names fields. */
function writesLogText(query: string): boolean {
  const templates = query.matchAll(
    /(?:line_format|label_format[^|"`]*=|,\s*\w+\s*=(?<=label_format[^|]{0,500}))\s*("(?:[^"\\]|\\.)*"|`[^`]*`)/g,
  );
  return [...templates].some(([, text = '']) => /[\p{L}\d]/u.test(text.replace(/\{\{-? *\.\w+ *-?\}\}/g, '')));
}

/** SQL that reads no table, or selects a literal. */
function selectsLiteral(query: string): boolean {
  const columns = /^\s*select\s([^]*?)(\sfrom\s|$)/i.exec(query);
  const [, list = '', from] = columns ?? [];
  return (
    columns !== null &&
    (/(?:^|,)\s*(?:-?[\d.]+|'[^']*')\s*(?:as\s|,|;|$)/i.test(list) || (!from && !list.includes('(')))
  );
}

function factorOfText(query: string): number | null {
  if (query.length > MAX_LENGTH) return MADE_UP;
  try {
    const factor = factorOfPromql(query);
    if (factor !== undefined) return factor;
  } catch (error) {
    // A very long chain of operators exhausts the stack.
    if (error instanceof RangeError) return MADE_UP;
    throw error;
  }
  return writesLogText(query) || selectsLiteral(query) || ADDS_FIGURES.test(query.replace(STRING, '""')) ? MADE_UP : 1;
}

/** The queries among the arguments of an MCP tool, whose call is recorded as its name and its JSON. */
function queriesIn(call: string): string[] {
  if (!/^[\w./-]+ \{["}]/.test(call)) return [call];
  const strings = call.matchAll(
    /"\w*(?:query|expr\w*|sql|promql|logql|statement)":("(?:[^"\\]|\\["\\/bfnrt]|\\u[\da-f]{4})*")/gi,
  );
  return [...strings].map(([, literal = '']) => JSON.parse(literal) as string);
}

/**
 * What a query multiplies the measured values by, as `* 1000` does to get milliseconds. Null if it can return a figure or
 * a name of its author's, as `vector(4711)` and `up * 0 + 4711` do.
 */
export function factorOf({ kind, query, excerpt }: Exhibit): number | null {
  if (kind !== 'result' || !query) return 1;
  // A search of logs for `web-1` or `500` happens to be valid PromQL.
  if (/^[\w.-]+$/.test(query) && !/^[\w:]*\{/.test(excerpt)) return 1;
  const factors = queriesIn(query).map(factorOfText);
  return factors.includes(MADE_UP) ? MADE_UP : (factors[0] ?? 1);
}
