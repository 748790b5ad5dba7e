import { gzipSync } from 'node:zlib';
import type { AnalysisInput } from '@inquest/analysis';
import { zipSync } from 'fflate';
import { joinInputs, writeManifest } from './manifest';
import { writeMatrix } from './matrix';
import { writeLogs, writeSpans } from './otlp-writer';

const pretty = (value: unknown): Uint8Array => Buffer.from(`${JSON.stringify(value, null, 2)}\n`);

/**
 * Writes a zip that `readSnapshot` turns back into the same input, packed or unpacked. Times are kept to the
 * microsecond.
 */
export function writeSnapshot(input: AnalysisInput): Uint8Array {
  const { metrics, spans, logs, changes, calls } = joinInputs(input.telemetry);
  const files: Record<string, Uint8Array> = { 'manifest.json': pretty(writeManifest(input)) };
  if (input.alert) files['alert.json'] = pretty(input.alert);
  if (metrics?.length) files['metrics.json.gz'] = gzipSync(writeMatrix(metrics));
  if (spans?.length) files['traces.jsonl.gz'] = gzipSync(writeSpans(spans));
  if (logs?.length) files['logs.jsonl.gz'] = gzipSync(writeLogs(logs));
  if (changes?.length) files['changes.json'] = pretty(changes);
  if (calls?.length) files['calls.json'] = pretty(calls);
  // The large files are already compressed, by a faster implementation than the zip library's.
  return zipSync(files, { level: 0 });
}
