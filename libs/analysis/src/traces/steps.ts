import type { Entity } from '@inquest/contracts';
import type { Anomaly } from '../anomaly';
import { addTo, best, cellAt, itemAt } from '../collections';
import { type BranchChange, lostBranches, newBranches } from '../events/branches';
import { findShareChange } from '../events/shares';
import type { Timeline } from '../events/timeline';
import { describeStep } from './text';
import { clamp } from '../statistics';
import type { Forest } from './forest';
import type { Operation } from './operations';
import { NONE } from './span-table';
import type { SpanStep, StepChange } from './counts';

/** The caller may as well have failed on a good answer, so the callee is only somewhat more to blame than not. */
const FINAL_CALL_WEIGHT = 0.7;
/** The callee may only have stopped exporting spans, so a missing answer weighs less than a failed one. */
const UNANSWERED_WEIGHT = 0.6;

/** The steps of each operation that has any. */
function collect(forest: Forest, bins: number): SpanStep[][] {
  const { cohort, callee: called, entry, start, bin, firstChild, nextSibling } = forest;
  const byParent: Map<Operation, SpanStep[]>[] = [];
  const stepOf = (parent: Operation, child: Operation, callee: Entity | undefined): SpanStep => {
    const byChild = (byParent[parent.id] ??= new Map());
    let known = byChild.get(child);
    if (!known) byChild.set(child, (known = []));
    let index = 0;
    while (index < known.length && known[index]?.callee !== callee) index++;
    return (known[index] ??= {
      parent,
      child,
      callee,
      hits: new Float64Array(bins),
      last: new Float64Array(bins),
      counted: NONE,
    });
  };
  cohort.forEach(({ operation: parent, whole }, node) => {
    if (firstChild[node] === NONE || !whole) return;
    let last: SpanStep | undefined;
    let lastChild = cellAt(firstChild, node);
    for (let child = lastChild; child !== NONE; child = cellAt(nextSibling, child)) {
      const { operation } = itemAt(cohort, child);
      const step = stepOf(parent, operation, entry[child] ? operation.entity : called[child]);
      if (step.counted !== node) addTo(step.hits, cellAt(bin, node), 1);
      step.counted = node;
      if (last && cellAt(start, child) <= cellAt(start, lastChild)) continue;
      last = step;
      lastChild = child;
    }
    if (last) addTo(last.last, cellAt(bin, node), 1);
  });
  return byParent.flatMap((byChild) => [[...byChild.values()].flat()]);
}

function anomalyOf(kind: StepChange, { branch: step, change, severity }: BranchChange<SpanStep>): Anomaly {
  const { certainty, effect, lastNormal, onset } = change;
  const callee = kind === 'unanswered' || kind === 'final' ? step.callee : undefined;
  return {
    entity: callee ?? step.parent.entity,
    client: callee && step.parent.entity,
    signal: step.parent.name,
    category: kind === 'unanswered' || (kind === 'added' && handlesErrors(step)) ? 'errors' : 'behaviour',
    attribution: kind === 'unanswered' ? 'call' : 'served',
    certainty,
    severity,
    effect: Math.abs(effect),
    lastNormal,
    onset,
    describe: () => describeStep(step, kind, change),
  };
}

const handlesErrors = ({ child }: SpanStep): boolean => /error|exception/i.test(child.name);

const worstOf = (losses: BranchChange<SpanStep>[]): BranchChange<SpanStep> | undefined =>
  best(losses, ({ change, severity }) => change.certainty * severity);

/** A client span such as `HTTP POST` goes to many services, so only a fall in all its answers together means silence. */
function unanswered(parent: Operation, answers: SpanStep[], timeline: Timeline): Anomaly[] {
  const answered = new Float64Array(timeline.bins);
  for (const { last } of answers) last.forEach((count, bin) => addTo(answered, bin, count));
  if (!findShareChange(timeline, answered, parent.runs, -1)) return [];
  const worst = worstOf(lostBranches(answers, parent.runs, timeline));
  if (!worst) return [];
  const { before, after } = worst.change;
  return [anomalyOf('unanswered', { ...worst, severity: UNANSWERED_WEIGHT * (1 - after.share / before.share) })];
}

/** Requests that now give up right after one call, which suggests that its answer was bad. */
function finalCalls(
  steps: SpanStep[],
  { change: loss, severity }: BranchChange<SpanStep>,
  timeline: Timeline,
): Anomaly[] {
  return steps.flatMap((branch) => {
    const change = branch.callee && findShareChange(timeline, branch.last, branch.parent.runs, 1);
    if (!change) return [];
    const accounted = clamp((change.after.share - change.before.share) / (loss.before.share - loss.after.share));
    const unheardOf = 1 - change.before.share / change.after.share;
    return [anomalyOf('final', { branch, change, severity: FINAL_CALL_WEIGHT * accounted * unheardOf * severity })];
  });
}

function changedSteps({ runs }: Operation, steps: SpanStep[], timeline: Timeline): Anomaly[] {
  const skipped = lostBranches(
    steps.filter((step) => !handlesErrors(step)),
    runs,
    timeline,
  );
  const worst = worstOf(skipped);
  return [
    ...skipped.map((loss) => anomalyOf('skipped', loss)),
    ...newBranches(steps, runs, timeline).map((gain) => anomalyOf('added', gain)),
    ...(worst ? finalCalls(steps, worst, timeline) : []),
  ];
}

/** Operations that take another path than they did: the mark of a fault in code, which may fail no span. */
export function stepAnomalies(forest: Forest, timeline: Timeline): Anomaly[] {
  return collect(forest, timeline.bins).flatMap((steps) => {
    const onlyWaits = steps.every(({ counted }) => forest.callee[counted]);
    return (onlyWaits ? unanswered : changedSteps)(itemAt(steps, 0).parent, steps, timeline);
  });
}
