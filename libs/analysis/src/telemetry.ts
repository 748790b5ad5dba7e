import type { CustomCheck } from '@inquest/catalogue';
import type { AlertInput, Change, Declaration, Labels, LocalText } from '@inquest/contracts';
import type { ClusterState } from './cluster/model/state';
import type { DatabaseState } from './databases/state';
import type { Page } from './page';
import type { SpanTable } from './traces/span-table';

// Times are milliseconds since the epoch, and durations are milliseconds. All of this is plain JSON.

export interface MetricSeries {
  name: string;
  /** Connectors translate their own label names to `cluster`, `namespace`, `service`, `pod`, `node`, `client` and `server`. */
  labels: Labels;
  /** As the source declares them. Without them the name decides. */
  type?: 'counter' | 'gauge';
  unit?: string;
  /**
   * Set for a signal of the catalogue, which gives its entity, role and unit. Its labels may also hold `address` (the
   * entity's own), `entity` (its name), and for a call `slot` and `system`.
   */
  technology?: string;
  signal?: string;
  /** Ascending, with finite values only: a missing sample is left out. */
  times: number[];
  values: number[];
  /** The query that gives this series, and that query in the source's own UI. */
  query?: string;
  link?: string;
}

/** The name of the series in which a log store counts a service's error lines. */
export const LOG_ERRORS = 'log_errors:rate';

export type Points = Pick<MetricSeries, 'times' | 'values'>;

/** Who wrote a span or a log line. */
export interface Origin {
  service: string;
  pod?: string;
  cluster?: string;
  namespace?: string;
}

export interface Span extends Origin {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  kind?: 'client' | 'server' | 'producer' | 'consumer' | 'internal';
  /** For a client span, the name or address of what it calls. */
  peer?: string;
  start: number;
  duration: number;
  error?: boolean;
}

export interface LogRecord extends Origin {
  time: number;
  level?: string;
  message: string;
  traceId?: string;
  spanId?: string;
}

/** What one tool call or one snapshot gave. */
export interface Telemetry<Spans = Span[]> {
  metrics?: MetricSeries[];
  spans?: Spans;
  logs?: LogRecord[];
  changes?: Change[];
  calls?: { client: string; server: string }[];
  /** What people have said of the system. */
  declarations?: Declaration[];
  /** The admins' checks whose signals are among `metrics`. */
  checks?: CustomCheck[];
  /** Signals of which this is only a part. They prove nothing new or gone. */
  truncated?: ('metrics' | 'spans' | 'logs')[];
  /** What a budget or a partial response cut off. */
  gaps?: LocalText[];
  /** The technologies that the source has, and that were not read or not whole. */
  unread?: string[];
  page?: Page;
  cluster?: ClusterState;
  databases?: DatabaseState[];
}

export interface AnalysisInput<Spans = Span[]> {
  alert: AlertInput | null;
  /** Other alerts of the same incident. */
  relatedAlerts: AlertInput[];
  /** The service that shows the symptom, if it is known. */
  service: string | null;
  /** A person's question, which may name a service. */
  query: string | null;
  /** The alert's start, or the start of the range that was asked about. */
  noticedAt: number;
  /** The end of the range that was asked about. */
  until: number | null;
  /** A finding's `source` is a position in this list. */
  telemetry: Telemetry<Spans>[];
}

/** What the engine takes: the same, or with spans in a table, which is no JSON and cannot be stored. */
export type AnyTelemetry = Telemetry<Span[] | SpanTable>;
export type AnyInput = AnalysisInput<Span[] | SpanTable>;
