import { labelValue, type Meaning } from '@inquest/catalogue';
import type { Alert, Labels } from '@inquest/contracts';

/** What one payload says of one alert. It is not redacted yet. Times are in milliseconds. */
export interface Reading {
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
  /** The sender's group. */
  group?: string;
  /** How many alerts the sender left out of the same notification. */
  truncated?: number;
  /** Silenced or inhibited at its sender. */
  suppressed?: boolean;
  /** Its sender reports changes and does not repeat, so silence means that it still fires. */
  awaitsEnd?: boolean;
  /** Its sender says that this is no new firing. */
  reminder?: boolean;
  /** What of it could not be read, though the alert is accepted. */
  warning?: string;
  /** Set when it came from a poll. */
  poll?: { sourceIds: string[]; partial: boolean; first: boolean };
  /** Kept here by `contentOf`. */
  content?: Content;
}

/** What may be stored and shown of a reading. */
export interface Content extends Pick<
  Alert,
  'name' | 'severity' | 'service' | 'source' | 'labels' | 'annotations' | 'context'
> {
  rank: number;
  json: Record<'labels' | 'annotations' | 'context', string>;
}

function firstOf(labels: Labels, names: readonly string[]): string | null {
  for (const name of names) if (Object.hasOwn(labels, name) && labels[name]) return labels[name];
  return null;
}

export const UNNAMED = 'Unnamed alert';
export const nameOf = (labels: Labels, annotations: Labels): string =>
  (labels.alertname || annotations.summary || annotations.title || UNNAMED).slice(0, 300);
export const severityOf = (labels: Labels): string | null => firstOf(labels, ['severity', 'Severity', 'priority']);
/** The plain name goes before an `exported_` one here, because open incidents are stored under its value. */
const labelOf = (meaning: Meaning, labels: Labels): string | null =>
  firstOf(labels, [meaning]) ?? labelValue(meaning, labels) ?? null;
export const serviceOf = (labels: Labels): string | null => labelOf('service', labels);
export const summaryOf = (annotations: Labels): string | null =>
  firstOf(annotations, ['summary', 'description', 'message']);
