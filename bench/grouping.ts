// Replays the ALERTS series of recordings through a running Inquest, with its own diagnoses, and scores the incidents.
// Usage: grouping FOLDER... [--cases]
//   --cases  prints every outage, and not only those that were missed
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { groupBy } from '@inquest/analysis';
import { startInquest } from '@inquest/testing';
import { replay } from './accuracy/replay';
import { type Firing, firingsIn } from './grouping/firings';
import { play } from './grouping/play';
import type { Case } from './lab/case';

interface Placed {
  outage: string;
  name: string;
  incidentId: string;
  headline: string | null;
}

const PLACED = `SELECT alert.name, alert.starts_at AS "startsAt", alert.incident_id AS "incidentId", diagnostic.headline
  FROM alerts AS alert JOIN incidents AS incident ON incident.id = alert.incident_id
  LEFT JOIN diagnostics AS diagnostic ON diagnostic.id = incident.diagnostic_id ORDER BY alert.starts_at`;

async function run(folder: string): Promise<Placed[]> {
  const cases = JSON.parse(readFileSync(join(folder, 'cases.json'), 'utf8')) as Case[];
  const source = await replay(folder);
  const inquest = await startInquest();
  try {
    const firings = await firingsIn(source.url, cases);
    await inquest.client.createConnection({ name: 'Metrics', kind: 'prometheus', url: source.url });
    // The lab has more outages in an hour than the cap allows for.
    await inquest.client.updateIncidentRules({ hourlyCap: 1000 });
    await play(inquest, firings);
    const outageAt = new Map(firings.map(({ startedAt, outage }: Firing) => [startedAt, outage]));
    const alerts = await inquest.sql<Omit<Placed, 'outage'> & { startsAt: Date }>(PLACED);
    if (alerts.length !== firings.length)
      throw new Error(`${firings.length} alerts were sent, and ${alerts.length} placed.`);
    return alerts.map((alert) => ({ ...alert, outage: outageAt.get(alert.startsAt.getTime()) ?? '' }));
  } finally {
    await Promise.all([inquest.stop(), source.stop()]);
  }
}

function score(set: string, placed: Placed[], printsAll: boolean): void {
  const outages = groupBy(placed, ({ outage }) => outage);
  const incidents = groupBy(placed, ({ incidentId }) => incidentId);
  const outagesIn = (incidentId: string): string[] => [
    ...new Set(incidents.get(incidentId)?.map(({ outage }) => outage)),
  ];
  let whole = 0;
  for (const [outage, alerts] of outages) {
    const parts = groupBy(alerts, ({ incidentId }) => incidentId);
    if (parts.size === 1) whole++;
    const isRight = parts.size === 1 && [...parts.keys()].every((id) => outagesIn(id).length === 1);
    if (isRight && !printsAll) continue;
    for (const [id, part] of parts) {
      const others = outagesIn(id).filter((other) => other !== outage);
      const names = part.map(({ name }) => name).join(', ');
      console.log(
        `  ${isRight ? 'ok  ' : 'MISS'} ${outage}: ${names}${others.length ? ` (with ${others.join(', ')})` : ''} | ${part[0]?.headline}`,
      );
    }
  }
  const mixed = [...incidents.keys()].filter((id) => outagesIn(id).length > 1).length;
  console.log(
    `${set}: ${placed.length} alerts; ${whole} of ${outages.size} outages are one incident; ${mixed} of ${incidents.size} incidents hold more than one outage`,
  );
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { cases: { type: 'boolean', default: false } },
  });
  const folders = positionals.length
    ? positionals
    : ['parcels', 'tickets'].map((name) => join('bench/lab/recordings', name));
  for (const folder of folders) score(basename(folder), await run(folder), values.cases);
}

main().catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
