import { classicName } from '@inquest/catalogue';
import type { parser } from '@prometheus-io/lezer-promql';

export type Node = ReturnType<typeof parser.parse>['topNode'];

export interface Matcher {
  label: string;
  operator: string;
  value: string;
}

export interface Selector {
  metric: string;
  matchers: Matcher[];
}

export interface Edit {
  from: number;
  to: number;
  text: string;
}

/** Far longer and deeper than any rule that a person keeps. */
export const MAX_EXPRESSION_LENGTH = 16_000;
const MAX_NESTING = 200;

export const operandsOf = (node: Node): Node[] => node.getChildren('Expr');

/** For a node that the grammar requires. `Expression.parse` refuses every tree that lacks one. */
function required(node: Node | null | undefined): Node {
  if (!node) throw new Error('A parsed PromQL expression lacks a part that its grammar requires.');
  return node;
}

export function unwrap(node: Node): Node {
  return node.name === 'ParenExpr' ? unwrap(required(node.getChild('Expr'))) : node;
}

/** The series of a classic histogram that holds what each function takes from a native one. */
const HISTOGRAM_PARTS: Record<string, string> = {
  histogram_count: '_count',
  histogram_sum: '_sum',
  histogram_avg: '_sum',
  histogram_quantile: '_bucket',
  histogram_fraction: '_bucket',
};

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

function unquote(literal: string): string {
  if (!/^["'`]/.test(literal)) return literal;
  const inner = literal.slice(1, -1);
  return literal[0] === '`' ? inner : inner.replace(/\\(["'\\nrt])/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}

/** A parsed expression, with the text that its nodes point into. */
export class Expression {
  private constructor(
    readonly text: string,
    readonly root: Node,
  ) {}

  /** Null for what is not PromQL, which includes the extensions of VictoriaMetrics. */
  static async parse(text: string): Promise<Expression | null> {
    if (text.length > MAX_EXPRESSION_LENGTH) return null;
    const { parser } = await import('@prometheus-io/lezer-promql');
    let tree: ReturnType<typeof parser.parse>;
    try {
      tree = parser.parse(text);
    } catch (error) {
      // The parser builds its tree by recursion, and a long chain of operators can exhaust the stack.
      if (error instanceof RangeError) return null;
      throw error;
    }
    let sound = true;
    let depth = 0;
    tree.iterate({
      enter: (node) => (sound &&= !node.type.isError && ++depth <= MAX_NESTING),
      leave: () => void depth--,
    });
    const [root] = operandsOf(tree.topNode);
    return sound && root ? new Expression(text, root) : null;
  }

  textOf(node: Node): string {
    return this.text.slice(node.from, node.to);
  }

  /** A binary expression's operator, in lower case. */
  operatorOf(node: Node): string {
    let operator = required(node.getChild('Expr')?.nextSibling);
    while (operator.name === 'LineComment') operator = required(operator.nextSibling);
    return this.textOf(operator).toLowerCase();
  }

  /** The labels in `by (...)`, `on (...)` and the like. */
  labelsIn(modifier: Node): string[] {
    const list = required(modifier.getChild('GroupingLabels'));
    return [...list.getChildren('LabelName'), ...list.getChildren('QuotedLabelName')].map((name) =>
      this.stringOf(name),
    );
  }

  stringOf(node: Node): string {
    return unquote(this.textOf(node));
  }

  selectorNodes(within: Node = this.root): Node[] {
    if (within.name === 'VectorSelector') return [within];
    return operandsOf(within.getChild('FunctionCallBody') ?? within).flatMap((child) => this.selectorNodes(child));
  }

  selectorOf(node: Node): Selector {
    const list = node.getChild('LabelMatchers');
    const matchers = ['UnquotedLabelMatcher', 'QuotedLabelMatcher']
      .flatMap((kind) => list?.getChildren(kind) ?? [])
      .map((matcher) => ({
        label: this.stringOf(required(matcher.firstChild)),
        operator: this.textOf(required(matcher.getChild('MatchOp'))),
        value: this.stringOf(required(matcher.lastChild)),
      }));
    const name = node.getChild('Identifier') ?? list?.getChild('QuotedLabelName');
    const named = matchers.find(({ label, operator }) => label === '__name__' && operator === '=');
    return { metric: name ? this.stringOf(name) : (named?.value ?? ''), matchers: matchers.filter((m) => m !== named) };
  }

  /** The same, with the name that its metric would have with underscores and as a classic histogram. */
  classicSelectorOf(node: Node): Selector {
    const { metric, matchers } = this.selectorOf(node);
    let part: string | undefined;
    for (let outer = node.parent; outer && !part; outer = outer.parent) {
      const callee = outer.getChild('FunctionIdentifier');
      part = callee ? HISTOGRAM_PARTS[this.textOf(callee)] : undefined;
    }
    const isNative = part && metric && !/_bucket\b|:/.test(metric);
    return { metric: classicName(metric) + (isNative ? part : ''), matchers };
  }

  selectors(): Selector[] {
    return this.selectorNodes().map((node) => this.selectorOf(node));
  }

  /** The edits must not overlap, and come in the order of the text. */
  edited(edits: Edit[]): string {
    let position = 0;
    const parts = edits.map(({ from, to, text }) => {
      const kept = this.text.slice(position, from);
      position = to;
      return kept + text;
    });
    return parts.join('') + this.text.slice(position);
  }
}
