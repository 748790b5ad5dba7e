import type { Trace, Usage } from '@inquest/contracts';
import type { Run, Step } from '@inquest/db';
import { toRun } from '../journal/stored';

const TARGET_LENGTH = 300;

function targetOf({ kind, arguments: args }: Omit<Step, 'result'>): string | null {
  const values = kind === 'model' || kind === 'read' ? [] : Object.values(args as object).flat();
  return [...values.filter((value) => typeof value === 'string').join(' ')].slice(0, TARGET_LENGTH).join('') || null;
}

export function traceOf(run: Run, allSteps: Omit<Step, 'result'>[]): Trace {
  const steps = allSteps
    .filter(({ runId }) => runId === run.id)
    .map((step) => {
      const { round, kind, tool, connectionName, status, durationMs, usage } = step;
      return {
        round,
        kind,
        tool,
        connectionName,
        status,
        durationMs,
        usage,
        target: targetOf(step),
      } as Trace['steps'][number];
    });
  const total = (field: keyof Usage): number => steps.reduce((sum, { usage }) => sum + (usage?.[field] ?? 0), 0);
  return {
    ...toRun(run),
    diagnosticId: run.diagnosticId,
    steps,
    usage: { inputTokens: total('inputTokens'), outputTokens: total('outputTokens'), cost: total('cost') },
  };
}
