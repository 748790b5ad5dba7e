import type { AnalysisInput, Telemetry } from '@inquest/analysis';
import type { Change } from '@inquest/contracts';
import { MAX_UNPACKED_BYTES, openParts, type SnapshotFile } from './files';
import { at, isoTime, type JsonObject, list, object, parseJson, SnapshotError, text } from './json';
import { readAlert, readManifest } from './manifest';
import { readMatrix } from './matrix';
import { readLogs, readSpans } from './otlp';

function entries<Entry>(read: (json: JsonObject) => Entry): (bytes: Uint8Array) => Entry[] {
  return (bytes) =>
    list(parseJson(bytes), 'the file').map((json, index) => at(`entry ${index + 1}`, () => read(object(json, 'it'))));
}

const readCalls = entries((json) => ({ client: text(json.client, 'client'), server: text(json.server, 'server') }));
const readChanges = entries((json): Change => ({
  time: isoTime(json.time, 'time'),
  service: text(json.service, 'service').trim(),
  kind: text(json.kind ?? 'deploy', 'kind'),
  description: text(json.description ?? '', 'description'),
}));

function endOfData({ metrics = [], spans = [], logs = [] }: Telemetry): number {
  let end = -Infinity;
  for (const { times } of metrics) end = Math.max(end, times.at(-1) ?? end);
  for (const { start } of spans) end = Math.max(end, start);
  for (const { time } of logs) end = Math.max(end, time);
  if (end === -Infinity) throw new SnapshotError('The snapshot has neither an alert with a start nor any telemetry.');
  return end;
}

/** Reads loose files, gzipped or not, or a zip of them. Fails with a `SnapshotError` that names the file and the place. */
export async function readSnapshot(
  files: SnapshotFile[],
  maxUnpackedBytes = MAX_UNPACKED_BYTES,
): Promise<AnalysisInput> {
  const parts = openParts(files, maxUnpackedBytes);
  const alert = parts.whole('alert.json', (bytes) => readAlert(parseJson(bytes))) ?? null;
  const telemetry: Telemetry = {
    metrics: parts.whole('metrics.json', readMatrix),
    spans: await parts.lines('traces.jsonl', readSpans),
    logs: await parts.lines('logs.jsonl', readLogs),
    changes: parts.whole('changes.json', readChanges),
    calls: parts.whole('calls.json', readCalls),
  };
  const recorded = parts.whole('manifest.json', (bytes) => readManifest(parseJson(bytes), telemetry));
  if (recorded) return { ...recorded, alert };
  return {
    alert,
    relatedAlerts: [],
    service: alert?.service ?? alert?.labels.service ?? null,
    query: null,
    noticedAt: alert?.startsAt ? Date.parse(alert.startsAt) : endOfData(telemetry),
    until: null,
    telemetry: [telemetry],
  };
}
