import type { PhraseParam, Unit } from '@inquest/contracts';
import { best, itemAt } from '../collections';
import type { MetricSeries } from '../series';
import { sentences } from '../wording';
import { amount, compound, moment, textOf, type Worded } from '../words/phrase';
import { say } from './words/disk';
import { type Bend, between, lastBend, lastSample, matching, slopeOf, valueAt } from '../curves';
import { command } from '../causes/command';
import type { Fact } from '../causes/fact';
import { entityOf, type Explanation, type StateInput } from './state-input';
import { hostOf, workloadOf } from '@inquest/catalogue';

const IDENTITY = ['cluster', 'namespace', 'persistentvolumeclaim', 'instance', 'device', 'mountpoint', 'volume'];
const HOUR = 3600;
/** A volume that would take longer than this to fill counts as not filling. */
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
  const cleaned = values.findLastIndex(
    (value, index) => index > 0 && value - itemAt(values, index - 1) > CLEAN_UP * size,
  );
  // Once it is full the line is flat, and the rate that filled it is the one to tell.
  const full = lastSample(values) > 0 ? values.length - 1 : values.findLastIndex((value) => value > 0) + 1;
  const points = between(series, times[cleaned - 1] ?? -Infinity, itemAt(times, full));
  const bend = points.times.length ? lastBend(points) : null;
  const free = lastSample(values);
  const rate = -(bend?.after ?? slopeOf(points));
  const secondsLeft = free <= 0 ? 0 : rate > free / NEVER ? free / rate : Infinity;
  return [{ series, unit, free, size, rate, bend, time: itemAt(times, full), secondsLeft }];
}

function factsOf(name: string, { series, unit, free, size, rate, bend, time, secondsLeft }: Filling): Fact[] {
  const space = (value: number): PhraseParam =>
    unit === 'count' ? say('disk.inodes', { count: amount(value) }) : amount(value, unit);
  const hourly = (perSecond: number): Worded => say('disk.hourly', { amount: space(perSecond * HOUR) });
  const level = Number.isFinite(size)
    ? say('disk.free_of', { name, free: space(free), size: space(size), share: amount(free / size, 'ratio') })
    : say('disk.free', { name, free: space(free) });
  let outlook = say('disk.not_filling');
  if (secondsLeft === 0) outlook = say('disk.full_since', { since: moment(time) });
  else if (secondsLeft < Infinity) {
    const full = moment(time + secondsLeft * 1000);
    outlook = say('disk.filling', { rate: hourly(rate), span: amount(secondsLeft, 'seconds'), full });
  }
  const facts: Fact[] = [{ text: compound(level, outlook), series, unit, now: free }];
  if (!bend) return facts;
  const text = say('disk.rate_changed', { since: moment(bend.time), usual: hourly(-bend.before), now: hourly(rate) });
  return [...facts, { text, series, unit, since: bend.time }];
}

export function disk({ page, at }: StateInput): Explanation | null {
  const { free = [], size, freeInodes = [], inodes, users } = page.situations.disk ?? {};
  const fillings = [
    ...free.flatMap((series) => fillingOf(series, size, 'bytes', at)),
    ...freeInodes.flatMap((series) => fillingOf(series, inodes, 'count', at)),
  ];
  // Volumes are compared by the share that will be free in a day, which reflects both the free space and the rate.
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
    const text = say('disk.mounted', { workloads: [...new Set(pods.map(workloadOf))], pods });
    facts.push({ text, series: mounts[0] });
  }
  const text = textOf(
    worst.bend ? say('disk.find_writer', { name, since: moment(worst.bend.time) }) : say('disk.find_use', { name }),
  );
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
