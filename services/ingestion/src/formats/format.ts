import type { AlertMapping, Labels, SeverityLevel } from '@inquest/contracts';
import { fingerprintOf } from '../alerts/fingerprint';
import { severityOf, type IncomingAlert } from '../alerts/incoming-alert';
import type { Body } from './body';
import { present, type Fields } from './fields';

export type Headers = Record<string, string>;

export interface Batch {
  items: unknown[];
  /** Null for an event that is understood but is no alert, such as a comment. Throws `Unreadable`. */
  read(item: unknown): IncomingAlert | null;
  truncated?: number;
  /** An SNS topic asks for this link to be opened. */
  subscription?: { topic: string; link: string };
}

export interface Format {
  /** Throws `Unreadable` when the payload as a whole is not of this format. */
  open(payload: unknown, options: { source: string; mapping?: AlertMapping | null }): Batch;
  isSigned?(body: Body, headers: Headers, secret: string): boolean;
}

export interface AlertEvent extends Pick<IncomingAlert, 'suppressed' | 'awaitsEnd' | 'reminder'> {
  /** What the sender calls this alert, the same in each of its events. */
  identity: Labels;
  resolved: boolean;
  name: string | null;
  severity?: string | null;
  /** The severity to assume when neither the event nor its labels give one. */
  impliedSeverity?: SeverityLevel | undefined;
  service?: string | null;
  summary?: string | null;
  url?: string | null;
  startsAt: number | null;
  endsAt: number | null;
  labels?: Labels;
  annotations?: Labels;
  context: Fields;
}

/** Builds an incoming alert for a sender that reports events. Alertmanager reports states instead. */
export function incomingAlertOf(event: AlertEvent, source: string): IncomingAlert {
  const { name, service, summary, url, resolved, suppressed, awaitsEnd, reminder } = event;
  const severity = event.severity ?? (severityOf(event.labels ?? {}) ? null : event.impliedSeverity);
  return {
    fingerprint: fingerprintOf(event.identity),
    status: resolved ? 'resolved' : 'firing',
    startsAt: event.startsAt,
    endsAt: resolved ? event.endsAt : null,
    stableStart: false,
    labels: { ...event.labels, ...present({ alertname: name, severity, service }) },
    annotations: { ...event.annotations, ...present({ summary }) },
    context: { ...event.context, ...present({ generatorURL: url }) },
    source,
    suppressed,
    awaitsEnd,
    reminder,
  };
}
