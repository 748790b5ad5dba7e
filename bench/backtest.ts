// A backtest of a fleet whose services turn slow in turn, timed from its start to its last verdict.
// Usage: backtest [SERVICES] [OUTAGES]   By default 50 and 100.
import { loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Labels } from '@inquest/contracts';
import { startInquest, startPrometheus, type Curve } from '@inquest/testing';
import { metersOf, type Meter } from './intake/meters';
import { ALERT_RULE, nameOf, pathFrom, sendFleet } from './live/fleet';
import { RemoteRecording } from './live/remote-write';

// All in seconds. A fault lasts half of the time until the next, and its alert fires a minute into it.
const SPACING = 300;
const LEAD_IN = 4500;
const INTERVAL = 30;
/** Prometheus takes no sample that is an hour older than its newest, so the history is sent in shorter slices. */
const SLICE = 3000;

const totals = new Map<string, number>();

/** Its counters go on from where the slice before left them. */
class Slice extends RemoteRecording {
  override counter(name: string, labels: Labels, rate: Curve): void {
    const key = name + JSON.stringify(labels);
    let total = totals.get(key) ?? 0;
    this.gauge(name, labels, (second) => (total += INTERVAL * (typeof rate === 'number' ? rate : (rate(second) ?? 0))));
    totals.set(key, total);
  }
}

/** Resolves to the culprit of each outage, by the time at which its alert fired. */
async function loadHistory(url: string, size: number, count: number): Promise<Map<number, string>> {
  const length = count * SPACING;
  const zero = Math.floor(Date.now() / 1000) - length;
  const paths = Array.from({ length: count }, (_, nth) => pathFrom(size - 1 - ((nth * 7) % Math.ceil(size / 2))));
  const pathAt = (second: number): number[] =>
    (second % SPACING < SPACING / 2 && paths[Math.floor(second / SPACING)]) || [];
  for (let from = -LEAD_IN; from < length; from += SLICE) {
    const slice = new Slice(zero, { from, to: Math.min(from + SLICE, length) - INTERVAL, interval: INTERVAL });
    for (const index of new Set(paths.map(([, caller]) => caller ?? 0))) {
      const labels = { alertname: 'Slow', alertstate: 'firing', service: nameOf(index), severity: 'critical' };
      slice.gauge('ALERTS', labels, (second) => (pathAt(second)[1] === index && second % SPACING >= 60 ? 1 : null));
    }
    await sendFleet(url, slice, size, (index, second) => pathAt(second).includes(index));
  }
  return new Map(paths.map(([culprit = 0], nth) => [(zero + nth * SPACING + 60) * 1000, nameOf(culprit)]));
}

async function secondsOf(meter: Meter): Promise<number> {
  return [...(await meter()).values()].reduce((sum, microseconds) => sum + (microseconds || 0) / 1e6, 0);
}

async function main(size = 50, count = 100): Promise<void> {
  const rules = { groups: [{ name: 'fleet', interval: '1h', rules: [{ alert: 'Slow', expr: ALERT_RULE }] }] };
  const prometheus = await startPrometheus({ rules, flags: ['--web.enable-remote-write-receiver'] });
  const inquest = await startInquest({ env: { INQUEST_CHECK_REPLIES: 'false', INQUEST_SYSTEM_REFRESH_MINUTES: '15' } });
  try {
    const { client } = inquest;
    const culprits = await loadHistory(prometheus.url, size, count);
    await client.createConnection({ name: 'Prometheus', kind: 'prometheus', url: prometheus.url });
    const meters = metersOf(inquest);
    const used = async (): Promise<Record<string, number>> => {
      const own = await (await fetch(`${prometheus.url}/metrics`)).text();
      const sum = (pattern: RegExp): number =>
        [...own.matchAll(pattern)].reduce((all, [, value]) => all + Number(value), 0);
      return {
        seconds: performance.now() / 1000,
        'Inquest CPU s': await secondsOf(meters.node),
        'Postgres CPU s': await secondsOf(meters.postgres),
        'Prometheus CPU s': sum(/^process_cpu_seconds_total (\S+)/gm),
        requests: sum(/^prometheus_http_requests_total\{.*"\/api\/v1\/.*\} (\S+)/gm),
      };
    };

    const before = await used();
    const { id } = await client.startBacktest({});
    while (['finding', 'diagnosing'].includes((await client.getBacktest({ id })).status)) await sleep(1000);
    const spent = Object.entries(await used()).map(([name, value]) => [name, Math.round(value - (before[name] ?? 0))]);

    const { items } = await client.listBacktestOutages({ id, limit: 500 });
    const named = items.filter(({ verdict }) => verdict === 'root_cause');
    const right = named.filter(({ startsAt, suspects }) => suspects[0]?.name === culprits.get(Date.parse(startsAt)));
    console.table({
      ...Object.fromEntries(spent),
      outages: items.length,
      right: right.length,
      wrong: named.length - right.length,
      'load average': Number(loadavg()[0]?.toFixed(1)),
    });
  } finally {
    await Promise.all([inquest.stop(), prometheus.stop()]);
  }
}

void main(...process.argv.slice(2).map(Number));
