// Writes a recording of made-up healthy systems, in which any named cause is a false alarm. `accuracy` scores it.
// Usage: healthy FOLDER [SEED]
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { requirePrograms, run } from '@inquest/programs';
import { Random, Recording } from '@inquest/testing';
import { addHealthySystem, HISTORY, SERVICES } from './healthy/system';
import type { Case } from './lab/case';

const SYSTEMS = 8;
const MOMENTS = 5;
const ZERO = Date.parse('2026-01-01T00:00:00Z') / 1000;
/** Far enough apart that no diagnosis sees two systems. */
const SPACING = 6 * 3600;

const iso = (second: number): string => new Date((ZERO + second) * 1000).toISOString();

function casesAt(id: string, second: number, random: Random): Case[] {
  const service = random.pick(SERVICES);
  const healthy = { faultStart: null, diagnosedAt: iso(second), names: [], mechanism: 'healthy' };
  const labels = { alertname: random.pick(['HighLatency', 'HighErrorRate']), namespace: 'prod', service };
  const alert = { status: 'firing', labels, annotations: {}, startsAt: iso(second - 10), endsAt: '', generatorURL: '' };
  return [
    { ...healthy, id: `${id}.anything`, query: 'Is anything wrong?' },
    { ...healthy, id: `${id}.service`, query: `Is anything wrong with ${service}?` },
    { ...healthy, id: `${id}.false-page`, alert },
  ];
}

async function main([folder, seed = '1']: string[]): Promise<void> {
  if (!folder) throw new Error('Usage: healthy FOLDER [SEED]');
  const { promtool } = await requirePrograms('promtool');
  const random = new Random(Number(seed));
  const cases: Case[] = [];
  mkdirSync(folder, { recursive: true });
  for (let system = 0; system < SYSTEMS; system++) {
    const start = system * SPACING;
    const interval = random.pick([15, 30]);
    const recording = new Recording(ZERO, { from: start, to: start + HISTORY, interval });
    addHealthySystem(recording, start, interval, random);
    const samples = join(folder, 'samples.txt');
    writeFileSync(samples, recording.openMetrics);
    await run(promtool, ['tsdb', 'create-blocks-from', 'openmetrics', samples, join(folder, 'tsdb')]);
    rmSync(samples);
    for (let moment = 0; moment < MOMENTS; moment++) {
      cases.push(...casesAt(`system-${system}-${moment}`, start + Math.round(random.between(4000, HISTORY)), random));
    }
  }
  writeFileSync(join(folder, 'api.json'), '{}');
  writeFileSync(join(folder, 'cases.json'), JSON.stringify(cases));
}

void main(process.argv.slice(2));
