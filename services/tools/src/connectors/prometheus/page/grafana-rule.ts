import { z } from 'zod';
import { duration } from '../promql/selector';
import { Expression, MAX_EXPRESSION_LENGTH } from '../promql/syntax';
import { termsOf } from '../promql/terms';

const condition = z.object({
  evaluator: z.object({ type: z.string(), params: z.array(z.number()).default([]) }),
  operator: z.object({ type: z.string() }).nullish(),
  query: z.object({ params: z.array(z.string()).nullish() }).nullish(),
  reducer: z.object({ type: z.string() }).nullish(),
});

const step = z.object({
  refId: z.string(),
  datasourceUid: z.string(),
  relativeTimeRange: z.object({ from: z.number().default(0), to: z.number().default(0) }).nullish(),
  model: z
    .object({
      expr: z.string(),
      instant: z.boolean(),
      type: z.string(),
      expression: z.string(),
      reducer: z.string(),
      conditions: z.array(condition),
    })
    .partial()
    .catch({}),
});

/** A rule that Grafana evaluates itself: queries, and expressions over them, of which one is the condition. */
export const grafanaRule = z.object({
  condition: z.string(),
  data: z.array(step),
  for: z.string().default('0s'),
  labels: z.record(z.string(), z.string()).nullish(),
});

type GrafanaRule = z.infer<typeof grafanaRule>;
type Step = z.infer<typeof step>;
type Evaluator = z.infer<typeof condition>['evaluator'];

const COMPARISONS: Record<string, string> = { gt: '>', lt: '<', gte: '>=', lte: '<=', eq: '==', ne: '!=' };
const RANGES: Record<string, [lower: string, joint: string, upper: string]> = {
  within_range: ['>', 'and', '<'],
  within_range_included: ['>=', 'and', '<='],
  outside_range: ['<', 'or', '>'],
  outside_range_included: ['<=', 'or', '>='],
};
/** A sum or a count depends on the step that Grafana chose, which the rule does not give. */
const OVER_TIME: Record<string, string> = { mean: 'avg', avg: 'avg', min: 'min', max: 'max' };
const REFERENCE = /\$\{([^}]+)\}|\$(\w+)/g;
const ARITHMETIC = /^([\d\s.+\-*/%()]|abs)*$/;
const LOGIC = /[<>]=?|[=!]=|&&|\|\|/g;
/** How Grafana writes "gives any series" when it imports a rule from Prometheus. */
const ANY_VALUE = /^is_number\(\$(\w+)\) \|\| is_nan\(\$\1\) \|\| is_inf\(\$\1\)$/;
/** Grafana derives these from the scrape interval, which the rule does not give. This suits any up to a minute. */
const INTERVAL = '4m';
const MAX_DEPTH = 10;

class Untranslatable extends Error {}

function compared(value: string, { type, params: [first, second] }: Evaluator): string {
  const range = RANGES[type];
  if (range && second !== undefined) return `${value} ${range[0]} ${first} ${range[1]} ${value} ${range[2]} ${second}`;
  if (!COMPARISONS[type] || first === undefined) throw new Untranslatable();
  return `${value} ${COMPARISONS[type]} ${first}`;
}

const spanOf = ({ relativeTimeRange: range }: Step): string => duration((range?.from ?? 0) - (range?.to ?? 0));

class Translation {
  constructor(
    private readonly steps: Step[],
    private readonly uid: string,
  ) {}

  /** An expression that gives a series wherever the step's result is not zero. */
  async conditionOf(refId: string): Promise<string> {
    const { type, expression = '', conditions = [] } = this.stepOf(refId).model;
    if (type === 'classic_conditions') return this.classic(conditions);
    if (type === 'math' && expression.match(LOGIC)) return this.math(expression, 0);
    const [threshold] = type === 'threshold' ? conditions : [];
    const evaluator = threshold?.evaluator ?? { type: 'ne', params: [0] };
    const input = threshold ? expression : refId;
    const isAnyValue = ['gt', 'ne'].includes(evaluator.type) && evaluator.params[0] === 0;
    const [, imported] = (isAnyValue && ANY_VALUE.exec(this.stepOf(input).model.expression ?? '')) || [];
    const value = this.valueOf(imported ?? input, 0);
    // A query that has its own threshold is the condition, and the rule only asks whether it gave anything.
    const parsed = isAnyValue ? await Expression.parse(value) : null;
    return imported || (parsed && termsOf(parsed).some(({ operator }) => operator))
      ? value
      : compared(value, evaluator);
  }

  private classic(conditions: z.infer<typeof condition>[]): string {
    if (!conditions.length) throw new Untranslatable();
    return conditions.reduce((before, { evaluator, operator, query, reducer }) => {
      const own = compared(this.reduced(query?.params?.[0] ?? '', reducer?.type ?? '', 0), evaluator);
      return before ? `(${before}) ${operator?.type === 'or' ? 'or' : 'and on ()'} (${own})` : own;
    }, '');
  }

  private valueOf(refId: string, depth: number): string {
    const found = this.stepOf(refId);
    const { expr, type, expression = '', reducer = '' } = found.model;
    if (depth > MAX_DEPTH) throw new Untranslatable();
    if (found.datasourceUid === this.uid && expr) {
      const query = expr
        .replace(/\$\{?__(rate_)?interval\b\}?/g, INTERVAL)
        .replace(/\$\{?__range\b\}?/g, spanOf(found));
      // The line break ends a comment.
      return query.includes('#') ? `(${query}\n)` : `(${query.trim()})`;
    }
    if (type === 'reduce') return this.reduced(expression, reducer, depth + 1);
    // As a value, a comparison is 0 or 1 in Grafana and a filter in PromQL.
    if (type === 'math' && !expression.match(LOGIC)) return `(${this.math(expression, depth + 1)})`;
    throw new Untranslatable();
  }

  private reduced(refId: string, reducer: string, depth: number): string {
    const input = this.stepOf(refId);
    const value = this.valueOf(refId, depth);
    if (reducer === 'last' || (input.model.instant && !reducer.startsWith('count'))) return value;
    if (!OVER_TIME[reducer] || !input.model.expr) throw new Untranslatable();
    return `${OVER_TIME[reducer]}_over_time(${value}[${spanOf(input)}:])`;
  }

  private math(expression: string, depth: number): string {
    if (!ARITHMETIC.test(expression.replace(REFERENCE, '').replace(LOGIC, ''))) throw new Untranslatable();
    const text = expression
      .replaceAll('&&', ' and ')
      .replaceAll('||', ' or ')
      .replaceAll('**', '^')
      .replace(REFERENCE, (_whole, braced?: string, bare?: string) => this.valueOf(braced ?? bare ?? '', depth));
    if (text.length > MAX_EXPRESSION_LENGTH) throw new Untranslatable();
    return text;
  }

  private stepOf(refId: string): Step {
    const found = this.steps.find((one) => one.refId === refId.replace(/^\$/, ''));
    if (!found) throw new Untranslatable();
    return found;
  }
}

/** The rule's condition as one PromQL expression for the data source `uid`. Null where PromQL cannot say the same. */
export function promqlOf({ condition: refId, data }: GrafanaRule, uid: string): Promise<string | null> {
  return new Translation(data, uid).conditionOf(refId).catch((error: unknown) => {
    if (error instanceof Untranslatable) return null;
    throw error;
  });
}
