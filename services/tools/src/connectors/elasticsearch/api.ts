import { z } from 'zod';
import { toLogLine, type LogLine } from '../../logs/line';
import { setting, type ConnectionContext, type Provenance } from '../../tool/connector';
import { shaped } from '../../tool/reply-shape';
import type { Range } from '../../tool/window';

const field = z.string().regex(/^[\w@.-]{1,200}$/, 'must be the name of a field');

export const settings = z.strictObject({
  index: setting(z.string().trim().min(1).max(500).default('logs-*,filebeat-*,logstash-*'), {
    en: 'Indices',
    zh: '索引',
  }),
  timeField: setting(field.default('@timestamp'), { en: 'Time field', zh: '时间字段' }),
  serviceField: setting(field.optional(), { en: 'Field that names the service', zh: '表示服务的字段' }),
  dataViewId: setting(z.string().min(1).max(200).optional(), {
    en: 'ID of the data view that links open',
    zh: '链接所打开的数据视图 ID',
  }),
});
export type Settings = z.infer<typeof settings>;
export type Context = ConnectionContext<Settings>;

const SERVICE_FIELDS = [
  'service.name',
  'service',
  'serviceName',
  'resource.service.name',
  'resource.attributes.service.name',
  'app',
  'kubernetes.labels.app',
  'kubernetes.container.name',
  'kubernetes.container_name',
  'container.name',
];
const NAMESPACE_FIELDS = [
  'kubernetes.namespace',
  'kubernetes.namespace_name',
  'resource.attributes.k8s.namespace.name',
  'namespace',
];
const LEVEL_FIELDS = ['log.level', 'level', 'severity', 'severityText', 'severity_text'];
const MESSAGE_FIELDS = ['message', 'msg', 'log', 'body', 'body.text'];

/** Says which fields of these indices hold the service, the namespace, the level and the message. */
export interface Layout {
  service?: string;
  namespace?: string;
  levels: string[];
  /** The fields in `levels` that hold text. Numeric levels are left out, because every logger has its own scale. */
  wordedLevels: string[];
  messages: string[];
}

const SOURCE = 'Elasticsearch or OpenSearch';
const capabilitiesReply = z.object({
  indices: z.array(z.string()).optional(),
  fields: z.record(z.string(), z.record(z.string(), z.object({ searchable: z.boolean(), aggregatable: z.boolean() }))),
});
const searchOutline = z.object({
  _shards: z.object({ failed: z.number() }),
  hits: z.object({ total: z.object({ value: z.number() }), hits: z.array(z.unknown()) }),
});

const pathOf = ({ settings: { index } }: Context, endpoint: string): string =>
  `/${encodeURIComponent(index)}/${endpoint}`;

/**
 * Counts the records that have each field. The mapping cannot tell, because Filebeat's template maps every ECS field.
 */
async function countRecordsWith(context: Context, fields: string[], range: Range): Promise<(field: string) => number> {
  if (!fields.length) return () => 0;
  const filters = Object.fromEntries(fields.map((field) => [field, { exists: { field } }]));
  const { aggregations } = await search(context, null, range, { size: 0, aggs: { filled: { filters: { filters } } } });
  return (field) => aggregations?.filled?.buckets[field]?.doc_count ?? 0;
}

export async function readLayout(context: Context, range: Range): Promise<Layout> {
  const { index, timeField, serviceField } = context.settings;
  const services = serviceField ? [serviceField] : SERVICE_FIELDS;
  // Dynamic mapping makes a string `text`, with an exact copy under `.keyword`.
  const exact = (names: string[]): string[] => names.flatMap((name) => [name, `${name}.keyword`]);
  const asked = [timeField, ...exact(services), ...exact(NAMESPACE_FIELDS), ...LEVEL_FIELDS, ...MESSAGE_FIELDS];
  const reply = await context.http.json(pathOf(context, '_field_caps'), { query: { fields: asked.join(',') } });
  const { indices, fields } = shaped(capabilitiesReply, reply, SOURCE);
  if (indices?.length === 0) throw new Error(`No index matches ${index}.`);
  if (!fields[timeField])
    throw new Error(`The indices have no field ${timeField}. Set the time field on the connection.`);
  const can = (what: 'searchable' | 'aggregatable') => (name: string) => {
    const types = fields[name];
    return types !== undefined && Object.values(types).every((type) => type[what]);
  };
  const isText = (name: string): boolean =>
    Object.keys(fields[name] ?? {}).some((type) => /keyword|text|wildcard/.test(type));
  const named = exact(services).filter(can('aggregatable'));
  const namespaces = exact(NAMESPACE_FIELDS).filter(can('aggregatable'));
  if (serviceField && !named.length) throw new Error(`The indices have no keyword field ${serviceField}.`);
  const recordsWith = await countRecordsWith(context, [...named, ...namespaces], range);
  return {
    service: named.find(recordsWith) ?? named[0],
    namespace: namespaces.find(recordsWith),
    levels: LEVEL_FIELDS.filter(can('searchable')),
    wordedLevels: LEVEL_FIELDS.filter(can('searchable')).filter(isText),
    messages: MESSAGE_FIELDS.filter(can('searchable')),
  };
}

interface Bucket<Key> {
  key: Key;
  doc_count: number;
}
interface Histogram {
  times: { buckets: Bucket<number>[] };
}

export interface SearchReply {
  timed_out: boolean;
  _shards: { failed: number; total: number; failures?: { reason: { reason: string } }[] };
  hits: { total: { value: number }; hits: { _source: unknown; sort: [number]; fields?: Record<string, string[]> }[] };
  _clusters?: { total: number; successful: number };
  aggregations?: Partial<Histogram> & {
    services?: { buckets: (Bucket<string> & Histogram)[] };
    filled?: { buckets: Record<string, { doc_count: number }> };
  };
}

/**
 * Searches a time range. Pass a null query to match everything, because `*` searches every field and a wide index
 * refuses that.
 */
export async function search(
  context: Context,
  query: string | null,
  { from, to }: Range,
  body: object,
): Promise<SearchReply> {
  const range = { [context.settings.timeField]: { gte: from, lt: to, format: 'epoch_millis' } };
  const filter = [
    { range },
    ...(query ? [{ query_string: { query, lenient: true, allow_leading_wildcard: false } }] : []),
  ];
  const reply = await context.http.json<SearchReply>(pathOf(context, '_search'), {
    json: { query: { bool: { filter } }, track_total_hits: true, ...body },
  });
  shaped(searchOutline, reply, SOURCE);
  // A partial reply still has the status 200, and its counts would pass for complete ones.
  const { failed, total, failures } = reply._shards;
  if (reply.timed_out) throw new Error('The search timed out on the server, so its counts would be wrong.');
  if (failed)
    throw new Error(
      `${failed} of ${total} shards failed, so the counts would be wrong. ${failures?.[0]?.reason.reason ?? ''}`,
    );
  if (reply._clusters && reply._clusters.successful < reply._clusters.total)
    throw new Error('A remote cluster did not answer in full, so the counts would be wrong.');
  return reply;
}

export async function fetchLines(
  context: Context,
  query: string,
  range: Range,
  { size, order, serviceField }: { size: number; order: 'asc' | 'desc'; serviceField?: string },
): Promise<{ lines: LogLine[]; total: number }> {
  const sort = [{ [context.settings.timeField]: { order, numeric_type: 'date', unmapped_type: 'date' } }];
  const { hits } = await search(context, query, range, {
    size,
    sort,
    docvalue_fields: serviceField ? [serviceField] : [],
  });
  const lines = hits.hits.flatMap(({ _source, sort: [time], fields }) => {
    const service = fields?.[serviceField ?? '']?.[0];
    return toLogLine(_source, { time, ...(service && { service }) }) ?? [];
  });
  return { lines, total: hits.total.value };
}

const rison = (text: string): string => `'${encodeURIComponent(text.replace(/[!']/g, '!$&'))}'`;

export function provenanceOf(context: Context, query: string, { from, to }: Range): Provenance {
  const start = new Date(from).toISOString();
  const end = new Date(to).toISOString();
  const dated = `(${query}) AND ${context.settings.timeField}:["${start}" TO "${end}"]`;
  const { dataViewId } = context.settings;
  const view = dataViewId ? `index:${rison(dataViewId)},` : '';
  const link = context.hasUiUrl
    ? `${context.uiUrl}/app/discover#/?_g=(time:(from:${rison(start)},to:${rison(end)}))&_a=(${view}query:(language:lucene,query:${rison(query)}))`
    : `${context.uiUrl}${pathOf(context, '_search')}?${new URLSearchParams({ q: dated })}`;
  return { query, from, to, link };
}
