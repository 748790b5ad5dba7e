import type { AlertHistory, Firing, Labels } from '@inquest/contracts';
import { EgressError } from '@inquest/egress';
import type { PrometheusApi, RawSeries } from './api';
import { duration, oneOf } from './promql/selector';
import { keyOf } from './ranges';

/** An unbroken run of one alert's samples. All times in this file are in seconds. */
export interface SampleRun {
  labels: Labels;
  first: number;
  last: number;
  interval: number;
}

const FIRING = 'alertstate="firing"';
const CHUNK = 6 * 3600;
const BUCKET = 600;
/** The default of Prometheus, for an alert with too few samples to show how often its rule is evaluated. */
const USUAL_INTERVAL = 60;
/** Prometheus itself takes a series for gone after five minutes. */
const LONGEST_GAP = 330;
const MAX_FIRINGS = 50_000;

/** One evaluation may be late or missed. */
const gapAllowed = (interval: number): number => Math.min(2.5 * interval, LONGEST_GAP);

export function runsOf({ labels, times }: Pick<RawSeries, 'labels' | 'times'>): SampleRun[] {
  const seconds = times.map((time) => time / 1000);
  const gaps = seconds.slice(1).map((time, index) => time - (seconds[index] ?? time));
  const middle = gaps.sort((a, b) => a - b)[(gaps.length - 1) >> 1];
  const interval = middle && middle < LONGEST_GAP ? middle : USUAL_INTERVAL;
  return joinRuns(seconds.map((time) => ({ labels, first: time, last: time, interval })));
}

/** Joins the runs of one alert that no gap parts. */
export function joinRuns(runs: SampleRun[]): SampleRun[] {
  const joined: SampleRun[] = [];
  for (const run of runs.toSorted((a, b) => a.first - b.first)) {
    const before = joined.at(-1);
    if (before && run.first - before.last <= gapAllowed(Math.max(run.interval, before.interval)))
      Object.assign(before, { last: Math.max(before.last, run.last), interval: run.interval });
    else joined.push({ ...run });
  }
  return joined;
}

async function readSamples(api: PrometheusApi, selector: string, start: number, end: number): Promise<SampleRun[]> {
  try {
    return (await api.instant(`${selector}[${duration(end - start)}]`, end)).flatMap(runsOf);
  } catch (error) {
    // Prometheus answers 422 to a query that would load too many samples.
    const tooLarge = error instanceof EgressError && (error.fault === 'too_large' || error.reply?.status === 422);
    if (!tooLarge || end - start <= BUCKET) throw error;
    const middle = Math.floor((start + end) / 2);
    return [...(await readSamples(api, selector, start, middle)), ...(await readSamples(api, selector, middle, end))];
  }
}

/** Most samples belong to alerts that fire for days. Counting shows which those are, and only the others are fetched. */
async function readChunk(api: PrometheusApi, end: number): Promise<SampleRun[]> {
  const start = end - CHUNK;
  const counts = await api.range(`count_over_time(ALERTS{${FIRING}}[${duration(BUCKET)}])`, {
    start: start + BUCKET,
    end,
    step: BUCKET,
  });
  const isSteady = ({ values }: RawSeries): boolean =>
    values.length === CHUNK / BUCKET && Math.max(...values) - Math.min(...values) <= 1;
  const changing = new Set(counts.filter((series) => !isSteady(series)).map(({ labels }) => labels.alertname ?? ''));
  const steady = counts
    .filter(({ labels }) => !changing.has(labels.alertname ?? ''))
    .map(({ labels, values }) => ({ labels, first: start, last: end, interval: BUCKET / Math.max(...values) }));
  if (!changing.size) return steady;
  const selector = `ALERTS{${FIRING},${oneOf('alertname', [...changing])}}`;
  return [...steady, ...(await readSamples(api, selector, start, end))];
}

/** Where the server's own data begins, an alert's first sample says nothing of when it began. */
async function dataBeginsAt(api: PrometheusApi, time: number): Promise<boolean> {
  const hasUp = async (at: number): Promise<boolean> =>
    (await api.instant(`count(count_over_time(up[${duration(BUCKET)}]))`, at)).length > 0;
  return !(await hasUp(time - USUAL_INTERVAL)) && (await hasUp(time + USUAL_INTERVAL));
}

async function readRuns(api: PrometheusApi, from: number, to: number): Promise<SampleRun[]> {
  const byAlert = new Map<string, SampleRun[]>();
  let count = 0;
  for (let end = to; end > from - LONGEST_GAP; end -= CHUNK) {
    for (const run of await readChunk(api, end)) {
      const { __name__: _name, alertstate: _state, ...labels } = run.labels;
      const key = keyOf(labels);
      if (!byAlert.get(key)?.push({ ...run, labels })) byAlert.set(key, [{ ...run, labels }]);
      if (run.first >= from && run.first > end - CHUNK + gapAllowed(run.interval)) count++;
    }
    if (count > MAX_FIRINGS) throw new Error(`More than ${MAX_FIRINGS} alerts fired. Choose a shorter range.`);
  }
  return [...byAlert.values()].flatMap(joinRuns);
}

/** When each alert fired, to the sample. It sends one query at a time. */
export async function readPastAlerts(api: PrometheusApi, from: number, to: number): Promise<AlertHistory> {
  const runs = await readRuns(api, from, to);
  const earliest = runs.reduce((time, { first }) => Math.min(time, first), Infinity);
  const isCutOff = earliest >= from && earliest <= to && (await dataBeginsAt(api, earliest));
  const firings = runs
    .filter(({ first }) => first >= from && !(isCutOff && first <= earliest + USUAL_INTERVAL))
    .map(({ labels, first, last, interval }): Firing => {
      const stillFiring = to - last <= gapAllowed(interval);
      return {
        labels,
        startsAt: Math.round(first * 1000),
        endsAt: stillFiring ? null : Math.round((last + interval) * 1000),
      };
    });
  if (runs.length) return { firings, holds: 'alerting' };
  const names = await api.labelValues('__name__', from, to);
  if (!names.length) return { firings, holds: 'nothing' };
  const alerts = names.includes('ALERTS') || (await api.rules()).some(({ type }) => type === 'alerting');
  return { firings, holds: alerts ? 'alerting' : 'metrics' };
}
