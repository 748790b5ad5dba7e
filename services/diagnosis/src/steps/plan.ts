import type { AvailableTool, RetrievedDocument, RunbookCheck } from '@inquest/contracts';
import { keyOf, type StepRequest } from './steps';

/** A long runbook must not turn one alert into a flood of queries. The rest are left for a person. */
const MAX_RUNBOOK_CALLS = 12;

export type ToolRequest = Required<StepRequest> & { connectionId: string };

export function requestFor(
  { connectionId, connectionName, name }: AvailableTool,
  rest: Pick<ToolRequest, 'origin' | 'round' | 'arguments'>,
): ToolRequest {
  return { kind: 'tool', connectionId, connectionName, tool: name, ...rest };
}

export const runbookAmong = (documents: RetrievedDocument[]): RetrievedDocument | undefined =>
  documents.find(({ type }) => type === 'runbook');

/** The runbook that a search by the cause found, unless the alert had already led to the same part of it. */
export function causeRunbookAmong(
  byCause: RetrievedDocument[],
  byAlert: RetrievedDocument[],
): RetrievedDocument | undefined {
  const followed = runbookAmong(byAlert);
  return byCause.find(({ documentId, section }) => documentId !== followed?.documentId || section !== followed.section);
}

/** A check runs on each connection that offers its tool, and only if that tool is read-only. */
export function callsForCheck({ call }: RunbookCheck, tools: AvailableTool[]): ToolRequest[] {
  if (!call) return [];
  return tools
    .filter(
      ({ connectionKind, name, access }) =>
        access === 'read' && connectionKind === call.connectionKind && name === call.tool,
    )
    .map((tool) => requestFor(tool, { origin: 'runbook', round: 1, arguments: call.arguments }));
}

export function callsOfStage(
  tools: AvailableTool[],
  stage: AvailableTool['stages'][number],
  rest: Pick<ToolRequest, 'origin' | 'round'>,
): ToolRequest[] {
  return tools
    .filter(({ stages, access }) => access === 'read' && stages.includes(stage))
    .map((tool) => requestFor(tool, { ...rest, arguments: {} }));
}

export function distinct(requests: ToolRequest[]): ToolRequest[] {
  return [...new Map(requests.map((request) => [keyOf(request), request])).values()];
}

export const scanPlan = (tools: AvailableTool[]): ToolRequest[] =>
  callsOfStage(tools, 'scan', { origin: 'plan', round: 0 });

export function runbookPlan(tools: AvailableTool[], checks: RunbookCheck[], round: number): ToolRequest[] {
  const calls = distinct(checks.flatMap((check) => callsForCheck(check, tools))).slice(0, MAX_RUNBOOK_CALLS);
  return calls.map((call) => ({ ...call, round }));
}

export function openingPlan(tools: AvailableTool[], checks: RunbookCheck[]): ToolRequest[] {
  return [...callsOfStage(tools, 'opening', { origin: 'plan', round: 1 }), ...runbookPlan(tools, checks, 1)];
}

/**
 * Without a suspect, the opening tools would only read the same data again. The other tools then look at the alert's
 * own service.
 */
export function closerPlan(tools: AvailableTool[], hasSuspects: boolean): ToolRequest[] {
  const wanted = hasSuspects ? tools : tools.filter(({ stages }) => !stages.includes('opening'));
  return callsOfStage(wanted, 'closer', { origin: 'replan', round: 2 });
}
