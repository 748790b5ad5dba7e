// Top-1 on recorded faults when their metrics are read from a real Prometheus through the API, beside the engine's
// on the same metrics read from the files.
// Usage: live-accuracy SET... where each SET is a folder of snapshots with a truth.json.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { itemAt, type AnalysisInput, analyze } from '@inquest/analysis';
import type { InquestClient } from '@inquest/client';
import type { Analysis } from '@inquest/contracts';
import { readSnapshot } from '@inquest/snapshot';
import { Recording, required, startInquest, startPrometheus } from '@inquest/testing';

function metricsOnly(folder: string): Promise<AnalysisInput> {
  const names = ['alert.json', 'metrics.json', 'metrics.json.gz'].filter((name) => existsSync(join(folder, name)));
  return readSnapshot(names.map((name) => ({ name, bytes: readFileSync(join(folder, name)) })));
}

async function diagnoseLive(client: InquestClient, { alert, telemetry }: AnalysisInput): Promise<Analysis | null> {
  const recording = new Recording(0, { from: 0, to: 0, interval: 1 });
  for (const { name, labels, times, values } of telemetry.flatMap(({ metrics = [] }) => metrics)) {
    recording.add(
      name,
      labels,
      times.map((time, index) => [time / 1000, itemAt(values, index)]),
    );
  }
  const prometheus = await startPrometheus({ openMetrics: recording.openMetrics });
  try {
    const connection = await client.createConnection({ name: 'Prometheus', kind: 'prometheus', url: prometheus.url });
    const { id } = await client.startDiagnostic({ alert: required(alert, 'an alert') });
    const { analysis } = await client.waitForDiagnostic(id);
    await client.deleteConnection({ id: connection.id });
    return analysis;
  } finally {
    await prometheus.stop();
  }
}

/** A healthy case is right when nothing is blamed. */
const isRight = (analysis: Analysis | null, culprit: string | null): boolean =>
  culprit ? analysis?.suspects[0]?.name === culprit : analysis?.verdict === 'inconclusive';

async function main(sets: string[]): Promise<void> {
  if (!sets.length) throw new Error('Usage: live-accuracy SET...');
  const inquest = await startInquest();
  const rows: Record<string, Record<string, number>> = {};
  try {
    for (const set of sets) {
      const truth = JSON.parse(readFileSync(join(set, 'truth.json'), 'utf8')) as Record<
        string,
        { service: string | null }
      >;
      const cases = Object.entries(truth);
      const right = { offline: 0, live: 0 };
      for (const [name, { service }] of cases) {
        const input = await metricsOnly(join(set, name));
        const offline = analyze(input);
        const live = await diagnoseLive(inquest.client, input);
        right.offline += Number(isRight(offline, service));
        right.live += Number(isRight(live, service));
        if (isRight(offline, service) !== isRight(live, service)) {
          console.error(`${name}: ${service}; offline ${offline.suspects[0]?.name}, live ${live?.suspects[0]?.name}`);
        }
      }
      const percent = (count: number): number => Math.round((100 * count) / cases.length);
      rows[basename(set)] = {
        cases: cases.length,
        'offline %': percent(right.offline),
        'live %': percent(right.live),
        'points lost': percent(right.offline - right.live),
      };
    }
  } finally {
    await inquest.stop();
  }
  console.table(rows);
}

void main(process.argv.slice(2));
