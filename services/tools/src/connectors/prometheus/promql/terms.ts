import type { Comparison } from '@inquest/analysis';
import { type Expression, type Node, operandsOf, type Selector, unwrap } from './syntax';

/** One condition of an alert. Without a comparison, it holds wherever it gives a series. */
export interface Term {
  expression: string;
  operator?: Comparison;
  /** A number, or the expression on the other side. */
  threshold?: number | string;
}

const MIRRORED: Record<Comparison, Comparison> = { '>': '<', '>=': '<=', '<': '>', '<=': '>=', '==': '==', '!=': '!=' };
const OPPOSITE: Record<Comparison, Comparison> = { '>': '<=', '>=': '<', '<': '>=', '<=': '>', '==': '!=', '!=': '==' };
const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '^': (a, b) => a ** b,
};
const SECONDS: Record<string, number> = { ms: 1e-3, s: 1, m: 60, h: 3600, d: 86_400, w: 604_800, y: 31_536_000 };

/** A number, or a duration in seconds. */
export function numberOf(literal: string): number {
  const parts = [...literal.matchAll(/(\d+)(ms|[smhdwy])/g)];
  if (/^0x/.test(literal) || !parts.length) return Number(literal.replace(/[_\s]/g, ''));
  return parts.reduce(
    (sum, [, count, unit = '']) => sum + Number(count) * (SECONDS[unit] ?? NaN),
    literal[0] === '-' ? -0 : 0,
  );
}

/** The value of arithmetic on numbers, such as `14.4 * 0.001`, and NaN for anything else. */
function constantOf(expression: Expression, wrapped: Node): number {
  const node = unwrap(wrapped);
  if (node.name === 'NumberDurationLiteral') return numberOf(expression.textOf(node));
  const [a = NaN, b = NaN] = operandsOf(node).map((operand) => constantOf(expression, operand));
  if (node.name === 'UnaryExpr') return expression.textOf(node)[0] === '-' ? -a : a;
  return node.name === 'BinaryExpr' ? (ARITHMETIC[expression.operatorOf(node)]?.(a, b) ?? NaN) : NaN;
}

function termsIn(expression: Expression, wrapped: Node): Term[] {
  const node = unwrap(wrapped);
  const whole = [{ expression: expression.textOf(node) }];
  if (node.name === 'AggregateExpr') {
    // `max(x > 1)` holds wherever its condition does, and only the condition has a value and a threshold.
    const inner = operandsOf(node.getChild('FunctionCallBody') ?? node).slice(-1);
    const conditions = inner.flatMap((operand) => termsIn(expression, operand));
    return conditions.some((term) => term.operator) ? conditions : whole;
  }
  if (node.name !== 'BinaryExpr' || node.getChild('BoolModifier')) return whole;
  const [left, right] = operandsOf(node) as [Node, Node];
  const operator = expression.operatorOf(node);
  if (operator === 'and' || operator === 'or') return [left, right].flatMap((side) => termsIn(expression, side));
  if (operator === 'unless') {
    // What follows `unless` was absent, or there would be no alert. With no condition before it, that absence is the alert.
    const before = termsIn(expression, left);
    if (before.some((term) => term.operator)) return before;
    const failed = termsIn(expression, right).flatMap(({ operator: held, ...term }) =>
      held ? [{ ...term, operator: OPPOSITE[held] }] : [],
    );
    return failed.length ? failed : whole;
  }
  if (!(operator in MIRRORED)) {
    // `(x > 1) * on (pod) group_left (team) info` only adds labels to a condition.
    const joined = node.getChild('MatchingModifierClause')?.getChild('GroupLeft') ? termsIn(expression, left) : [];
    return joined.some((term) => term.operator) ? joined : whole;
  }
  const flipped = Number.isFinite(constantOf(expression, left));
  const [value, bound] = flipped ? [right, left] : [left, right];
  const constant = constantOf(expression, bound);
  return [
    {
      expression: expression.textOf(unwrap(value)),
      operator: flipped ? MIRRORED[operator as Comparison] : (operator as Comparison),
      threshold: Number.isFinite(constant) ? Number(constant.toPrecision(12)) : expression.textOf(unwrap(bound)),
    },
  ];
}

export function termsOf(expression: Expression): Term[] {
  const terms = termsIn(expression, expression.root);
  return [...new Map(terms.map((term) => [JSON.stringify(term), term])).values()];
}

/** The selectors that give the result, without those after `and` or `unless`, which only filter it. */
function leadingNodes(expression: Expression, wrapped: Node = expression.root): Node[] {
  const node = unwrap(wrapped);
  const operator = node.name === 'BinaryExpr' ? expression.operatorOf(node) : '';
  if (!/^(and|unless|or)$/.test(operator)) return expression.selectorNodes(node);
  const [left, right] = operandsOf(node) as [Node, Node];
  const isAbsence = operator === 'unless' && !termsIn(expression, left).some((term) => term.operator);
  const sides = operator === 'or' ? [left, right] : isAbsence ? [right, left] : [left];
  return sides.flatMap((side) => leadingNodes(expression, side));
}

export const leadingSelectors = (expression: Expression): Selector[] =>
  leadingNodes(expression).map((node) => expression.selectorOf(node));

/** The same, with their metrics named as the catalogue names them. */
export const leadingReads = (expression: Expression): Selector[] =>
  leadingNodes(expression).map((node) => expression.classicSelectorOf(node));
