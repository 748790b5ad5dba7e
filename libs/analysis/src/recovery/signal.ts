import type { Analysis, Finding } from '@inquest/contracts';
import { groupBy } from '../collections';
import { roleReader } from '../metrics/roles';
import { median } from '../statistics';
import type { MetricSeries, Points } from '../series';
import { MINUTE } from '../window';

/** A finding whose series can be read again, with its level in the incident and before it. */
export interface CauseSignal {
  finding: Finding;
  query: string;
  usual: number;
  bad: number;
}

/** What a signal has done since the diagnosis. */
export type Trend = { points: Points; now: number } & (
  | { state: 'recovered'; /** Null if the data shows no trouble at all. */ since: number | null }
  | { state: 'just_back' | 'easing' | 'eased' | 'lasts' | 'worse' }
);

/** A signal has recovered when at most `BACK` of its shift remains, and is still bad when `STILL_BAD` of it remains. */
const BACK = 0.25;
const STILL_BAD = 0.6;
/** It still gets worse if its last samples add this share of its shift, and none of them is better than the one before. */
const GROWTH = 0.05;
const TREND_SAMPLES = 6;
/** One good sample may be a lull. */
const FEWEST_GOOD = 2;
/** A series with no sample for this many steps, and the time that a scrape may take, has ended. Absent is not zero. */
const FRESH_STEPS = 3;
const SCRAPE_DELAY = MINUTE / 4;

/** A state, such as a full disk, has no usual level of its own. The start of its chart stands for one. */
function usualOf({ normal, now, chart }: Finding): number | undefined {
  const start = chart?.values.find((value) => value !== null) ?? undefined;
  const usual = normal ?? start;
  // What was 0 all along is a target that is down.
  return usual === 0 && now === 0 ? 1 : usual;
}

function signalOf(finding: Finding): CauseSignal[] {
  const { kind, query, now: bad } = finding;
  const usual = usualOf(finding);
  if (!['state', 'metric'].includes(kind) || !query || bad === undefined || usual === undefined) return [];
  const hasMoved = Math.abs(bad - usual) > Math.max(Math.abs(bad), Math.abs(usual)) / 20;
  return hasMoved ? [{ finding, query, usual, bad }] : [];
}

/** The signals by which the recovery of the named cause can be told, the most telling first. */
export function causeSignalsOf({ verdict, suspects: [suspect], findings }: Analysis): CauseSignal[] {
  if (verdict !== 'root_cause' || !suspect) return [];
  return suspect.findingIds.flatMap((id) => findings.filter((finding) => finding.id === id)).flatMap(signalOf);
}

/** Latency that went from 5 ms to 2 s is not back at 400 ms, so a large rise is judged by its ratio. */
function isBack(value: number, { usual, bad, finding }: CauseSignal): boolean {
  const band = finding.chart?.normalBand;
  const share = (value - usual) / (bad - usual);
  if (share > BACK) return false;
  return bad < usual || value <= Math.max(Math.sqrt(Math.max(0, usual) * bad), bad / 20, band?.high ?? 0);
}

/** The worst of the replicas at each time, in the finding's unit. */
function worstOf(all: MetricSeries[], { finding, usual, bad }: CauseSignal): Points {
  const role =
    finding.kind === 'metric' ? roleReader()({ name: finding.signal, labels: {}, times: [], values: [] }) : null;
  const factor = role && role.unit === finding.unit ? role.factor : 1;
  const samples = all.flatMap(({ times, values }) =>
    times.map((time, index) => ({ time, value: values[index] ?? NaN })),
  );
  const byTime = [...groupBy(samples, ({ time }) => time)].sort(([a], [b]) => a - b);
  const worst = bad > usual ? Math.max : Math.min;
  return {
    times: byTime.map(([time]) => time),
    values: byTime.map(([, same]) => factor * worst(...same.map(({ value }) => value))),
  };
}

/** Undefined if the signal is no longer reported. */
export function trendOf(signal: CauseSignal, series: MetricSeries[], until: number): Trend | undefined {
  const points = worstOf(series, signal);
  const { times, values } = points;
  const last = times.at(-1) ?? -Infinity;
  const step = Math.min(MINUTE, ...times.slice(1).map((time, index) => time - (times[index] ?? 0)));
  if (!times.length || last < until - FRESH_STEPS * step - SCRAPE_DELAY) return undefined;
  const lastBad = values.findLastIndex((value) => !isBack(value, signal));
  const now = values[lastBad] ?? NaN;
  if (values.length - 1 - lastBad >= FEWEST_GOOD) {
    const began = Date.parse(signal.finding.since ?? '') || -Infinity;
    const showsTrouble = lastBad >= 0 && (times[lastBad] ?? 0) >= began;
    const since = showsTrouble ? (times[lastBad + 1] ?? null) : null;
    return { state: 'recovered', points, now: median(values.slice(-FEWEST_GOOD)), since };
  }
  // Alerts end on the first good sample, so this is what the first check usually finds.
  if (lastBad < values.length - 1) return { state: 'just_back', points, now: values.at(-1) ?? NaN };
  const shareOf = (value: number): number => (value - signal.usual) / (signal.bad - signal.usual);
  // A rate goes on falling for as long as its range, after the fault itself has ended.
  const isFalling = shareOf(values.at(-2) ?? now) - shareOf(now) >= GROWTH;
  if (shareOf(now) < STILL_BAD && isFalling) return { state: 'easing', points, now };
  if (shareOf(now) < STILL_BAD) return { state: 'eased', points, now };
  const recent = values.slice(-TREND_SAMPLES).map(shareOf);
  const isSteady = recent.every((one, index) => one >= (recent[index - 1] ?? one));
  const isGrowing = isSteady && shareOf(now) - (recent[0] ?? NaN) >= GROWTH;
  return { state: isGrowing ? 'worse' : 'lasts', points, now };
}
