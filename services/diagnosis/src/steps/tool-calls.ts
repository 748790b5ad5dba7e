import { Injectable } from '@nestjs/common';
import { InquestError, type ToolOutcome } from '@inquest/contracts';
import { Rpc } from '@inquest/rpc';
import type { ActiveRun } from './active-run';
import { callWithRetries } from './call-with-retries';
import { distinct, type ToolRequest } from './plan';
import { AwaitingApproval, EXCERPT_LIMIT, failed, runStep, type Done, type StepOutcome } from './steps';
import { scopeOf } from '../subject/subject';

export type ToolResult = Pick<
  Extract<ToolOutcome, { status: 'ok' }>,
  'resultId' | 'hasTelemetry' | 'truncated' | 'series'
>;

function toStepOutcome(
  { tool, connectionName }: ToolRequest,
  outcome: ToolOutcome | InquestError,
): StepOutcome<ToolResult> {
  const about = { kind: 'result', title: `${connectionName}: ${tool}`, source: connectionName } as const;
  if (outcome instanceof InquestError) return failed(outcome, about);
  const { auditId, durationMs, query, from, to, link } = outcome;
  const call = { auditId, durationMs };
  const shown = { ...about, query, from, to, link };
  switch (outcome.status) {
    case 'ok': {
      const { resultId, hasTelemetry, truncated, excerpt, series } = outcome;
      return {
        ...call,
        status: 'ok',
        result: { resultId, hasTelemetry, truncated, series },
        evidence: [{ ...shown, status: 'ok', excerpt: excerpt.slice(0, EXCERPT_LIMIT) }],
      };
    }
    case 'empty':
      return { ...call, status: 'empty', evidence: [{ ...shown, status: 'empty', excerpt: outcome.note }] };
    case 'failed':
      return { ...call, ...failed(outcome.error, shown) };
    case 'needs_approval':
      return { auditId, status: 'awaiting_approval', approvalId: outcome.approvalId, evidence: [] };
  }
}

@Injectable()
export class ToolCalls {
  constructor(private readonly rpc: Rpc) {}

  /** Runs the calls in parallel. One that fails leaves failed evidence, and the others go on. */
  async runAll(active: ActiveRun, requests: ToolRequest[]): Promise<Done<ToolResult>[]> {
    const steps = await Promise.all(distinct(requests).map((request) => this.run(active, request)));
    if (steps.some(({ status }) => status === 'awaiting_approval')) throw new AwaitingApproval();
    return steps;
  }

  private run(active: ActiveRun, request: ToolRequest): Promise<Done<ToolResult>> {
    const { journal, diagnostic, agent, subject } = active;
    return runStep(journal, request, async ({ id: stepId, runId }) => {
      const { connectionId, tool, arguments: args } = request;
      const input = {
        diagnosticId: diagnostic.id,
        runId,
        stepId,
        connectionId,
        tool,
        arguments: args,
        scope: scopeOf(diagnostic, agent.connectionIds),
        subject,
      };
      return toStepOutcome(request, await callWithRetries(this.rpc, active, 'callTool', input));
    });
  }
}
