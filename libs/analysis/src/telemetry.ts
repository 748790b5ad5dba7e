import type { CustomCheck } from '@inquest/catalogue';
import type { AlertInput, Change, Declaration, LocalText } from '@inquest/contracts';
import type { ClusterState } from './cluster/model/state';
import type { DatabaseState } from './databases/state';
import type { AlertContext } from './alert-context';
import type { SpanTable } from './traces/span-table';
import type { MetricSeries } from './series';
import type { LogRecord, Span } from './events/records';

/** The name of the series in which a log store counts a service's error lines. */
export const LOG_ERRORS = 'log_errors:rate';

/** Says what was left unread. */
export interface TelemetryGap extends LocalText {
  /** The id of the technology or the admin's check that it concerns, if it concerns only one. */
  technology?: string;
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
  /** The signals that were cut short. They cannot prove that something is new or gone. */
  truncated?: ('metrics' | 'spans' | 'logs')[];
  /** What a budget or a partial response cut off. */
  gaps?: TelemetryGap[];
  /** The technologies that the source has, and that were not read or not whole. */
  unread?: string[];
  page?: AlertContext;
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
