import { createHash } from 'node:crypto';
import type { AnalysisInput, Telemetry } from '@inquest/analysis';
import { escapeRegex } from '@inquest/quoting';

/** A healthy case has no culprit. */
export interface Labelled {
  input: AnalysisInput;
  culprit: string | null;
}

/** Makes a recorded case harder. */
export type Condition = (recorded: Labelled) => Labelled;

const ofInput =
  (change: (input: AnalysisInput) => Partial<AnalysisInput>): Condition =>
  ({ input, culprit }) => ({ input: { ...input, ...change(input) }, culprit });

const ofTelemetry = (change: (telemetry: Telemetry, input: AnalysisInput) => Telemetry): Condition =>
  ofInput((input) => ({ telemetry: input.telemetry.map((each) => ({ ...each, ...change(each, input) })) }));

const retitled = (alertname: string, service?: string): Condition =>
  ofInput((input) => ({ service: service ?? input.service, alert: { labels: { alertname }, annotations: {} } }));

/** The recorded fault is not what such an alert is about, so naming it is a false alarm. */
const unrelated =
  (condition: Condition): Condition =>
  (recorded) => ({ ...condition(recorded), culprit: null });

function upTo(end: number, { metrics, spans, logs, changes }: Telemetry): Telemetry {
  return {
    metrics: metrics?.map((series) => {
      const times = series.times.filter((time) => time <= end);
      return { ...series, times, values: series.values.slice(0, times.length) };
    }),
    spans: spans?.filter(({ start }) => start <= end),
    logs: logs?.filter(({ time }) => time <= end),
    changes: changes?.filter(({ time }) => Date.parse(time) <= end),
  };
}

const alertAtTheEnd = ofInput(({ telemetry, noticedAt, alert }) => {
  const series = telemetry.flatMap(({ metrics = [] }) => metrics);
  const end = series.reduce((latest, { times }) => Math.max(latest, times.at(-1) ?? 0), noticedAt);
  return { noticedAt: end, alert: alert && { ...alert, startsAt: new Date(end).toISOString() } };
});

function servicesIn({
  metrics = [],
  spans = [],
  logs = [],
  changes = [],
  calls = [],
}: Telemetry): (string | undefined)[] {
  return [
    ...metrics.flatMap(({ labels }) => [labels.service, labels.client, labels.server]),
    ...[...spans, ...logs, ...changes].map(({ service }) => service),
    ...calls.flatMap(({ client, server }) => [client, server]),
  ];
}

/**
 * Gives every service a meaningless name, wherever its name appears as a word: in labels, pods, spans and log lines.
 */
const renamed: Condition = (recorded) => {
  const names = [...new Set(recorded.input.telemetry.flatMap(servicesIn))].flatMap((name) => name || []);
  if (names.length === 0) return recorded;
  const longestFirst = names.sort((a, b) => b.length - a.length).map(escapeRegex);
  const anyName = new RegExp(`(?<![A-Za-z0-9_])(${longestFirst.join('|')})(?![A-Za-z0-9_])`, 'g');
  const disguise = (name: string): string => `app${createHash('sha256').update(name).digest('hex').slice(0, 6)}`;
  const disguises = new Map(names.map((name) => [name, disguise(name)]));
  const rename = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? value.replace(anyName, (name) => disguises.get(name) ?? name) : value;
  return JSON.parse(JSON.stringify(recorded, rename)) as Labelled;
};

export const MAIN_CONDITIONS: Record<string, Condition> = {
  'alert at the end, renamed': (recorded) => renamed(alertAtTheEnd(recorded)),
};

export const MORE_CONDITIONS: Record<string, Condition> = {
  renamed,
  'alert 90 s later': ofInput(({ noticedAt }) => ({ noticedAt: noticedAt + 90_000 })),
  'data ends 1 min after the alert': ofTelemetry((telemetry, { noticedAt }) => upTo(noticedAt + 60_000, telemetry)),
  'no calls.json': ofTelemetry(() => ({ calls: [] })),
  'no traces or logs': ofTelemetry(() => ({ spans: [], logs: [] })),
  'an alert whose name says nothing': retitled('Monitor 17'),
  'an alert about a disk': unrelated(retitled('DiskAlmostFull')),
  'an alert about an unseen service': unrelated(retitled('HighErrorRate', 'unseen')),
};
