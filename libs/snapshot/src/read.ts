import {
  type AnalysisInput,
  type AnyTelemetry,
  type LogRecord,
  type Span,
  SpanTable,
  type Telemetry,
} from '@inquest/analysis';
import { serviceOfAlert } from '@inquest/catalogue';
import { changeDetails, type LocalText } from '@inquest/contracts';
import { z } from 'zod';
import { isoTime } from './fields';
import { MAX_UNPACKED_BYTES, openParts, type SnapshotFile } from './files';
import { at, checked, parseJson, SnapshotError } from './json';
import { readAlert, readManifest } from './manifest';
import { readMatrix } from './matrix';
import { addLogs, addSpans } from './otlp';

function entries<Schema extends z.ZodType>(schema: Schema): (bytes: Uint8Array) => z.output<Schema>[] {
  return (bytes) =>
    checked(z.array(z.unknown()), parseJson(bytes)).map((json, index) =>
      at(`entry ${index + 1}`, () => checked(schema, json)),
    );
}

const textOr = (usual: string): z.ZodType<string> =>
  z
    .string()
    .nullish()
    .transform((text) => text ?? usual);

const readCalls = entries(z.object({ client: z.string(), server: z.string() }));
const readChanges = entries(
  z.object({
    time: isoTime,
    service: z.string().trim(),
    kind: textOr('deploy'),
    description: textOr(''),
    ...changeDetails.shape,
  }),
);

function endOfData({ metrics = [], spans = [], logs = [] }: AnyTelemetry): number {
  let end = -Infinity;
  for (const { times } of metrics) end = Math.max(end, times.at(-1) ?? end);
  const table = SpanTable.of(spans);
  for (const start of table.start.slice(0, table.length)) end = Math.max(end, start);
  for (const { time } of logs) end = Math.max(end, time);
  if (end === -Infinity) throw new SnapshotError('The snapshot has neither an alert with a start nor any telemetry.');
  return end;
}

/** A failed export leaves an empty file, which must be reported as a gap and not read as a healthy system. */
function emptyFiles({ metrics, spans, logs }: AnyTelemetry): LocalText[] {
  return Object.entries({ 'metrics.json': metrics, 'traces.jsonl': spans, 'logs.jsonl': logs })
    .filter(([, items]) => items?.length === 0)
    .map(([name]) => ({ en: `The snapshot's ${name} holds no data.`, zh: `快照中的 ${name} 没有任何数据。` }));
}

function read<Spans extends Span[] | SpanTable>(
  files: SnapshotFile[],
  maxUnpackedBytes: number,
  spans: Spans,
): AnalysisInput<Spans> {
  const parts = openParts(files, maxUnpackedBytes);
  const alert = parts.whole('alert.json', (bytes) => readAlert(parseJson(bytes))) ?? null;
  const telemetry: Telemetry<Spans> = {
    metrics: parts.whole('metrics.json', readMatrix),
    spans: parts.lines('traces.jsonl', spans, addSpans),
    logs: parts.lines('logs.jsonl', [] as LogRecord[], addLogs),
    changes: parts.whole('changes.json', readChanges),
    calls: parts.whole('calls.json', readCalls),
  };
  const recorded = parts.whole('manifest.json', (bytes) => readManifest(parseJson(bytes), telemetry));
  if (recorded) return { ...recorded, alert };
  // Senders write the year 1 for "unknown".
  const startsAt = Date.parse(alert?.startsAt ?? '');
  return {
    alert,
    relatedAlerts: [],
    service: alert && serviceOfAlert(alert),
    query: null,
    noticedAt: startsAt > 0 ? startsAt : endOfData(telemetry),
    until: null,
    telemetry: [{ ...telemetry, gaps: emptyFiles(telemetry) }],
  };
}

/**
 * Reads loose files, gzipped or not, or a zip of them. Fails with a `SnapshotError` that names the file and the place.
 */
export const readSnapshot = async (
  files: SnapshotFile[],
  maxUnpackedBytes = MAX_UNPACKED_BYTES,
): Promise<AnalysisInput> => read<Span[]>(files, maxUnpackedBytes, []);

/** Reads a snapshot with less memory, when it will only be analysed and not stored. */
export const readForAnalysis = async (files: SnapshotFile[]): Promise<AnalysisInput<SpanTable>> =>
  read(files, MAX_UNPACKED_BYTES, new SpanTable());
