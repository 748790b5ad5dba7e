import type { PhraseParam } from '@inquest/contracts';
import type { Description } from '../anomaly';
import { itemAt } from '../collections';
import type { Durations, Slowdown } from '../events/durations';
import { directionOf, type ShareChange } from '../events/shares';
import type { Timeline } from '../events/timeline';
import type { Failures } from './counts';
import type { StepChange } from './counts';
import type { SpanStep } from './counts';
import type { Stream } from './counts';
import { tidy } from '../wording';
import { partyOf } from '../words/party';
import { amount, moment, type Worded } from '../words/phrase';
import { say } from './words';

export function describeSlowdown(
  { timing, operation, callee }: Stream,
  slowdown: Slowdown & { pod?: string; durations: Durations },
  { edges }: Timeline,
): Description {
  const { count, pod, durations } = slowdown;
  const normal = tidy(slowdown.normal);
  const now = tidy(slowdown.now);
  const text = say('trace.slower', {
    party: partyOf(callee ?? operation.entity, callee && operation.entity, pod),
    timing: say(`timing.${timing}`, { operation: operation.name }),
    usual: amount(normal, 'milliseconds'),
    now: amount(now, 'milliseconds'),
    since: moment(slowdown.onset),
    spans: count,
  });
  const bins = durations.busyBins();
  const values = bins.map((bin) => tidy(durations.meanIn(bin)));
  const chart = { unit: 'milliseconds' as const, times: bins.map((bin) => Math.round(itemAt(edges, bin))), values };
  return {
    kind: 'trace',
    text,
    direction: 'up',
    normal,
    now,
    unit: 'milliseconds',
    chart,
    count,
    source: operation.source,
  };
}

function describeShare(party: PhraseParam, what: Worded, change: ShareChange, source: number): Description {
  const { before, after } = change;
  const text = say('trace.share', {
    party,
    what,
    since: moment(change.onset),
    hits: after.hits,
    spans: after.trials,
    hitsBefore: before.hits,
    spansBefore: before.trials,
  });
  const direction = directionOf(change);
  const normal = tidy(before.share);
  const now = tidy(after.share);
  return { kind: 'trace', text, direction, normal, now, unit: 'ratio', count: after.hits, source };
}

export function describeFailures(
  { operation, callee, attribution, traceId }: Failures,
  change: ShareChange,
): Description {
  const { entity, name, source } = operation;
  const what = say(attribution === 'own' ? 'span.failed_itself' : 'span.failed', { operation: name });
  return {
    ...describeShare(partyOf(callee ?? entity, callee && entity), what, change, source),
    examples: [`trace ${traceId}`],
  };
}

export function describeStep({ parent, child, callee }: SpanStep, kind: StepChange, change: ShareChange): Description {
  const target = callee ? say('span.remote', { service: callee.name, operation: child.name }) : child.name;
  const verb = kind === 'unanswered' || kind === 'final' ? kind : callee ? 'called' : 'ran';
  const what = say(`span.${verb}`, { operation: parent.name, target });
  return describeShare(partyOf(parent.entity), what, change, parent.source);
}
