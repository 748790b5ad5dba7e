import type { Entity } from '@inquest/contracts';
import type { Anomaly, Scope } from '../anomaly';
import { best, entryOf } from '../collections';
import { Durations, findSlowdown } from '../events/durations';
import type { Timeline } from '../events/timeline';
import { YARDSTICKS } from '../metrics/scales';
import { describeSlowdown } from '../report/trace-text';
import { saturate } from '../statistics';
import { answerTo, calleeOf, type Forest, isEntry, type Operation, type SpanNode } from './forest';

/** Which part of a span's time: see `describeSlowdown`. */
export type Timing = 'self' | 'leaf' | 'gap' | 'call' | 'total';

export interface Stream {
  timing: Timing;
  operation: Operation;
  /** Set for the timings of a call. */
  callee?: Entity;
  byPod: Map<string | undefined, Durations>;
}

// A leaf may be waiting for something that is not traced, so its time is not surely its own.
const SCOPES: Record<Timing, Scope> = { self: 'own', leaf: 'served', gap: 'network', call: 'call', total: 'served' };
/** A request's total time shows who suffers. Its parts, which are measured too, show who is to blame. */
const TOTAL_WEIGHT = 0.5;
/** One pod is singled out if it changed this much more than its service did. */
const ONE_POD = 1.5;

/** Time in which no child was running. Children may overlap, and outlast their parent. */
function selfTime({ span, firstChild }: SpanNode): number {
  if (!firstChild?.nextSibling) return Math.max(0, span.duration - (firstChild?.span.duration ?? 0));
  const children = [];
  for (let child: SpanNode | null = firstChild; child; child = child.nextSibling) children.push(child.span);
  children.sort((a, b) => a.start - b.start);
  let covered = 0;
  let reached = span.start;
  for (const { start, duration } of children) {
    const end = Math.min(start + duration, span.start + span.duration);
    covered += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return Math.max(0, span.duration - covered);
}

function collect({ nodes }: Forest, bins: number): Stream[] {
  const streams = new Map<Operation, Stream[]>();
  const add = (timing: Timing, node: SpanNode, milliseconds: number, callee?: Entity, pod = node.span.pod): void => {
    const { operation } = node;
    const known = entryOf(streams, operation, (): Stream[] => []);
    let stream = known.find((stream) => stream.timing === timing && stream.callee === callee);
    if (!stream) known.push((stream = { timing, operation, callee, byPod: new Map() }));
    let durations = stream.byPod.get(pod);
    if (!durations) stream.byPod.set(pod, (durations = new Durations(bins)));
    durations.add(node.bin, milliseconds);
  };
  for (const node of nodes) {
    const [callee, entry] = [calleeOf(node), isEntry(node)];
    const { duration } = node.span;
    if (callee && node.firstChild) add('gap', node, selfTime(node), callee, answerTo(node)!.span.pod ?? '');
    else if (callee) add('call', node, duration, callee, '');
    else if (node.whole) add(node.firstChild || entry ? 'self' : 'leaf', node, selfTime(node));
    if (entry && (node.firstChild || !node.whole)) add('total', node, duration);
  }
  return [...streams.values()].flat();
}

function anomalyIn(stream: Stream, timeline: Timeline): Anomaly[] {
  const { timing, operation, callee, byPod } = stream;
  const all = Durations.merge([...byPod.values()]);
  const candidates = [[undefined, all] as const, ...(byPod.size > 1 ? byPod : [])].flatMap(([pod, durations]) => {
    const slowdown = findSlowdown(timeline, durations, all);
    return slowdown ? [{ ...slowdown, pod: pod || undefined, durations }] : [];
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
      family: 'latency',
      scope: SCOPES[timing],
      certainty,
      severity: saturate(effect, YARDSTICKS.latency.half) * (timing === 'total' ? TOTAL_WEIGHT : 1),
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
