import { createHash } from 'node:crypto';
import type { Phase, Step } from '@inquest/contracts';
import { newId } from '@inquest/db';
import { scrubError } from '@inquest/redaction';
import { isOpen, type StoredStep } from '../journal/entry';
import type { EvidenceDraft, Journal } from '../journal/journal';

export type StepRequest = Pick<Step, 'kind' | 'origin' | 'round' | 'tool'> &
  Partial<Pick<Step, 'connectionId' | 'connectionName' | 'arguments'>>;

export interface StepOutcome<Result>
  extends Pick<Step, 'status'>, Partial<Pick<Step, 'error' | 'auditId' | 'approvalId' | 'durationMs' | 'usage'>> {
  result?: Result;
  evidence: EvidenceDraft[];
}

export type Done<Result> = StoredStep & { result: Result | null };

export const EXCERPT_LIMIT = 4000;

export function failed(
  cause: unknown,
  evidence: Pick<EvidenceDraft, 'kind' | 'title'> & Partial<EvidenceDraft>,
): StepOutcome<never> {
  const error = scrubError(cause);
  return { status: 'failed', error, evidence: [{ ...evidence, status: 'failed', excerpt: error }] };
}

/** Ends an attempt at a run, once its other steps have finished, until a person decides. */
export class AwaitingApproval extends Error {}

const PHASES: Partial<Record<Step['kind'], Phase>> = { tool: 'execute', read: 'execute', model: 'replan' };

function canonical(value: unknown): unknown {
  if (typeof value === 'string') return value.trim();
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(canonical);
  return Object.fromEntries(
    Object.entries(value)
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([key, item]) => [key, canonical(item)]),
  );
}

/** A call that reads a long range coarsely, only to find when the trouble was. */
export const isScan = ({ kind, round, origin }: StepRequest): boolean =>
  kind === 'tool' && origin === 'plan' && round === 0;

/**
 * Equal calls get the same key, however their arguments are ordered or padded. A closer look and a scan get keys of
 * their own, because they read other suspects or another range.
 */
export function keyOf(request: StepRequest): string {
  const { tool, connectionId = null, arguments: args = {}, origin } = request;
  return createHash('sha256')
    .update(JSON.stringify([connectionId, tool, canonical(args), isScan(request) ? 'scan' : origin === 'replan']))
    .digest('base64url');
}

/** Performs a step at most once. If the run has already finished the same step, its stored outcome is returned. */
export async function runStep<Result>(
  journal: Journal,
  request: StepRequest,
  perform: (step: StoredStep) => Promise<StepOutcome<Result>>,
): Promise<Done<Result>> {
  const key = keyOf(request);
  const earlier = journal.steps.find((step) => step.key === key);
  if (earlier && !isOpen(earlier)) return earlier as Done<Result>;
  const blank = {
    connectionId: null,
    connectionName: null,
    arguments: {},
    error: null,
    auditId: null,
    approvalId: null,
    result: null,
    usage: null,
    durationMs: null,
  };
  const step: StoredStep = earlier ?? {
    id: newId(),
    runId: journal.hold.runId,
    key,
    ...journal.nextStepNumbers(request.kind !== 'model'),
    ...blank,
    ...request,
    status: 'running',
    startedAt: new Date().toISOString(),
  };
  // The tools service knows a call by its step's id, so that id must be durable before the call is made.
  await (earlier ? journal.flushed() : journal.commit({ steps: [step] }));

  const began = performance.now();
  const { evidence: drafts, ...outcome } = await perform(step);
  const done = { ...step, durationMs: Math.round(performance.now() - began), ...outcome } as Done<Result>;
  const evidence = drafts.map((draft, index) =>
    journal.draft({ ...draft, stepId: step.id, ...(index === 0 && { number: step.evidenceNumber }) }),
  );
  // Whatever acts on this outcome commits or flushes first, so the two can share a write.
  journal.commitSoon({
    steps: [done],
    evidence,
    checkpoints: [journal.checkpoint(PHASES[step.kind] ?? 'plan', step.round, step.id)],
  });
  return done;
}
