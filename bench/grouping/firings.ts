import type { Case } from '../lab/case';

/** One period in which an alert fired. Times are in milliseconds. */
export interface Firing {
  labels: Record<string, string>;
  startedAt: number;
  endedAt: number;
  /** The id of the fault that set it off. */
  outage: string;
}

interface Series {
  metric: Record<string, string>;
  values: [number, string][];
}

const MARGIN_MS = 10 * 60_000;

function firingsOf({ metric, values }: Series, stepMs: number): Omit<Firing, 'outage'>[] {
  const { __name__: _name, alertstate: _state, ...labels } = metric;
  const firings: Omit<Firing, 'outage'>[] = [];
  for (const [seconds] of values) {
    const time = Math.round(seconds * 1000);
    const last = firings.at(-1);
    if (last && time - last.endedAt < stepMs / 2) last.endedAt = time + stepMs;
    else firings.push({ labels, startedAt: time, endedAt: time + stepMs });
  }
  return firings;
}

/** The lab plays one fault at a time, and waits for calm between two, so an alert belongs to the last fault before it. */
export async function firingsIn(prometheusUrl: string, cases: Case[]): Promise<Firing[]> {
  const times = cases.map(({ diagnosedAt }) => Date.parse(diagnosedAt));
  const end = Math.max(...times) + MARGIN_MS;
  const query = `ALERTS{alertstate="firing"}[${end - Math.min(...times) + MARGIN_MS}ms]`;
  const reply = await fetch(
    `${prometheusUrl}/api/v1/query?${new URLSearchParams({ query, time: String(end / 1000) })}`,
  );
  const { result } = ((await reply.json()) as { data: { result: Series[] } }).data;
  const gaps = result.flatMap(({ values }) => values.slice(1).map(([time], at) => time - (values[at]?.[0] ?? 0)));
  const stepMs = Math.round(Math.min(...gaps)) * 1000;

  const faults = cases
    .flatMap(({ id, faultStart }) =>
      faultStart ? [{ id: id.split('.')[0] ?? id, start: Date.parse(faultStart) }] : [],
    )
    .sort((a, b) => b.start - a.start);
  return result
    .flatMap((series) => firingsOf(series, stepMs))
    .map((firing) => ({ ...firing, outage: faults.find(({ start }) => start <= firing.startedAt)?.id ?? 'start-up' }));
}
