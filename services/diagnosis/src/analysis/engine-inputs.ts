import { Injectable } from '@nestjs/common';
import { InquestError, type AlertInput, type Change, type Declaration } from '@inquest/contracts';
import { Database, type Diagnostic } from '@inquest/db';
import type { ToolResult } from '../steps/tool-calls';
import type { StoredStep } from '../journal/entry';
import { timeOf } from '../subject/subject';
import type { EngineInput } from './engine.worker';

/**
 * Calls that a model asked for are left out, so that text which misleads the model cannot change the engine's verdict.
 */
export function hasTelemetry({ kind, status, origin, result }: StoredStep): boolean {
  return (
    status === 'ok' &&
    origin !== 'model' &&
    (kind === 'snapshot' || kind === 'changes' || (kind === 'tool' && (result as ToolResult).hasTelemetry))
  );
}

export const rawDataGone = (): InquestError =>
  new InquestError(
    'CONFLICT',
    "This diagnosis's raw data is past the workspace's retention period and has been deleted. Its report and evidence are kept.",
  );

/** Gathers what the engine reads. An analysis and its export both come through here, so they cannot differ. */
@Injectable()
export class EngineInputs {
  constructor(private readonly db: Database) {}

  async of(diagnostic: Diagnostic, steps: StoredStep[]): Promise<EngineInput> {
    const { service, query } = diagnostic;
    const { noticedAt, from, to } = timeOf(diagnostic);
    const where = { workspaceId: diagnostic.workspaceId, diagnosticId: diagnostic.id };
    const resultId = ({ result }: StoredStep): string => (result as ToolResult).resultId;
    const ids = steps.filter(({ kind }) => kind === 'tool').map(resultId);
    const [results, snapshot] = await Promise.all([
      ids.length
        ? this.db.prisma.toolResultView.findMany({
            where: { ...where, id: { in: ids } },
            select: { id: true, telemetry: true },
          })
        : [],
      diagnostic.fromSnapshot ? this.db.prisma.snapshot.findFirst({ where }) : null,
    ]);
    const sources = steps.map((step) => {
      if (step.kind === 'changes') return { changes: step.result as Change[] };
      const stored = step.kind === 'snapshot' ? snapshot : results.find(({ id }) => id === resultId(step));
      if (!stored?.telemetry) throw rawDataGone();
      return stored.telemetry;
    });
    const declarations = (diagnostic.declarations ?? []) as Declaration[];
    const alerts = {
      alert: diagnostic.alert as AlertInput | null,
      relatedAlerts: diagnostic.relatedAlerts as AlertInput[],
    };
    // An alert has its own start time. Given with an alert, `to` without `from` only ends the data, as in a backtest.
    const isRange = from !== null || diagnostic.fromSnapshot || !alerts.alert?.startsAt;
    const until = isRange && to ? to.getTime() : null;
    return {
      question: { ...alerts, service, query, noticedAt: noticedAt.getTime(), until },
      sources: declarations.length ? [...sources, { declarations }] : sources,
    };
  }
}
