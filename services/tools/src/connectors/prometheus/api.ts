import { z } from 'zod';
import { QUERY_IN_LINK } from '@inquest/analysis';
import type { Labels, LocalText } from '@inquest/contracts';
import { EgressError, lacksVmalert, type Http, type QueryParameters } from '@inquest/egress';
import { type Answer, type Reads, SharedReads, type Span, type Want } from '../../limits/shared-reads';
import type { ToolResult } from '../../tool/connector';
import { shaped } from '../../tool/reply-shape';
import { exploreLink } from '../grafana/explore';
import { proxiedUid } from '../grafana/proxy';
import { isStrict, showsStrictness } from './dialect';
import { duration } from './promql/selector';

/** A series under the source's own labels. Times are in milliseconds, and values are finite. */
export interface RawSeries {
  labels: Labels;
  times: number[];
  values: number[];
  /** The values are a native histogram's counts of observations. */
  isHistogram?: boolean;
}

/** In seconds, as Prometheus takes them. */
export interface Range {
  start: number;
  end: number;
  step: number;
}

export interface Rule {
  type: 'alerting' | 'recording';
  name: string;
  query: string;
  labels?: Labels;
  /** Its `for`, in seconds. */
  duration?: number;
}

export interface Target {
  labels: Labels;
  scrapeUrl: string;
  health: string;
  lastError: string;
  lastScrape: string;
}

type Sample = [seconds: number, value: string];
/** A native histogram's samples come under names of their own. */
interface Row {
  metric?: Labels;
  value?: Sample;
  values?: Sample[];
  histogram?: [seconds: number, { count: string }];
  histograms?: [seconds: number, { count: string }][];
}
type Result = { resultType: 'vector' | 'matrix'; result: Row[] } | { resultType: 'scalar' | 'string'; result: Sample };

/** Proxies refuse request lines past 8 KB, and some that guard a Prometheus allow only GET. */
const LONGEST_GET = 2000;
const MAX_REPLY_BYTES = 32 * 2 ** 20;
/** Rules and metadata only help to read the metrics, and a survey waits for both before its first query. */
const TIMEOUTS_MS: Record<string, number> = { rules: 5000, metadata: 5000 };

const objects = z.array(z.looseObject({}));
const queryData = z.object({ resultType: z.string(), result: z.array(z.unknown()) });
/** The outline of `data`, by the first part of a request's path. */
const OUTLINES: Record<string, z.ZodType> = {
  query: queryData,
  query_range: queryData,
  labels: z.array(z.string()).nullable(),
  label: z.array(z.string()).nullable(),
  metadata: z.record(z.string(), objects).nullable(),
  rules: z.object({ groups: objects.nullable() }),
  targets: z.object({ activeTargets: objects.nullable() }),
};
/** What a relative, or a proxy before it, answers for a part of the API that it does not offer. */
const NOT_OFFERED = [400, 401, 403, 404, 405, 501];
/** VictoriaMetrics moves the times of a cached query, and hides its newest 30 s. Prometheus ignores the first two. */
const EXTRAS: Record<string, QueryParameters> = {
  query: { latency_offset: '1s' },
  query_range: { nocache: 1, latency_offset: '1s' },
  metadata: { limit_per_metric: 1 },
};
/** How Prometheus 3 says that it left native histograms out of a result. */
const HISTOGRAMS_IGNORED =
  /ignored histogram|mix of (histograms and floats|classic and native)|incompatible sample types/;

interface Reply<Data> {
  status?: string;
  data: Data;
  error?: string;
  warnings?: string[];
  infos?: string[];
  isPartial?: boolean;
}

/** What was read, with what the server said it had left out. Each diagnosis that shares it reports those gaps. */
export interface Answered<Data> extends Answer {
  data: Data;
  gaps: LocalText[];
}

/** In seconds. What a server has is asked again this much later. */
const DISCOVERY_LASTS = 300;
/** In seconds. Diagnoses of the present ask about periods that are rounded to these, so that they ask the same. */
const PERIOD_GRID = { start: 300, end: 30 };
/** In seconds: a period that ended longer ago than this is of the past. */
const PRESENT = 60;

const discoveryAt = (key: string, time: number): Want => ({
  key: `discovery ${key}`,
  needs: { start: time, end: time },
  gives: { start: time - DISCOVERY_LASTS, end: time + DISCOVERY_LASTS },
  lasting: true,
});

function answerOf<Data>({ data, warnings = [], infos = [], isPartial }: Reply<Data>): Answered<Data> {
  const gaps: LocalText[] = [];
  // Prometheus puts advice on the query among its warnings. The others mean that a store did not answer.
  const missing = warnings.find((text) => !text.startsWith('PromQL '))?.slice(0, 200) ?? (isPartial && 'isPartial');
  if (missing) gaps.push({ en: `The metrics may be incomplete: ${missing}`, zh: `指标可能不完整：${missing}` });
  const ignored = [...warnings, ...infos].find((text) => HISTOGRAMS_IGNORED.test(text));
  // Its end gives the place in the query, which would make each one a gap of its own.
  const detail = ignored?.replace(/ \(\d+:\d+\)$/, '').slice(0, 200);
  if (detail)
    gaps.push({ en: `A query left native histograms out: ${detail}`, zh: `某个查询忽略了原生直方图：${detail}` });
  return { data, gaps, isPartial: Boolean(missing) };
}

function rowsOf({ result }: Result): Row[] {
  return ('metric' in Object(result[0]) ? result : result.length ? [{ value: result }] : []) as Row[];
}

function samplesOf({ value, values, histogram, histograms = histogram ? [histogram] : [] }: Row): Sample[] {
  return values ?? (value ? [value] : histograms.map(([seconds, { count }]) => [seconds, count]));
}

function seriesOf(data: Result): RawSeries[] {
  const series = rowsOf(data).map(({ metric = {}, ...row }) => {
    const isHistogram = !row.value && !row.values;
    const one: RawSeries = { labels: metric, times: [], values: [], ...(isHistogram && { isHistogram }) };
    for (const [seconds, text] of samplesOf(row)) {
      const value = Number(text);
      if (!Number.isFinite(value)) continue;
      one.times.push(Math.round(seconds * 1000));
      one.values.push(value);
    }
    return one;
  });
  return series.filter(({ times }) => times.length);
}

/** The HTTP API of Prometheus and its relatives, for the length of one tool call. */
export class PrometheusApi {
  /** Every request so far. One that another diagnosis had made already does not count. */
  requests = 0;
  private partial = false;
  private readonly notes = new Map<string, LocalText>();
  private readonly aids = new Map<string, Promise<unknown>>();

  constructor(
    readonly http: Http,
    private readonly uiUrl: string,
    readonly reads: Reads = new SharedReads().of('', Date.now() - 1),
  ) {}

  /** What a warning, a failed query or a budget left out. */
  get gaps(): LocalText[] {
    return [...this.notes.values()];
  }

  get isStrict(): boolean {
    return isStrict(this.http.baseUrl);
  }

  addGap(gap: LocalText): void {
    this.notes.set(gap.en, gap);
  }

  /** No data is an answer only if nothing was left out. Thanos, for one, answers 200 while a store is down. */
  nothingFound(note: string): ToolResult {
    if (!this.partial) return { status: 'empty', note: [note, ...this.gaps.map(({ en }) => en)].join(' ') };
    return { status: 'failed', error: this.gaps.map(({ en }) => en).join(' '), retryable: true };
  }

  /** One query that fails must not cost the answers of the others. */
  orGap<Result>(work: Promise<Result>): Promise<Result | undefined> {
    return work.catch(({ message }: Error) => {
      this.addGap({ en: `A query of the metrics failed: ${message}`, zh: `一个指标查询失败：${message}` });
      return undefined;
    });
  }

  /** It goes by when the diagnosis began, so that a storm does not stop sharing just when it is slow. */
  isPresent(seconds: number): boolean {
    return seconds > this.reads.notBefore / 1000 - PRESENT;
  }

  /** A period of the past stays as it is, since nothing after its end may be read. */
  rounded({ start, end }: Span): Span {
    if (!this.isPresent(end)) return { start, end };
    return {
      start: Math.floor(start / PERIOD_GRID.start) * PERIOD_GRID.start,
      end: Math.ceil(end / PERIOD_GRID.end) * PERIOD_GRID.end,
    };
  }

  accept<Data>({ data, gaps, isPartial }: Answered<Data>): Data {
    for (const gap of gaps) this.addGap(gap);
    this.partial ||= Boolean(isPartial);
    return data;
  }

  /** A range query whose caller sees to sharing it, and to accepting its answer. */
  async evaluate(query: string, { start, end, step }: Range): Promise<Answered<RawSeries[]>> {
    const answer = answerOf(await this.send<Result>('query_range', { query, start, end, step }));
    return { ...answer, data: seriesOf(answer.data) };
  }

  async range(query: string, { start, end, step }: Range): Promise<RawSeries[]> {
    return seriesOf(await this.get<Result>('query_range', { query, start, end, step }, { needs: { start, end } }));
  }

  async instant(query: string, time: number): Promise<RawSeries[]> {
    return seriesOf(await this.get<Result>('query', { query, time }, { needs: { start: time, end: time } }));
  }

  /** An instant query about what the server has, whose answer serves the diagnoses of the next minutes too. */
  async discover(query: string, time: number): Promise<RawSeries[]> {
    return seriesOf(this.accept(await this.discovery(query, time)));
  }

  /** The same, for a query that is meant to leave native histograms out. */
  async probe(query: string, time: number): Promise<RawSeries[]> {
    const answer = await this.discovery(query, time);
    return seriesOf(answer.isPartial ? this.accept(answer) : answer.data);
  }

  /** Keeps what `work` makes of several requests, as `discover` keeps the answer to one. */
  async keepDiscovery<Data>(key: string, time: number, work: () => Promise<Data>): Promise<Data> {
    const read = async (): Promise<Answered<Data>> => {
      const data = await work();
      return { data, gaps: this.partial ? this.gaps : [], isPartial: this.partial };
    };
    return this.accept(await this.reads.one(discoveryAt(key, time), read));
  }

  labelNames(start: number, end: number): Promise<string[]> {
    return this.list('labels', { start, end });
  }

  labelValues(label: string, start: number, end: number, selectors: string[] = []): Promise<string[]> {
    return this.list(`label/${encodeURIComponent(label)}/values`, { start, end }, selectors);
  }

  /** The declared type of each metric family. Stores that are fed by remote write often have none. */
  async types(): Promise<Map<string, string>> {
    const data = await this.aid<Record<string, { type: string }[]>>('metadata', {});
    return new Map(Object.entries(data ?? {}).map(([name, [first]]) => [name, first?.type ?? 'unknown']));
  }

  async rules(): Promise<Rule[]> {
    const data = await this.aid<{ groups?: { rules?: Rule[] }[] }>('rules', { exclude_alerts: true });
    return data?.groups?.flatMap(({ rules }) => rules ?? []) ?? [];
  }

  lacksVmalert(): Promise<boolean> {
    return lacksVmalert(this.http);
  }

  /** Null where the server does no scraping of its own. */
  async targets(): Promise<Target[] | null> {
    return (await this.optional<{ activeTargets?: Target[] }>('targets', { state: 'active' }))?.activeTargets ?? null;
  }

  async version(): Promise<string | undefined> {
    return (await this.get<{ version?: string }>('status/buildinfo', {}).catch(() => undefined))?.version;
  }

  link(query: string, span: Span): string {
    const { http, uiUrl } = this;
    if (!proxiedUid(http.baseUrl)) return this.graphLink(encodeURIComponent(query), span);
    const range = { from: span.start * 1000, to: span.end * 1000 };
    return exploreLink({ http, uiUrl, settings: {} }, 'prometheus', [{ expr: query }], range);
  }

  /** For a series that carries its query. Grafana wants the query inside JSON, so its link is written out. */
  seriesLink(query: string, span: Span): string {
    return proxiedUid(this.http.baseUrl) ? this.link(query, span) : this.graphLink(QUERY_IN_LINK, span);
  }

  /** Prometheus 2 and 3, Thanos and VictoriaMetrics all open this form of address. */
  private graphLink(expression: string, { start, end }: Span): string {
    const until = new Date(end * 1000).toISOString().slice(0, 19).replace('T', '+');
    const range = `g0.range_input=${duration(end - start)}&g0.end_input=${until}`;
    return `${this.uiUrl}/graph?g0.expr=${expression}&g0.tab=0&${range}`;
  }

  /** Each is asked for once, so that one that hangs holds only one of the connection's slots. */
  private aid<Data>(path: string, parameters: QueryParameters): Promise<Data | undefined> {
    const note = ({ message }: Error): void =>
      this.addGap({
        en: `The metrics were read without /${path}: ${message}`,
        zh: `读取指标时缺少 /${path}：${message}`,
      });
    if (!this.aids.has(path)) this.aids.set(path, this.optional(path, parameters).catch(note));
    return this.aids.get(path) as Promise<Data | undefined>;
  }

  /** For the parts of the API that a relative, or a proxy before it, may not offer. */
  private optional<Data>(path: string, parameters: QueryParameters): Promise<Data | undefined> {
    return this.get<Data>(path, parameters).catch((error: unknown) => {
      if (error instanceof EgressError && NOT_OFFERED.includes(error.reply?.status ?? 0)) return undefined;
      throw error;
    });
  }

  private async list(path: string, period: Span, selectors: string[] = []): Promise<string[]> {
    const needs = this.rounded(period);
    return (await this.get<string[] | null>(path, { ...needs, 'match[]': selectors }, { needs })) ?? [];
  }

  private discovery(query: string, time: number): Promise<Answered<Result>> {
    return this.reads.one(discoveryAt(query, time), async () =>
      answerOf(await this.send<Result>('query', { query, time })),
    );
  }

  private async get<Data>(path: string, parameters: QueryParameters, about: Partial<Want> = {}): Promise<Data> {
    const want = { key: `${path} ${JSON.stringify(parameters)}`, lasting: path === 'metadata', ...about };
    return this.accept(await this.reads.one(want, async () => answerOf(await this.send<Data>(path, parameters))));
  }

  private async send<Data>(path: string, parameters: QueryParameters): Promise<Reply<Data>> {
    if (this.isStrict) return this.request<Data>(path, parameters);
    return this.request<Data>(path, { ...parameters, ...EXTRAS[path] }).catch((error: unknown) => {
      if (showsStrictness(this.http.baseUrl, error)) return this.request<Data>(path, parameters);
      throw error;
    });
  }

  private async request<Data>(path: string, parameters: QueryParameters): Promise<Reply<Data>> {
    this.requests++;
    const long = String(parameters.query ?? '').length > LONGEST_GET;
    const reply = await this.http.json<Reply<Data> | null>(`/api/v1/${path}`, {
      [long ? 'form' : 'query']: parameters,
      maxBytes: MAX_REPLY_BYTES,
      timeoutMs: TIMEOUTS_MS[path],
    });
    if (reply?.status !== 'success') {
      const said = reply?.error ?? 'something that is not a reply of the Prometheus API. Check the address.';
      throw new EgressError('malformed', `${new URL(this.http.baseUrl).host} answered: ${said}`);
    }
    shaped(OUTLINES[path.replace(/\/.*/, '')] ?? z.unknown(), reply.data, 'Prometheus');
    return reply;
  }
}
