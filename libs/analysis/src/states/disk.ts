import type { LocalText, Unit } from '@inquest/contracts';
import { best } from '../collections';
import type { MetricSeries } from '../telemetry';
import { formatValue } from '../units';
import { clock, dated, listed, sentences } from '../wording';
import { type Bend, between, lastBend, matching, slopeOf, valueAt } from './curves';
import { command } from '../causes/command';
import type { Fact } from '../causes/fact';
import { entityOf, type Explanation, type Inquiry } from './inquiry';
import { hostOf, workloadOf } from '@inquest/catalogue';

const IDENTITY = ['cluster', 'namespace', 'persistentvolumeclaim', 'instance', 'device', 'mountpoint', 'volume'];
const HOUR = 3600;
/** A rate that would take longer than this to use the rest is no rate. */
const NEVER = 365 * 24 * HOUR;
/** Freeing this share of a volume at once is a clean-up, and what came before says nothing of the present rate. */
const CLEAN_UP = 0.02;
/** Below this share a volume is full, or nearly so, whatever its rate. */
const LOW = 0.25;

interface Filling {
  series: MetricSeries;
  unit: Unit;
  free: number;
  size: number;
  /** Used up each second. */
  rate: number;
  bend: Bend | null;
  time: number;
  secondsLeft: number;
}

function fillingOf(series: MetricSeries, sizes: MetricSeries[] | undefined, unit: Unit, at: number): Filling[] {
  const [capacity] = matching(sizes, series.labels, ...IDENTITY);
  const size = (capacity && valueAt(capacity, at)) ?? NaN;
  const { times, values } = between(series, -Infinity, at);
  // Some filesystems have no fixed number of inodes, and report none.
  if (!times.length || size === 0) return [];
  const cleaned = values.findLastIndex((value, index) => value - values[index - 1]! > CLEAN_UP * size);
  // Once it is full the line is flat, and the rate that filled it is the one to tell.
  const full = values.at(-1)! > 0 ? values.length - 1 : values.findLastIndex((value) => value > 0) + 1;
  const points = between(series, times[cleaned - 1] ?? -Infinity, times[full]!);
  const bend = points.times.length ? lastBend(points) : null;
  const [free, rate] = [values.at(-1)!, -(bend?.after ?? slopeOf(points))];
  const secondsLeft = free <= 0 ? 0 : rate > free / NEVER ? free / rate : Infinity;
  return [{ series, unit, free, size, rate, bend, time: times[full]!, secondsLeft }];
}

function factsOf(name: string, { series, unit, free, size, rate, bend, time, secondsLeft }: Filling): Fact[] {
  const amount = (value: number): string => formatValue(value, unit) + (unit === 'count' ? ' inodes' : '');
  const hourly = (perSecond: number): string => `${amount(perSecond * HOUR)}/h`;
  const share = formatValue(free / size, 'ratio');
  const level = Number.isFinite(size)
    ? {
        en: `${name} has ${amount(free)} free of ${amount(size)} (${share}).`,
        zh: `${name} 剩余 ${amount(free)}，总量 ${amount(size)}（${share}）。`,
      }
    : { en: `${name} has ${amount(free)} free.`, zh: `${name} 剩余 ${amount(free)}。` };
  let outlook: LocalText = { en: 'It is not filling at present.', zh: '目前用量没有增长。' };
  if (secondsLeft === 0) outlook = { en: `It has been full since ${clock(time)}.`, zh: `自 ${clock(time)} 起已写满。` };
  else if (secondsLeft < Infinity) {
    const [span, when] = [formatValue(secondsLeft, 'seconds'), dated(time + secondsLeft * 1000)];
    outlook = {
      en: `It is filling at ${hourly(rate)}, and at that rate will be full in ${span}, at about ${when}.`,
      zh: `正以 ${hourly(rate)} 的速度增长，照此速度将在 ${span} 后（约 ${when}）写满。`,
    };
  }
  const facts: Fact[] = [{ text: sentences(level, outlook), series, unit, now: free }];
  if (!bend) return facts;
  const [from, to, at] = [hourly(-bend.before), hourly(rate), clock(bend.time)];
  const text = {
    en: `The rate changed at ${at}, from ${from} to ${to}.`,
    zh: `增长速度在 ${at} 发生变化，从 ${from} 变为 ${to}。`,
  };
  return [...facts, { text, series, unit, since: bend.time }];
}

export function disk({ page, at }: Inquiry): Explanation | null {
  const { free = [], size, freeInodes = [], inodes, users } = page.situations.disk ?? {};
  const fillings = [
    ...free.flatMap((series) => fillingOf(series, size, 'bytes', at)),
    ...freeInodes.flatMap((series) => fillingOf(series, inodes, 'count', at)),
  ];
  // The share that will be left in a day, which weighs a small rest against a steep fall.
  const outlook = ({ free: left, rate, size: all }: Filling): number =>
    (left - Math.max(0, rate) * 24 * HOUR) / (all || left);
  const worst = best(fillings, (filling) => -outlook(filling));
  if (!worst || (!page.terms.length && outlook(worst) > LOW)) return null;
  const { labels } = worst.series;
  const { persistentvolumeclaim: claim, mountpoint = labels.volume ?? labels.device, namespace } = labels;
  const host = labels.node ?? hostOf(labels.instance ?? '');
  const name = claim ?? [host, mountpoint].filter(Boolean).join(':');
  const entity = entityOf(
    'volume',
    name,
    labels,
    ...(claim ? ['namespace'] : ['instance', 'node', 'device', 'mountpoint']),
  );
  const facts = factsOf(name, worst);
  const mounts = matching(users, labels, 'cluster', 'namespace', 'persistentvolumeclaim');
  const pods = [...new Set(mounts.flatMap((series) => series.labels.pod ?? []))];
  if (pods.length) {
    const [owners, own] = [listed([...new Set(pods.map(workloadOf))]), listed(pods)];
    const text = { en: `It is mounted by ${owners.en} (${own.en}).`, zh: `该卷由 ${owners.zh}（${own.zh}）挂载。` };
    facts.push({ text, series: mounts[0]! });
  }
  const since = worst.bend && clock(worst.bend.time);
  const text = since
    ? {
        en: `Find what began to write to ${name} at ${since}, then free space or enlarge it.`,
        zh: `查明 ${since} 起是什么在写入 ${name}，然后释放空间或扩容。`,
      }
    : {
        en: `Find what takes up ${name}, then free space or enlarge it.`,
        zh: `查明是什么占用了 ${name}，然后释放空间或扩容。`,
      };
  const look = claim
    ? command('kubectl', '-n', namespace ?? '', 'describe', 'pvc', claim)
    : labels.mountpoint &&
      command('du', '-xh', ...(worst.unit === 'count' ? ['--inodes'] : []), '--max-depth=2', labels.mountpoint);
  const reason = sentences(...facts.map((fact) => fact.text));
  const advice = [{ text, command: look }];
  return {
    entity,
    facts,
    cause: {
      code: 'volume.filling',
      check: 'limit',
      fault: 'capacity',
      reason,
      advice,
      since: worst.bend?.time ?? null,
    },
    alone: true,
  };
}
