import { firstLabel } from '@inquest/catalogue';
import type { Alert, Labels } from '@inquest/contracts';

/** One alert as its sender reported it, before redaction. Times are in milliseconds. */
export interface IncomingAlert {
  fingerprint: string;
  status: Alert['status'];
  startsAt: number | null;
  endsAt: number | null;
  /** Whether `startsAt` is the same in every resend. Otherwise it is only when this event happened. */
  stableStart: boolean;
  /** Every format puts the name, the severity and the service here, so that one filter serves all. */
  labels: Labels;
  annotations: Labels;
  context: Record<string, unknown>;
  source: string;
  /** The key of the group in which the sender put this alert. */
  group?: string;
  /** How many alerts the sender left out of the same notification. */
  truncated?: number;
  /** The alert is silenced or inhibited at its sender. */
  suppressed?: boolean;
  /** The sender reports only changes and never repeats, so the alert is still firing until an end arrives. */
  awaitsEnd?: boolean;
  /** The sender says that this is a reminder and not a new firing. */
  reminder?: boolean;
  /** Describes a part of the alert that could not be read. The alert is accepted anyway. */
  warning?: string;
  /** Set when it came from a poll. */
  poll?: { sourceIds: string[]; partial: boolean; first: boolean };
}

export const UNNAMED = 'Unnamed alert';
export const nameOf = (labels: Labels, annotations: Labels): string =>
  (labels.alertname || annotations.summary || annotations.title || UNNAMED).slice(0, 300);
export const severityOf = (labels: Labels): string | null =>
  firstLabel(labels, ['severity', 'Severity', 'priority']) ?? null;
export const summaryOf = (annotations: Labels): string | null =>
  firstLabel(annotations, ['summary', 'description', 'message']) ?? null;
