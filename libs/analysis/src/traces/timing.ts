import type { Anomaly, Attribution } from '../anomaly';
import { best, cellAt, itemAt } from '../collections';
import { Durations, findSlowdown } from '../events/durations';
import type { Timeline } from '../events/timeline';
import { CALIBRATIONS } from '../metrics/scales';
import { describeSlowdown } from './text';
import { saturate } from '../statistics';
import type { Forest } from './forest';
import { NONE } from './span-table';
import type { Stream, Timing } from './counts';

// A leaf may be waiting for something that is not traced, so its time is not surely its own.
const ATTRIBUTIONS: Record<Timing, Attribution> = {
  self: 'own',
  leaf: 'served',
  gap: 'network',
  call: 'call',
  total: 'served',
};
/** A request's total time shows who suffers. Its parts, which are measured too, show who is to blame. */
const TOTAL_WEIGHT = 0.5;
/** One pod is singled out if it changed this much more than its service did. */
const ONE_POD = 1.5;

/** The time in which any of several children was running. They may overlap, and outlast their parent. */
function covered({ start, duration, firstChild, nextSibling }: Forest, node: number): number {
  const children: number[] = [];
  let isInOrder = true;
  let previousStart = Infinity;
  for (let child = cellAt(firstChild, node); child !== NONE; child = cellAt(nextSibling, child)) {
    isInOrder &&= cellAt(start, child) <= previousStart;
    previousStart = cellAt(start, child);
    children.push(child);
  }
  if (!isInOrder) children.sort((a, b) => cellAt(start, b) - cellAt(start, a));
  const limit = cellAt(start, node) + cellAt(duration, node);
  let reached = cellAt(start, node);
  let time = 0;
  for (const child of children.reverse()) {
    const from = cellAt(start, child);
    const end = Math.min(from + cellAt(duration, child), limit);
    if (end <= reached) continue;
    time += Math.max(0, end - Math.max(from, reached));
    reached = end;
  }
  return time;
}

function selfTime(forest: Forest, node: number): number {
  const { duration, firstChild, nextSibling } = forest;
  const child = cellAt(firstChild, node);
  if (child === NONE) return cellAt(duration, node);
  return Math.max(
    0,
    cellAt(duration, node) - (nextSibling[child] === NONE ? cellAt(duration, child) : covered(forest, node)),
  );
}

function collect(forest: Forest, bins: number): Stream[] {
  const streams: Stream[][] = [];
  const durationsOf = (timing: Timing, node: number, pod: string | undefined): Durations => {
    const { operation } = itemAt(forest.cohort, node);
    const callee = forest.callee[node];
    const known = (streams[operation.id] ??= []);
    let index = 0;
    while (index < known.length && (known[index]?.timing !== timing || known[index]?.callee !== callee)) index++;
    const { byPod } = (known[index] ??= { timing, operation, callee, byPod: new Map() });
    let durations = byPod.get(pod);
    if (!durations) byPod.set(pod, (durations = new Durations(bins)));
    return durations;
  };
  const { cohort, callee, entry, firstChild, duration, bin } = forest;
  // Except in a call, the cohort decides where a timing goes, so the way there is found once.
  const known: Record<'self' | 'leaf' | 'total', Durations[]> = { self: [], leaf: [], total: [] };
  cohort.forEach(({ id, pod, whole }, node) => {
    const child = cellAt(firstChild, node);
    const isLeaf = child === NONE;
    const parts = callee[node]
      ? durationsOf(isLeaf ? 'call' : 'gap', node, isLeaf ? undefined : itemAt(cohort, child).pod)
      : isLeaf && !entry[node]
        ? whole && (known.leaf[id] ??= durationsOf('leaf', node, pod))
        : whole && (known.self[id] ??= durationsOf('self', node, pod));
    if (parts) parts.add(cellAt(bin, node), selfTime(forest, node));
    if (!entry[node] || callee[node] || (isLeaf && whole)) return;
    (known.total[id] ??= durationsOf('total', node, pod)).add(cellAt(bin, node), cellAt(duration, node));
  });
  return streams.flat();
}

function anomalyIn(stream: Stream, timeline: Timeline): Anomaly[] {
  const { timing, operation, callee, byPod } = stream;
  const all = Durations.merge([...byPod.values()]);
  const candidates = [[undefined, all] as const, ...(byPod.size > 1 ? byPod : [])].flatMap(([pod, durations]) => {
    const slowdown = findSlowdown(timeline, durations, all);
    return slowdown ? [{ ...slowdown, pod, durations }] : [];
  });
  const found = best(candidates, ({ certainty, effect, pod }) => (certainty * effect) / (pod ? ONE_POD : 1));
  if (!found) return [];
  const { pod, certainty, effect, lastNormal, onset } = found;
  return [
    {
      entity: callee ?? operation.entity,
      client: callee && operation.entity,
      pod,
      signal: operation.name,
      category: 'latency',
      attribution: ATTRIBUTIONS[timing],
      certainty,
      severity: saturate(effect, CALIBRATIONS.latency.half) * (timing === 'total' ? TOTAL_WEIGHT : 1),
      effect,
      excess: (found.now - found.normal) / 1000,
      lastNormal,
      onset,
      describe: () => describeSlowdown(stream, found, timeline),
    },
  ];
}

/** Operations that became slower in their own code, or on the way to another service. */
export function timingAnomalies(forest: Forest, timeline: Timeline): Anomaly[] {
  return collect(forest, timeline.bins).flatMap((stream) => anomalyIn(stream, timeline));
}
