import type { AnalysisInput, AnyTelemetry, Span, SpanTable, Telemetry } from '@inquest/analysis';
import { clusterState } from '@inquest/analysis/cluster';
import type { AlertInput } from '@inquest/contracts';
import {
  epochMs,
  finite,
  isoTime,
  type JsonObject,
  list,
  object,
  refuse,
  SnapshotError,
  text,
  textRecord,
} from './json';
import { checkPage } from './page';

// The other files hold all inputs end to end. `manifest.json` says where each one ends, and what was asked.

const SIGNALS = ['metrics', 'spans', 'logs', 'changes', 'calls'] as const;
const VERSION = 1;

export function readAlert(json: unknown): AlertInput {
  const body = object(json, 'an alert');
  if (Array.isArray(body.alerts)) throw new SnapshotError('it holds a whole webhook; keep one entry of its "alerts"');
  const { generatorURL, ...alert } = body;
  for (const key of ['name', 'service', 'summary']) if (alert[key] != null) text(alert[key], key);
  return {
    ...alert,
    ...(generatorURL !== undefined && { context: { generatorURL } }),
    ...(alert.startsAt != null && { startsAt: isoTime(alert.startsAt, 'startsAt') }),
    labels: textRecord(alert.labels, 'labels'),
    annotations: textRecord(alert.annotations, 'annotations'),
  };
}

export function joinInputs(inputs: Telemetry[]): Telemetry {
  const joined = SIGNALS.map((signal) => [signal, inputs.flatMap((input): unknown[] => input[signal] ?? [])]);
  return Object.fromEntries(joined) as Telemetry;
}

export function writeManifest({ alert: _alert, telemetry, ...question }: AnalysisInput): JsonObject {
  const inputs = telemetry.map((input) => ({
    ...input,
    ...Object.fromEntries(SIGNALS.map((signal) => [signal, input[signal]?.length])),
  }));
  return { version: VERSION, ...question, inputs };
}

/** What an input holds beside its signals. */
function checkNotes({ truncated, gaps, page, cluster }: JsonObject): void {
  for (const signal of list(truncated ?? [], 'truncated'))
    if (!SIGNALS.slice(0, 3).includes(signal as 'spans')) refuse('truncated', 'metrics, spans or logs', signal);
  for (const gap of list(gaps ?? [], 'gaps'))
    for (const key of ['en', 'zh']) text(object(gap, 'a gap')[key], `a gap's ${key}`);
  if (page !== undefined) checkPage(page);
  const [issue] = clusterState.optional().safeParse(cluster).error?.issues ?? [];
  if (issue) throw new SnapshotError(`${['cluster', ...issue.path].join('.')}: ${issue.message}`);
}

function splitInputs<Joined extends AnyTelemetry>(inputs: unknown[], joined: Joined): Joined[] {
  const split = inputs.map((input) => ({ ...object(input, 'an input') }));
  split.forEach(checkNotes);
  for (const signal of SIGNALS) {
    const items = joined[signal] ?? [];
    let taken = 0;
    for (const input of split) {
      if (input[signal] !== undefined) input[signal] = items.slice(taken, (taken += finite(input[signal], signal)));
    }
    if (taken !== items.length) {
      const remedy = 'restore the files, or delete the manifest to analyse them as they are';
      throw new SnapshotError(`it lists ${taken} ${signal} but the snapshot has ${items.length}; ${remedy}`);
    }
  }
  return split as unknown as Joined[];
}

export function readManifest<Spans extends Span[] | SpanTable>(
  json: unknown,
  joined: Telemetry<Spans>,
): Omit<AnalysisInput<Spans>, 'alert'> {
  const { version, inputs, ...question } = object(json, 'the manifest');
  if (version !== VERSION) refuse('version', String(VERSION), version);
  return {
    ...question,
    relatedAlerts: list(question.relatedAlerts ?? [], 'relatedAlerts').map(readAlert),
    service: question.service == null ? null : text(question.service, 'service'),
    query: question.query == null ? null : text(question.query, 'query'),
    noticedAt: epochMs(question.noticedAt, 'noticedAt'),
    until: question.until == null ? null : epochMs(question.until, 'until'),
    telemetry: splitInputs(list(inputs, 'inputs'), joined),
  };
}
