import type { AvailableTool, ReportFacts } from '@inquest/contracts';
import type { StoredStep } from '../journal/entry';
import type { Journal } from '../journal/journal';
import type { Retrieval } from '../steps/groundwork';
import { callsForCheck, runbookAmong } from '../steps/plan';
import { keyOf } from '../steps/steps';
import type { ToolResult } from '../steps/tool-calls';

type Check = NonNullable<ReportFacts['runbook']>['checks'][number];

/** A runbook's or a model's own query may fail because it is wrong, which says nothing about the source. */
export const isGap = ({ status, origin }: StoredStep): boolean =>
  status === 'failed' && (origin === 'plan' || origin === 'replan');

/** A diagnosis fails when no data source answered. The alert, the runbooks and the recorded changes do not count. */
export function failureOf(steps: StoredStep[]): ReportFacts['failure'] {
  const sources = steps.filter(({ kind }) => kind === 'tool' || kind === 'snapshot');
  if (sources.some(({ status }) => status === 'ok' || status === 'empty')) return null;
  const failure = [...sources, ...steps.filter(({ kind }) => kind === 'discovery')].find(
    ({ status }) => status === 'failed',
  );
  const lastTurn = steps.findLast(({ kind }) => kind === 'model');
  // Some tools are called only when a model asks for them.
  if (!failure && lastTurn && steps.some(({ kind, status }) => kind === 'discovery' && status === 'ok'))
    return { kind: 'broken', message: `No data source was read. ${lastTurn.error ?? 'The model asked for none.'}` };
  return failure
    ? {
        kind: 'no_answer',
        message: `No data source answered. ${failure.connectionName ? `${failure.connectionName}: ` : ''}${failure.error}`,
      }
    : { kind: 'no_source', message: 'No data source is connected that this diagnosis may read.' };
}

export function knowledgeOf({ steps, evidence }: Journal): Pick<ReportFacts, 'runbook' | 'retrievalNote'> {
  const step = steps.find(({ kind }) => kind === 'retrieval');
  const { items = [], note = null } = (step?.result ?? {}) as Partial<Retrieval>;
  const runbook = runbookAmong(items);
  if (!runbook) return { runbook: null, retrievalNote: note };
  const tools = (steps.find(({ kind }) => kind === 'discovery')?.result ?? []) as AvailableTool[];
  const checks = runbook.checks.flatMap((check) => {
    const keys = callsForCheck(check, tools).map(keyOf);
    const ran = steps.filter(({ key }) => keys.includes(key));
    return ran.length
      ? ran.map(({ id, result }): Check => ({ ...check, stepId: id, series: (result as ToolResult | null)?.series }))
      : [{ ...check, stepId: null }];
  });
  const evidenceId = evidence.filter(({ stepId }) => stepId === step!.id)[items.indexOf(runbook)]!.id;
  return { runbook: { name: runbook.documentName, evidenceId, checks }, retrievalNote: note };
}
