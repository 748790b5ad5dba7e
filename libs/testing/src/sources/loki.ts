import type { Labels } from '@inquest/contracts';
import { serveLocally, type LocalServer } from '../local-server';

export interface LokiEntry {
  labels: Labels;
  /** Structured metadata: a filter can read it, and a stream selector cannot. */
  metadata?: Labels;
  time: number;
  line: string;
}

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const MATCHER = String.raw`(\w+)(=~|!~|=)(${STRING})`;
const LINE_FILTER = String.raw` (\|=|[|!]~) (${STRING})`;
const LABEL_FILTER = String.raw` \| (${MATCHER}(?: or ${MATCHER})*)`;
const LOG_QUERY = new RegExp(
  String.raw`^\{(${MATCHER}(?:, ?${MATCHER})*)\}(?<ofLines>(?:${LINE_FILTER})*)(?<ofLabels>(?:${LABEL_FILTER})*)$`,
);
const COUNT_QUERY = /^sum(?: by \((\w+)\) )?\(count_over_time\((.+) \[(\d+)s\]\)\)$/;
const MAX_ENTRIES = 5000;
const MAX_SERIES = 500;

/** JavaScript has no flag for a part of a pattern, so the letters of such a group are given in both cases. */
const inBothCases = (group: string): string =>
  `(?:${group.slice('(?i:'.length).replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`)}`;

function regexOf(text: string, anchored = false): RegExp {
  const source = text.replace('(?i)', '').replace(/\(\?i:[a-z|]+\)/g, inBothCases);
  return new RegExp(anchored ? `^(?:${source})$` : source, text.startsWith('(?i)') ? 'i' : '');
}

const streamOf = ({ labels, metadata }: LokiEntry): string => JSON.stringify({ ...labels, ...metadata });

function matchersIn(text: string): ((labels: Labels) => boolean)[] {
  return [...text.matchAll(new RegExp(MATCHER, 'g'))].map(([, name = '', operator, quoted = '']) => {
    const wanted = JSON.parse(quoted) as string;
    const pattern = operator !== '=' && regexOf(wanted, true);
    return (labels) =>
      pattern ? pattern.test(labels[name] ?? '') === (operator === '=~') : (labels[name] ?? '') === wanted;
  });
}

function select(entries: LokiEntry[], query: string): LokiEntry[] {
  const parsed = LOG_QUERY.exec(query);
  const [, selector] = parsed ?? [];
  if (!selector || !parsed?.groups) throw new Error('parse error at line 1: syntax error');
  const matchers = matchersIn(selector);
  if (matchers.every((matches) => matches({})))
    throw new Error(
      'queries require at least one regexp or equality matcher that does not have an empty-compatible value',
    );
  const { ofLines = '', ofLabels = '' } = parsed.groups;
  const lineFilters = [...ofLines.matchAll(new RegExp(LINE_FILTER, 'g'))].map(([, operator, quoted = '']) => {
    const text = JSON.parse(quoted) as string;
    const pattern = operator !== '|=' && regexOf(text);
    return (line: string) => (pattern ? pattern.test(line) === (operator === '|~') : line.includes(text));
  });
  const labelFilters = [...ofLabels.matchAll(new RegExp(LABEL_FILTER, 'g'))].map(([, either = '']) =>
    matchersIn(either),
  );
  return entries.filter(
    ({ labels, metadata, line }) =>
      matchers.every((matches) => matches(labels)) &&
      lineFilters.every((matches) => matches(line)) &&
      labelFilters.every((either) => either.some((matches) => matches({ ...labels, ...metadata }))),
  );
}

function answer(entries: LokiEntry[], path: string, parameters: URLSearchParams): unknown {
  const required = (name: string): string => {
    const value = parameters.get(name);
    if (value === null) throw new Error(`the parameter ${name} is required`);
    return value;
  };
  const milliseconds = (name: string): number => Number(BigInt(required(name)) / 1_000_000n);
  if (path === 'labels') return [...new Set(entries.flatMap(({ labels }) => Object.keys(labels)))];
  const [, by = '', inner, seconds] = COUNT_QUERY.exec(required('query')) ?? [];
  const found = select(entries, inner ?? required('query'));
  const countAt = (own: LokiEntry[], at: number): number =>
    own.filter(({ time }) => time > at - Number(seconds) * 1000 && time <= at).length;
  if (path === 'query') {
    if (!inner) throw new Error('log queries are not supported as an instant query type');
    const count = countAt(found, milliseconds('time'));
    return { resultType: 'vector', result: count ? [{ metric: {}, value: [0, String(count)] }] : [] };
  }

  const start = milliseconds('start');
  const end = milliseconds('end');
  if (inner) {
    const step = Number(parameters.get('step') ?? 15) * 1000;
    const times = Array.from({ length: Math.floor((end - start) / step) + 1 }, (_, index) => start + index * step);
    const result = [...new Set(found.map(({ labels }) => labels[by]))].map((value) => {
      const own = found.filter(({ labels }) => labels[by] === value);
      return {
        metric: { [by]: value },
        values: times.filter((at) => countAt(own, at)).map((at) => [at / 1000, String(countAt(own, at))]),
      };
    });
    if (result.length > MAX_SERIES) throw new Error(`maximum of series (${MAX_SERIES}) reached for a single query`);
    return { resultType: 'matrix', result };
  }
  const limit = Number(parameters.get('limit') ?? 100);
  if (limit > MAX_ENTRIES) throw new Error('max entries limit per query exceeded');
  const sign = parameters.get('direction') === 'forward' ? 1 : -1;
  const lines = found
    .filter(({ time }) => time >= start && time < end)
    .sort((a, b) => sign * (a.time - b.time))
    .slice(0, limit);
  const streams = [...new Set(lines.map(streamOf))].map((key) => ({
    stream: JSON.parse(key) as Labels,
    values: lines.filter((entry) => streamOf(entry) === key).map(({ time, line }) => [`${time}000123`, line]),
  }));
  return { resultType: 'streams', result: streams };
}

/**
 * Loki's query API for one tenant: selectors, line filters, label filters and counts. It refuses in plain text, as Loki
 * does.
 */
export function startLoki(tenant: string, entries: LokiEntry[]): Promise<LocalServer> {
  return serveLocally(({ url = '/', headers }, response) => {
    const { pathname, searchParams } = new URL(url, 'http://loki');
    const [, path] = /^\/loki\/api\/v1\/(labels|query|query_range)$/.exec(pathname) ?? [];
    if (!path) return response.writeHead(404).end('404 page not found');
    if (!headers['x-scope-orgid']) return response.writeHead(401).end('no org id');
    try {
      return response.end(
        JSON.stringify({
          status: 'success',
          data: answer(headers['x-scope-orgid'] === tenant ? entries : [], path, searchParams),
        }),
      );
    } catch (error) {
      return response.writeHead(400).end((error as Error).message);
    }
  });
}
