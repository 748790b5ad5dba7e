import type { Entity } from '@inquest/contracts';
import type { Anomaly, Attribution } from '../anomaly';
import { addTo, cellAt, entryOf, getOrThrow, itemAt } from '../collections';
import { findShareChange } from '../events/shares';
import type { Timeline } from '../events/timeline';
import { CALIBRATIONS } from '../metrics/scales';
import { describeFailures } from './text';
import { saturate } from '../statistics';
import type { Forest } from './forest';
import type { Operation } from './operations';
import { NONE } from './span-table';
import type { Failures } from './counts';

function hasFailedChild({ firstChild, nextSibling, failed }: Forest, node: number): boolean {
  for (let child = cellAt(firstChild, node); child !== NONE; child = cellAt(nextSibling, child))
    if (failed.has(child)) return true;
  return false;
}

/** An error is passed up through every caller, so only the deepest failed span is where it arose. */
function attributionOf(forest: Forest, node: number, callee: Entity | undefined): Attribution | null {
  if (hasFailedChild(forest, node)) return forest.entry[node] ? 'served' : null;
  if (callee) return 'call';
  const { kind, whole } = itemAt(forest.cohort, node);
  return kind === 'client' || !whole ? 'served' : 'own';
}

/** The service that an operation calls, if it is always the same one. It names the callee of a call left unanswered. */
function usualCallees(forest: Forest): Map<Operation, Entity | null> {
  const callees = new Map<Operation, Entity | null>();
  forest.cohort.forEach(({ operation }, node) => {
    const callee = forest.callee[node];
    const known = callee && callees.get(operation);
    if (callee) callees.set(operation, known === undefined || known === callee ? callee : null);
  });
  return callees;
}

/** Operations whose spans are marked as failed more often than they were. */
export function failureAnomalies(forest: Forest, timeline: Timeline): Anomaly[] {
  if (!forest.failed.size) return [];
  const usual = usualCallees(forest);
  const groups = new Map<Operation, Failures[]>();
  for (const [node, traceId] of forest.failed) {
    const { operation } = itemAt(forest.cohort, node);
    const target = forest.callee[node] ?? ((forest.firstChild[node] === NONE && usual.get(operation)) || undefined);
    const attribution = attributionOf(forest, node, target);
    if (!attribution) continue;
    const callee = attribution === 'call' ? target : undefined;
    const known = entryOf(groups, operation, (): Failures[] => []);
    let group = known.find((group) => group.attribution === attribution && group.callee === callee);
    if (!group)
      known.push((group = { operation, attribution, callee, hits: new Float64Array(timeline.bins), traceId: '' }));
    addTo(group.hits, cellAt(forest.bin, node), 1);
    group.traceId = traceId;
  }
  const runs = new Map([...groups.keys()].map((operation) => [operation, new Float64Array(timeline.bins)]));
  forest.cohort.forEach(({ operation }, node) => {
    const perBin = runs.get(operation);
    if (perBin) addTo(perBin, cellAt(forest.bin, node), 1);
  });

  return [...groups.values()].flat().flatMap((failures): Anomaly[] => {
    const { operation, attribution, callee, hits } = failures;
    const change = findShareChange(timeline, hits, getOrThrow(runs, operation), 1);
    if (!change) return [];
    const { certainty, effect, lastNormal, onset, before, after } = change;
    return [
      {
        entity: callee ?? operation.entity,
        client: callee && operation.entity,
        signal: operation.name,
        category: 'errors',
        attribution,
        certainty,
        severity: saturate(effect, CALIBRATIONS.errors.half),
        effect,
        excess: after.share - before.share,
        lastNormal,
        onset,
        describe: () => describeFailures(failures, change),
      },
    ];
  });
}
