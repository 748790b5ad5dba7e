// Time and peak memory of `inquest analyze` at the stated sizes, and at a tenth of them to show that cost is linear.
// Usage: rca-scale [metrics|spans|logs]...
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { itemAt, type AnalysisInput, type Telemetry } from '@inquest/analysis';
import { writeSnapshot } from '@inquest/snapshot';
import { simulateIncident } from '@inquest/testing';
import { unzipSync } from 'fflate';

const SIZES = { metrics: 100_000, spans: 1_000_000, logs: 1_000_000 };
type Signal = keyof typeof SIZES;

const MEASURED = `
const command = require(${JSON.stringify(join(__dirname, '../infra/src/cli/analyze.js'))});
command.run(['--json', process.argv[1]]).then(() => console.log(JSON.stringify(process.resourceUsage())));`;

/** A simulated incident has one piece of telemetry. */
function signalOf<Name extends Signal>({ telemetry }: AnalysisInput, signal: Name): NonNullable<Telemetry[Name]> {
  const found = telemetry[0]?.[signal];
  if (!found) throw new Error(`The simulation has no ${signal}.`);
  return found;
}

/** One simulated system of 120 steps, and copies of its series under other services' names. */
function manySeries(size: number): { input: AnalysisInput; culprit: string | null } {
  const scenario = { seed: 1, services: 30, before: 1680, after: 120, step: 15, requestsPerSecond: 2 };
  const incident = simulateIncident({ ...scenario, fault: 'cpu' });
  const quiet = signalOf(simulateIncident({ ...scenario, fault: null }).input, 'metrics');
  const metrics = signalOf(incident.input, 'metrics');
  for (let index = 0; metrics.length < size; index++) {
    const series = itemAt(quiet, index % quiet.length);
    const suffix = `-copy${Math.floor(index / quiet.length)}`;
    metrics.push({ ...series, labels: { service: series.labels.service + suffix, pod: series.labels.pod + suffix } });
  }
  for (const series of metrics) series.values = series.values.map((value) => Number(value.toPrecision(7)));
  return incident;
}

function manyEvents(signal: 'spans' | 'logs', size: number): { input: AnalysisInput; culprit: string | null } {
  const simulate = (requestsPerSecond: number): ReturnType<typeof simulateIncident> =>
    simulateIncident({ seed: 1, fault: 'errors', services: 30, requestsPerSecond, signals: [signal, 'calls'] });
  const incident = simulate(size / signalOf(simulate(1).input, signal).length);
  // Exporters batch by pod.
  signalOf(incident.input, signal).sort(({ pod: a = '' }, { pod: b = '' }) => (a < b ? -1 : a > b ? 1 : 0));
  return incident;
}

function measure(signal: Signal, size: number, folder: string): Record<string, unknown> {
  const { input, culprit } = signal === 'metrics' ? manySeries(size) : manyEvents(signal, size);
  const path = mkdtempSync(join(folder, signal));
  for (const [name, bytes] of Object.entries(unzipSync(writeSnapshot(input)))) writeFileSync(join(path, name), bytes);
  const started = performance.now();
  const output = execFileSync(process.execPath, ['-e', MEASURED, path], { encoding: 'utf8', maxBuffer: 2 ** 30 });
  const seconds = (performance.now() - started) / 1000;
  const [analysis, resources] = output.trim().split('\n') as [string, string];
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(resources) as NodeJS.ResourceUsage;
  const cpu = Number(((userCPUTime + systemCPUTime) / 1e6).toFixed(1));
  const right = (JSON.parse(analysis) as { suspects: { name: string }[] }).suspects[0]?.name === culprit;
  return {
    signal,
    count: signalOf(input, signal).length,
    seconds: +seconds.toFixed(2),
    'CPU s': cpu,
    MB: Math.round(maxRSS / 1024),
    right,
  };
}

const folder = mkdtempSync(join(tmpdir(), 'rca-scale-'));
try {
  const signals = (process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SIZES)) as Signal[];
  console.table(signals.flatMap((signal) => [10, 1].map((part) => measure(signal, SIZES[signal] / part, folder))));
} finally {
  rmSync(folder, { recursive: true });
}
