import { z } from 'zod';
import { LABEL_NAMES } from '@inquest/catalogue';
import { toLogLine, type LogLine } from '../../logs/line';
import { setting, type ConnectionContext, type Provenance } from '../../tool/connector';
import { shaped } from '../../tool/reply-shape';
import { exploreLink, grafanaSettings } from '../grafana/explore';
import type { Range } from '../../tool/window';

export const settings = z.strictObject({
  ...grafanaSettings,
  selector: setting(
    z
      .string()
      .trim()
      .regex(/^\{.+\}$/, 'must be a stream selector, such as {env="prod"}')
      .max(1000)
      .optional(),
    {
      en: 'Streams that plans read, such as {env="prod"}',
      zh: '诊断计划读取的日志流，如 {env="prod"}',
    },
  ),
  serviceLabel: setting(
    z
      .string()
      .regex(/^[a-zA-Z_]\w*$/, 'must be the name of a label')
      .optional(),
    {
      en: 'Label that names the service',
      zh: '表示服务的标签',
    },
  ),
});
export type Settings = z.infer<typeof settings>;
export type Context = ConnectionContext<Settings>;

const labels = z.record(z.string(), z.string());
const sample = z.tuple([z.number(), z.string()]);
/** An entry holds the time in nanoseconds, the line, and in some versions its metadata. */
const entry = z.tuple([z.string(), z.string()], z.unknown());
const streams = z.object({
  resultType: z.literal('streams'),
  result: z.array(z.object({ stream: labels, values: z.array(entry) })),
});
const matrix = z.object({
  resultType: z.literal('matrix'),
  result: z.array(z.object({ metric: labels, values: z.array(sample) })),
});
const vector = z.object({
  resultType: z.literal('vector'),
  result: z.array(z.object({ metric: labels, value: sample })),
});
const rangeReply = z.object({ data: z.discriminatedUnion('resultType', [streams, matrix]) });
const countReply = z.object({ data: vector });
const labelsReply = z.object({ status: z.literal('success'), data: z.array(z.string()).nullish() });
export type Answer = z.infer<typeof rangeReply>['data'];

const QUERY_RANGE = '/loki/api/v1/query_range';
/** Loki 3 gives every stream a `service_name`. */
const SERVICE_LABELS = ['service_name', ...LABEL_NAMES.service, 'container', 'job'];

/** The result is text, because nanoseconds are too large for a JavaScript number. */
const nanoseconds = (time: number): string => `${Math.floor(time)}000000`;
const between = ({ from, to }: Range): { start: string; end: string } => ({
  start: nanoseconds(from),
  end: nanoseconds(to),
});

export async function labelNames({ http }: Context, range: Range): Promise<string[]> {
  const reply = await http.json('/loki/api/v1/labels', { query: between(range) });
  return shaped(labelsReply, reply, 'Loki').data ?? [];
}

export function serviceLabelOf({ serviceLabel }: Settings, names: string[]): string | undefined {
  return serviceLabel ?? SERVICE_LABELS.find((name) => names.includes(name));
}

export async function queryRange(
  { http }: Context,
  query: string,
  range: Range,
  options: Record<string, string | number>,
): Promise<Answer> {
  const reply = await http.json(QUERY_RANGE, { query: { query, ...between(range), ...options } });
  return shaped(rangeReply, reply, 'Loki').data;
}

export async function countLines({ http }: Context, query: string, { from, to }: Range): Promise<number> {
  const parameters = {
    query: `sum(count_over_time(${query} [${Math.ceil((to - from) / 1000)}s]))`,
    time: nanoseconds(to),
  };
  const { data } = shaped(countReply, await http.json('/loki/api/v1/query', { query: parameters }), 'Loki');
  return data.result[0] ? Number(data.result[0].value[1]) : 0;
}

export function linesIn(answer: Answer, { serviceLabel }: Settings): { lines: LogLine[]; returned: number } {
  const found = answer.resultType === 'streams' ? answer.result : [];
  const entries = found.flatMap(({ stream, values }) => {
    const service = stream[serviceLabelOf({ serviceLabel }, Object.keys(stream)) ?? ''];
    return values.map(([time, message]) =>
      toLogLine({ ...stream, message }, { time: Number(time.slice(0, -6)), ...(service && { service }) }),
    );
  });
  return { lines: entries.filter((line) => line !== null), returned: entries.length };
}

/** Grafana shows several queries together. A link to the API can hold only the first. */
export function provenanceOf(context: Context, queries: string[], { from, to }: Range): Provenance {
  const [first] = queries;
  if (first === undefined) throw new Error('A link to Loki needs a query.');
  const link = context.hasUiUrl
    ? exploreLink(
        context,
        'loki',
        queries.map((expr) => ({ expr, queryType: 'range' })),
        { from, to },
      )
    : `${context.uiUrl}${QUERY_RANGE}?${new URLSearchParams({ query: first, ...between({ from, to }) })}`;
  return { query: queries.join('\n'), from, to, link };
}
