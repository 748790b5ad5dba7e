import type { SequencedEvent } from '@inquest/client';
import type { DiagnosticStatus, Output, Step } from '@inquest/contracts';

export type Chain = Output<'getEvidenceChain'>;

function merge<Item extends { id: string }>(stored: Item[], news: Item[], order?: (item: Item) => number): Item[] {
  if (news.length === 0) return stored;
  const items = [...new Map([...stored, ...news].map((item) => [item.id, item])).values()];
  return order ? items.sort((a, b) => order(a) - order(b)) : items;
}

/**
 * Applies newer events to the stored chain. The events for a verdict and for the end of a run do not carry all that has
 * changed, so those wait until the chain is read again. That way a status is never shown before its report.
 */
export function applyEvents(chain: Chain, received: SequencedEvent[]): Chain {
  const events = received.filter(({ sequence }) => (sequence ?? 0) > chain.task.lastSequence).map(({ event }) => event);
  if (events.length === 0) return chain;
  const steps = events.flatMap((event) => (event.type === 'tool.call' ? [event.step] : []));
  const evidence = events.flatMap((event) => (event.type === 'reference.source' ? [event.evidence] : []));
  const messages = events.flatMap((event) =>
    event.type === 'message' && !event.message.reportId ? [event.message] : [],
  );
  const statuses = events.flatMap((event) => (event.type === 'task.status' && isActive(event) ? [event.status] : []));
  // A follow-up's run has statuses of its own, which are not the diagnosis's.
  const status = (isActive(chain.task) && statuses.at(-1)) || chain.task.status;
  return {
    ...chain,
    task: status === chain.task.status ? chain.task : { ...chain.task, status },
    steps: merge(chain.steps, steps, ({ number }) => number),
    evidence: merge(chain.evidence, evidence, ({ number }) => number),
    messages: merge(chain.messages, messages),
  };
}

export const isActive = ({ status }: { status: DiagnosticStatus | Step['status'] }): boolean =>
  status === 'queued' || status === 'running' || status === 'awaiting_approval';

export const diagnosisRunOf = ({ runs }: Chain): string | undefined =>
  runs.find(({ kind }) => kind === 'diagnosis')?.id;

/** What the model has written so far in a run's latest call. */
export function draftOf(all: SequencedEvent[], runId: string | undefined): string {
  const received = all.filter(({ event }) => event.runId === runId);
  const start = received.findLastIndex(
    ({ event }) => event.type === 'tool.call' && event.step.kind === 'model' && event.step.status === 'running',
  );
  return received
    .slice(start + 1)
    .map(({ event }) => (event.type === 'delta' ? event.text : ''))
    .join('');
}
