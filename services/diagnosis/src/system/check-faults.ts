import { parser } from '@prometheus-io/lezer-promql';
import { ROUTE, SETTING, technologyById, type CustomCheck } from '@inquest/catalogue';

/** Something wrong with a check, and the field that it is in. */
export interface Fault {
  path: PropertyKey[];
  message: string;
}

/** `name` and `since` are placeholders in sentences, and the engine gives the other ids a meaning of its own. */
const RESERVED = ['name', 'since', SETTING, ROUTE, 'started', 'identity', 'scrapeTime'];
/** The budget counts the samples of the hour that is read. A longer range would read more than was counted. */
const LONGEST_RANGE_SECONDS = 900;
const SECONDS: Record<string, number> = { '': 1, s: 1, m: 60 };
/** Valid PromQL that stands in for each placeholder while a query is parsed. */
const STAND_INS = { $by: 'BY_LABELS', $where: 'WHERE_MATCHERS=""', $window: '1m' };

function isShort(range: string): boolean {
  const [, amount, unit = ''] = /\[\s*(\d+)([sm]?)\s*\]$/.exec(range) ?? [];
  return Number(amount) * (SECONDS[unit] ?? 1) <= LONGEST_RANGE_SECONDS;
}

function queryFault(query: string): string | undefined {
  const swap = (text: string, pairs: string[][]): string =>
    pairs.reduce((rest, [from = '', to = '']) => rest.replaceAll(from, () => to), text);
  const filled = swap(query, Object.entries(STAND_INS));
  const restored = (text: string): string =>
    swap(text, [
      [STAND_INS.$by, '$by'],
      [STAND_INS.$where, '$where'],
    ]);
  const syntax: string[] = [];
  const faults: string[] = [];
  let selectors = 0;
  parser.parse(filled).iterate({
    enter({ type, from, to }) {
      const text = filled.slice(from, to);
      if (type.isError) {
        const rest = restored(filled.slice(from)).slice(0, 30);
        syntax.push(rest ? `this is not valid PromQL, from "${rest}" on` : 'this PromQL ends too early');
      }
      if (['SubqueryExpr', 'OffsetExpr', 'StepInvariantExpr', 'LineComment'].includes(type.name))
        faults.push('a query may have no subquery, offset, @ or comment');
      if (type.name === 'MatrixSelector' && !isShort(text))
        faults.push('a range must be $window, or seconds or minutes up to 15m');
      if (type.name !== 'VectorSelector') return;
      selectors++;
      if (!/^[a-zA-Z_:][\w:]*\{/.test(text) || !text.endsWith(`${STAND_INS.$where}}`))
        faults.push(`${restored(text)} must name its metric and end with $where, as in my_metric{state="a",$where}`);
    },
  });
  if (!selectors) faults.push('the query reads no metric');
  if (!query.includes('$by')) faults.push('the query must aggregate by $by, as in sum by ($by) (my_metric{$where})');
  return syntax[0] ?? faults[0];
}

function signalFaults({ signals }: CustomCheck): Fault[] {
  return Object.entries(signals).flatMap(([id, { query, per }]) => {
    const faults: Fault[] = [];
    const inQuery = queryFault(query);
    if (RESERVED.includes(id)) faults.push({ path: ['signals', id], message: 'this id is reserved; choose another' });
    if (inQuery) faults.push({ path: ['signals', id, 'query'], message: inQuery });
    if (per && (per === id || !Object.hasOwn(signals, per)))
      faults.push({ path: ['signals', id, 'per'], message: `there is no other signal ${per}` });
    return faults;
  });
}

function causeFaults({ id, signals }: CustomCheck, cause: CustomCheck['causes'][number]): Fault[] {
  const faults: Fault[] = [];
  if (!cause.code.startsWith(`${id}.`)) faults.push({ path: ['code'], message: `it must start with "${id}."` });
  for (const list of ['when', 'unless'] as const) {
    for (const [index, { signal }] of (cause[list] ?? []).entries()) {
      const message = `there is no signal ${signal}; there are ${Object.keys(signals).join(', ')}`;
      if (!Object.hasOwn(signals, signal)) faults.push({ path: [list, index, 'signal'], message });
    }
  }
  const levels = cause.when.flatMap(({ signal }) => [signal, `${signal}.usual`]);
  const known = ['name', 'since', ...levels, ...(signals[cause.when[0].signal]?.by ?? [])];
  for (const part of ['title', 'sentence', 'advice'] as const) {
    const { en, zh } = cause[part];
    const unknown = (en + zh).match(/(?<=\{)[\w.]+(?=\})/g)?.find((name) => !known.includes(name));
    const message = `nothing fills {${unknown}}; there are ${known.map((name) => `{${name}}`).join(', ')}`;
    if (unknown) faults.push({ path: [part], message });
  }
  return faults;
}

/** Finds the mistakes in a check that its schema cannot. */
export function faultsIn(check: CustomCheck): Fault[] {
  const builtIn = technologyById(check.id);
  return [
    ...(builtIn
      ? [{ path: ['id'], message: `${builtIn.title} is built in, and cannot be replaced; choose another id` }]
      : []),
    ...signalFaults(check),
    ...check.causes.flatMap((cause, index) =>
      causeFaults(check, cause).map(({ path, message }) => ({ path: ['causes', index, ...path], message })),
    ),
  ];
}
