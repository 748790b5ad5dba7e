import { Injectable } from '@nestjs/common';
import { causeSignalsOf, type CauseSignal } from '@inquest/analysis';
import type { Analysis, AvailableTool, Subject } from '@inquest/contracts';
import { Database, type SqlTransaction } from '@inquest/db';
import { Outbox } from '@inquest/jobs';
import { Engine } from '../analysis/engine';
import { EngineInputs, hasTelemetry } from '../analysis/engine-inputs';
import { asEvidence } from '../analysis/finding-evidence';
import { enter, type ActiveRun, type Ending } from '../steps/active-run';
import { Groundwork } from '../steps/groundwork';
import { callsOfStage, requestFor, type ToolRequest } from '../steps/plan';
import { keyOf } from '../steps/steps';
import { ToolCalls } from '../steps/tool-calls';

const MINUTE = 60_000;
/** Alerts lag, so the fix may have come well before they ended. */
const LOOK_BACK = 30 * MINUTE;
/** A cause that is not over is checked again this long after the alerts ended. */
const CHECKS_AFTER = [MINUTE, 5 * MINUTE, 20 * MINUTE];
/** The second signal is used if the first is no longer reported. */
const SIGNALS_READ = 2;
const THIS_ROUND = { origin: 'plan', round: 1 } as const;

/** Asks each signal's own query again, of the Prometheus that it came from. */
function rereadings(
  { journal }: ActiveRun,
  analysis: Analysis,
  tools: AvailableTool[],
): { signal: CauseSignal; request: ToolRequest }[] {
  const found = causeSignalsOf(analysis).flatMap((signal) => {
    const { finding, query } = signal;
    const stepId = journal.evidence.find(({ id }) => id === finding.id)?.stepId;
    const connectionId = journal.allSteps.find(({ id }) => id === stepId)?.connectionId;
    const tool = tools.find(
      (one) => one.connectionId === connectionId && one.connectionKind === 'prometheus' && one.name === 'query_range',
    );
    const args = { query, allReplicas: finding.entity.kind === 'service' };
    return tool ? [{ signal, request: requestFor(tool, { ...THIS_ROUND, arguments: args }) }] : [];
  });
  return found.slice(0, SIGNALS_READ);
}

/** The run that reads a cause's own signal after its alerts have ended. Like a diagnosis, it can be run again from the top. */
@Injectable()
export class Recovery {
  constructor(
    private readonly db: Database,
    private readonly groundwork: Groundwork,
    private readonly toolCalls: ToolCalls,
    private readonly engine: Engine,
    private readonly inputs: EngineInputs,
    private readonly outbox: Outbox,
  ) {}

  async run(taken: ActiveRun): Promise<Ending> {
    const { journal, diagnostic, analysis, run, language } = taken;
    const { workspaceId } = diagnostic;
    const incident = await this.db.prisma.incidentView.findFirst({
      where: { workspaceId, diagnosticId: diagnostic.id, resolution: 'recovered', mergedIntoId: null },
    });
    const [suspect] = analysis?.suspects ?? [];
    if (!incident?.resolvedAt || !analysis || !suspect) return { status: 'cancelled' };
    const now = (run.startedAt ?? new Date()).getTime();
    const endedAt = Math.min(now, incident.resolvedAt.getTime());
    const subject: Subject = {
      ...taken.subject,
      noticedAt: new Date(endedAt).toISOString(),
      from: new Date(endedAt - LOOK_BACK).toISOString(),
      to: new Date(now).toISOString(),
      onset: null,
      suspects: taken.subject.suspects.slice(0, 1),
      past: false,
    };
    const active = { ...taken, subject };

    enter(active, 'execute', 1);
    const [discovery] = await Promise.all([this.groundwork.discover(active), this.groundwork.readChanges(active)]);
    const tools = discovery.result ?? [];
    const signals = rereadings(active, analysis, tools);
    await this.toolCalls.runAll(active, [
      ...signals.map(({ request }) => request),
      ...callsOfStage(tools, 'recovery', THIS_ROUND),
    ]);

    const sources = journal.steps.filter(hasTelemetry);
    const sourceOf = (request: ToolRequest): number => sources.findIndex(({ key }) => key === keyOf(request));
    const input = await this.inputs.of(
      { ...diagnostic, troubleFrom: null, noticedAt: new Date(endedAt), to: new Date(now) },
      sources,
    );
    const { findings, ...check } = await this.engine.live.run('judgeRecovery', {
      input,
      question: {
        suspect,
        signals: signals.map(({ signal, request }) => ({ ...signal, source: sourceOf(request) })),
        firedAt: diagnostic.noticedAt.getTime(),
        endedAt,
        now,
      },
    });
    const cited = asEvidence(journal, { ...analysis, findings }, sources, language);
    const alertsEndedAt = incident.resolvedAt.toISOString();
    const evidenceIds = cited.analysis.findings.map(({ id }) => id);
    const mayChange = check.state === 'not_recovered' || (check.state === 'unconfirmed' && signals.length > 0);
    const nextCheck = mayChange ? CHECKS_AFTER.map((delay) => endedAt + delay).find((time) => time > now) : undefined;
    return {
      status: 'succeeded',
      entry: {
        evidence: cited.added,
        diagnostic: { recovery: { ...check, evidenceIds, alertsEndedAt, checkedAt: subject.to } },
      },
      addJobs: async (tx: SqlTransaction) => {
        await this.outbox.add(tx, 'syncCase', workspaceId, { diagnosticId: diagnostic.id });
        const payload = { incidentId: incident.id, endedAt: alertsEndedAt };
        if (nextCheck) await this.outbox.add(tx, 'checkRecovery', workspaceId, payload, nextCheck - now);
      },
    };
  }
}
