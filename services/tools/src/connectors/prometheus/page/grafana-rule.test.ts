import fc from 'fast-check';
import { Expression } from '../promql/syntax';
import { grafanaRule, promqlOf } from './grafana-rule';

const threshold = (expression, type, ...params) => ({
  type: 'threshold',
  expression,
  conditions: [{ evaluator: { type, params } }],
});
const reduce = (expression, reducer) => ({ type: 'reduce', expression, reducer });
const math = (expression) => ({ type: 'math', expression });
const classic = (input, reducer, type, limit, operator = 'and') => ({
  query: { params: [input] },
  reducer: { type: reducer },
  evaluator: { type, params: [limit] },
  operator: { type: operator },
});

/** The steps are A, B and so on, and the last is the condition. */
function translate(models) {
  const data = models.map((model, index) => ({
    refId: 'ABCDE'[index],
    datasourceUid: model.source ?? (model.expr ? 'metrics' : '__expr__'),
    relativeTimeRange: { from: 600, to: 0 },
    model,
  }));
  return promqlOf(grafanaRule.parse({ condition: data.at(-1).refId, data }), 'metrics');
}

it.each([
  ['(up) < 1', [{ expr: 'up', instant: true }, threshold('A', 'lt', 1)]],
  ['avg_over_time((a)[10m:]) > 5', [{ expr: 'a' }, reduce('A', 'mean'), threshold('B', 'gt', 5)]],
  ['(a) < 1 or (a) > 9', [{ expr: 'a' }, threshold('A', 'outside_range', 1, 9)]],
  ['((a) / (b)) > 0.1', [{ expr: 'a' }, { expr: 'b' }, math('$A / ${B}'), threshold('C', 'gt', 0.1)]],
  ['(a) > 1  and  (b) < 2', [{ expr: 'a' }, { expr: 'b' }, math('$A > 1 && $B < 2')]],
  ['(rate(a[4m]) > 3)', [{ expr: 'rate(a[$__rate_interval]) > 3' }, reduce('A', 'last'), threshold('B', 'gt', 0)]],
  ['(up == 0)', [{ expr: 'up == 0' }, math('is_number($A) || is_nan($A) || is_inf($A)'), threshold('B', 'gt', 0)]],
  ['(a) != 0', [{ expr: 'a' }]],
  [
    '(max_over_time((a)[10m:]) > 3) or ((a) < 1)',
    [
      { expr: 'a' },
      { type: 'classic_conditions', conditions: [classic('A', 'max', 'gt', 3), classic('A', 'last', 'lt', 1, 'or')] },
    ],
  ],
  [null, [{ expr: 'a' }, reduce('A', 'sum'), threshold('B', 'gt', 5)]],
  [null, [{ expr: 'a' }, { expr: 'b', source: 'logs' }, math('$A > $B')]],
  [null, [math('$B + 1'), math('$A + 1')]],
])('gives %s', async (expected, models) => {
  expect(await translate(models)).toBe(expected);
});

it('gives PromQL or nothing, however the steps refer to each other', async () => {
  const input = fc.constantFrom(...'ABCDE');
  const model = fc.oneof(
    fc.record({ expr: fc.constantFrom('a', 'a > 1', 'a # note'), instant: fc.boolean() }),
    fc.tuple(input, fc.constantFrom('last', 'mean', 'count')).map((given) => reduce(...given)),
    fc
      .tuple(input, fc.constantFrom('gt', 'within_range', 'other'), fc.integer(), fc.integer())
      .map((given) => threshold(...given)),
    fc.tuple(input, fc.constantFrom('+', '>', '&&', '?'), input).map(([a, sign, b]) => math(`$${a} ${sign} $${b}`)),
  );
  const isSound = async (models) => {
    const query = await translate(models);
    return query === null || (await Expression.parse(query)) !== null;
  };
  await fc.assert(fc.asyncProperty(fc.array(model, { minLength: 1, maxLength: 5 }), isSound), {
    seed: 1,
    numRuns: 500,
  });
});
