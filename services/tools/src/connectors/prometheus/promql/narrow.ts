import type { Labels } from '@inquest/contracts';
import { quote } from '@inquest/quoting';
import { equals, labelName } from './selector';
import { type Edit, type Expression, type Matcher, type Node, operandsOf } from './syntax';

/** Their result depends on series that it does not show. */
const OPAQUE = /^(topk|bottomk|limitk|limit_ratio|count_values|scalar|absent|absent_over_time|info)$/;

export const writeMatcher = ({ label, operator, value }: Matcher): string =>
  `${labelName(label)}${operator}${quote(value)}`;

/** Of the labels of a node's result, those that its operands' series have too, with the same values. */
function inherited(expression: Expression, node: Node, labels: string[]): string[] {
  const callee = node.getChild('AggregateOp') ?? node.getChild('FunctionIdentifier');
  const name = callee ? expression.textOf(callee).toLowerCase() : '';
  if (OPAQUE.test(name)) return [];
  if (/^label_(replace|join)$/.test(name)) {
    const written = node.getChild('FunctionCallBody')?.getChildren('Expr')[1];
    return labels.filter((label) => written && label !== expression.stringOf(written));
  }
  const modifier = node.getChild('AggregateModifier') ?? node.getChild('MatchingModifierClause');
  if (!modifier) return node.name === 'AggregateExpr' ? [] : labels;
  const listed = expression.labelsIn(modifier);
  const keepsListed = Boolean(modifier.getChild('By') ?? modifier.getChild('On'));
  return labels.filter((label) => listed.includes(label) === keepsListed);
}

/** The operand whose labels the result keeps, whatever the matching clause says. */
function leadingOperand(expression: Expression, node: Node): number {
  if (node.name !== 'BinaryExpr') return -1;
  const clause = node.getChild('MatchingModifierClause');
  if (/^(and|unless)$/.test(expression.operatorOf(node))) return 0;
  // Labels listed after `group_left` come from the other side.
  const copies = clause?.getChildren('GroupingLabels')[1]?.firstChild;
  return copies ? -1 : clause?.getChild('GroupLeft') ? 0 : clause?.getChild('GroupRight') ? 1 : -1;
}

function editsFor(expression: Expression, node: Node, matchers: Map<string, Matcher | string>): Edit[] {
  if (!matchers.size) return [];
  if (node.name === 'VectorSelector') {
    const own = expression.selectorOf(node).matchers;
    const present = own.map(writeMatcher);
    const added = [...matchers]
      .map(([label, matcher]) => (typeof matcher === 'string' ? equals(label, matcher) : writeMatcher(matcher)))
      .filter((matcher) => !present.includes(matcher))
      .join(',');
    const list = node.getChild('LabelMatchers');
    if (!added) return [];
    if (!list) return [{ from: node.to, to: node.to, text: `{${added}}` }];
    return [{ from: list.from + 1, to: list.from + 1, text: list.firstChild ? `${added},` : added }];
  }
  const kept = inherited(expression, node, [...matchers.keys()]);
  const passed = new Map([...matchers].filter(([label]) => kept.includes(label)));
  const leading = leadingOperand(expression, node);
  return operandsOf(node.getChild('FunctionCallBody') ?? node).flatMap((operand, index) =>
    editsFor(expression, operand, index === leading ? matchers : passed),
  );
}

/** Moves conditions on the result into the selectors, wherever that changes none of the values that remain. */
export function narrow(expression: Expression, matchers: Matcher[]): string {
  return expression.edited(editsFor(expression, expression.root, new Map(matchers.map((m) => [m.label, m]))));
}

/** The query for one series of an expression's result. */
export function narrowTo(expression: Expression, { __name__: _name, ...labels }: Labels): string {
  return expression.edited(editsFor(expression, expression.root, new Map(Object.entries(labels))));
}
