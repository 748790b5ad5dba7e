import type { AvailableTool, ReportFacts } from '@inquest/contracts';
import type { StoredStep } from '../journal/entry';
import type { Journal } from '../journal/journal';
import type { Retrieval } from '../steps/groundwork';
import { callsForCheck, causeRunbookAmong, runbookAmong } from '../steps/plan';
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

const itemsOf = (search: StoredStep | undefined): Retrieval['items'] =>
  (search?.result as Retrieval | null | undefined)?.items ?? [];

function runbookOf({ steps, evidence }: Journal, step: StoredStep | undefined): ReportFacts['runbook'] {
  const items = itemsOf(step);
  const runbook = runbookAmong(items);
  const cited = runbook && evidence.filter(({ stepId }) => stepId === step?.id)[items.indexOf(runbook)];
  if (!runbook || !cited) return null;
  const tools = (steps.find(({ kind }) => kind === 'discovery')?.result ?? []) as AvailableTool[];
  const checks = runbook.checks.flatMap((check) => {
    const keys = callsForCheck(check, tools).map(keyOf);
    const ran = steps.filter(({ key }) => keys.includes(key));
    return ran.length
      ? ran.map(({ id, result }): Check => ({ ...check, stepId: id, series: (result as ToolResult | null)?.series }))
      : [{ ...check, stepId: null }];
  });
  return { name: runbook.documentName, evidenceId: cited.id, checks };
}

export function knowledgeOf(journal: Journal): Pick<ReportFacts, 'runbook' | 'causeRunbook' | 'retrievalNote'> {
  const searches = journal.steps.filter(({ kind }) => kind === 'retrieval');
  const byAlert = searches.find(({ origin }) => origin === 'plan');
  const byCause = searches.findLast(({ origin }) => origin === 'replan');
  const isNew = causeRunbookAmong(itemsOf(byCause), itemsOf(byAlert));
  return {
    runbook: runbookOf(journal, byAlert),
    causeRunbook: (isNew && runbookOf(journal, byCause)) || undefined,
    retrievalNote: (byAlert?.result as Retrieval | null | undefined)?.note ?? null,
  };
}
