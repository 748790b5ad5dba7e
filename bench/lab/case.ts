/** An alert as Alertmanager's webhook sends it. */
export interface WebhookAlert {
  status: string;
  labels: Record<string, string>;
  annotations: Record<string, string>;
  startsAt: string;
  endsAt: string;
  generatorURL: string;
  fingerprint?: string;
}

/** One entry of a recording's `cases.json`: an alert or a question, and the right answer to it. */
export interface Case {
  id: string;
  alert?: WebhookAlert;
  query?: string;
  faultStart: string | null;
  diagnosedAt: string;
  /** Every fair name of the culprit. A healthy case has none. */
  names: string[];
  mechanism: string;
  /** A lenient pattern for the mechanism. */
  words?: string;
  /** Where a person would see the fault, with the value before it and at the diagnosis. */
  seenIn?: string;
}
