import type { Labels } from '@inquest/contracts';
import { narrow } from './narrow';
import { type Edit, Expression, MAX_EXPRESSION_LENGTH, type Matcher, type Node } from './syntax';

export interface RecordingRule {
  name: string;
  query: string;
  labels?: Labels;
}

/** Generated SLO rules nest three deep. */
const MAX_DEPTH = 5;

/** A pattern is not run here, since it is the rule author's text. It may match. */
const mayMatch = ({ operator, value }: Matcher, actual: string): boolean =>
  operator === '=' ? value === actual : operator === '!=' ? value !== actual : true;

/** Rules may share a name and differ in the labels that they set or select. */
function contradicts(rule: RecordingRule, body: Expression, matchers: Matcher[]): boolean {
  return matchers.some((matcher) => {
    const set = rule.labels?.[matcher.label];
    if (set !== undefined) return !mayMatch(matcher, set);
    const selected = body.selectors().map((selector) => selector.matchers.find(({ label }) => label === matcher.label));
    return selected.length > 0 && selected.every((own) => own?.operator === '=' && !mayMatch(matcher, own.value));
  });
}

async function replacementOf(expression: Expression, node: Node, rules: RecordingRule[]): Promise<Edit | null> {
  const { metric, matchers } = expression.selectorOf(node);
  const bodies: string[] = [];
  for (const rule of rules.filter(({ name }) => name === metric)) {
    const body = await Expression.parse(rule.query);
    if (!body || contradicts(rule, body, matchers)) continue;
    const open = matchers.filter(({ label }) => rule.labels?.[label] === undefined);
    bodies.push(narrow(body, open).trim());
  }
  if (!bodies.length) return null;
  const text = `(${bodies.join(' or ')})`;
  const range = node.parent;
  if (range?.name !== 'MatrixSelector') return { from: node.from, to: node.to, text };
  // Only a selector takes a plain range. An expression needs a subquery.
  return { from: range.from, to: range.to, text: `${text}${expression.text.slice(node.to, range.to - 1)}:]` };
}

/** Puts each recording rule's definition in place of its name. It is for reading: labels that a rule sets are left out. */
export async function expand(expression: Expression, rules: RecordingRule[], depth = MAX_DEPTH): Promise<Expression> {
  const found = await Promise.all(expression.selectorNodes().map((node) => replacementOf(expression, node, rules)));
  const edits = found.filter((edit) => edit !== null);
  const added = edits.reduce((sum, { text }) => sum + text.length, 0);
  if (!edits.length || added > MAX_EXPRESSION_LENGTH) return expression;
  const expanded = await Expression.parse(expression.edited(edits));
  if (!expanded) return expression;
  return depth > 1 ? expand(expanded, rules, depth - 1) : expanded;
}
