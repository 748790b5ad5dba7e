import { Injectable } from '@nestjs/common';
import { InquestError, type ModelAccount, type ReportFacts, type SimilarCase } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { Rpc } from '@inquest/rpc';
import { Log } from '@inquest/runtime';
import { withModelCause } from '../inquiry/model-cause';
import { messageEntry, publicStep } from '../journal/entry';
import type { ActiveRun, Ending } from '../steps/active-run';
import { failureOf, isGap, knowledgeOf } from './outcome';
import { callWithRetries } from '../steps/call-with-retries';
import { scopeOf } from '../subject/subject';

/** Hands a run's facts to reporting, and turns the report into the run's last message. */
@Injectable()
export class Conclusion {
  constructor(
    private readonly rpc: Rpc,
    private readonly db: Database,
    private readonly log: Log,
  ) {}

  async report(active: ActiveRun, model: ModelAccount | null): Promise<Ending> {
    const failure = failureOf(active.journal.steps);
    const analysis = model && !failure && active.analysis ? withModelCause(active.analysis, model) : active.analysis;
    const concluded = { ...active, analysis };
    return this.conclude(concluded, {
      failure,
      model,
      similarCases: await this.similarCases(concluded),
    });
  }

  async broken(active: ActiveRun, message: string): Promise<Ending> {
    if (active.run.kind !== 'diagnosis') return { status: 'failed', error: message };
    return this.conclude(active, { failure: { kind: 'broken', message }, model: null, similarCases: [] });
  }

  private async conclude(
    active: ActiveRun,
    { failure, model, similarCases }: Pick<ReportFacts, 'failure' | 'model' | 'similarCases'>,
  ): Promise<Ending> {
    const { journal, diagnostic, subject, run, analysis, caller, signal } = active;
    const gaps = new Set(journal.steps.filter(isGap).map(({ id }) => id));
    const facts: ReportFacts = {
      diagnosticId: diagnostic.id,
      runId: run.id,
      language: active.language,
      title: diagnostic.title,
      alert: subject.alert,
      relatedAlertCount: active.relatedAlerts.length,
      query: subject.query,
      window: diagnostic.fromSnapshot ? null : { from: subject.from, to: subject.to },
      failure,
      model,
      gapEvidenceIds: journal.evidence
        .filter(({ stepId }) => stepId && gaps.has(stepId))
        .sort((a, b) => a.number - b.number)
        .map(({ id }) => id),
      analysis: analysis && {
        ...analysis,
        findings: analysis.findings.map(({ chart: _chart, ...finding }) => finding),
      },
      steps: journal.steps.map(publicStep),
      evidence: journal.citable,
      ...knowledgeOf(journal),
      similarCases,
      actions: await this.approvedActions(active),
    };
    // A report must not cite evidence that was never committed.
    await journal.flushed();
    const { reportId, headline, markdown } = await this.rpc.call('writeReport', facts, caller, { signal });
    const { messages } = messageEntry({ runId: run.id, role: 'assistant', content: markdown, reportId, userId: null });
    const messageId = messages[0].id;
    const revised = analysis &&
      analysis.suspects.some(({ namedByModel }) => namedByModel) && {
        analysis,
        verdict: analysis.verdict,
      };
    return {
      status: failure ? 'failed' : 'succeeded',
      partial: !failure && (gaps.size > 0 || Boolean(analysis?.unexamined?.length)),
      error: failure?.message,
      entry: {
        messages,
        diagnostic: {
          reportId,
          reportMessageId: messageId,
          headline,
          similarCases,
          ...(!analysis && { verdict: 'inconclusive' }),
          ...revised,
        },
        events: [
          ...(revised
            ? [
                {
                  type: 'verdict',
                  channel: 'analysis',
                  verdict: analysis.verdict,
                  suspects: analysis.suspects,
                } as const,
              ]
            : []),
          { type: 'report', channel: 'message', reportId, messageId, markdown },
        ],
      },
    };
  }

  /** Past cases are only context, so the report is written without them if they are slow to come. */
  private async similarCases(active: ActiveRun): Promise<SimilarCase[]> {
    const { diagnostic, agent, subject, analysis } = active;
    const { alert, query, backtest } = subject;
    // A case, or what someone wrote on it, may come from after the outage.
    if (backtest) return [];
    const suspects = analysis?.verdict === 'root_cause' ? analysis.suspects : [];
    const findings =
      analysis?.findings.map(({ kind, entity, signal, direction }) => ({ kind, entity, signal, direction })) ?? [];
    const began = new Date(
      Math.min(Date.parse(subject.noticedAt), Date.parse(analysis?.onset ?? subject.noticedAt)),
    ).toISOString();
    const input = {
      alert,
      query,
      scope: scopeOf(diagnostic, agent.knowledgeBaseIds),
      suspects,
      findings,
      outage: { from: began, to: subject.to, incidentId: diagnostic.incidentId },
    };
    const reply = await callWithRetries(this.rpc, active, 'findSimilarCases', input, 0);
    if (!(reply instanceof InquestError)) return reply.items;
    this.log.warn({ diagnosticId: diagnostic.id, reason: reply.message }, 'Cannot look for similar cases');
    return [];
  }

  private async approvedActions({
    journal,
    diagnostic: { workspaceId, id },
  }: ActiveRun): Promise<ReportFacts['actions']> {
    if (!journal.steps.some(({ approvalId }) => approvalId)) return [];
    const audits = await this.db.prisma.toolAuditView.findMany({ where: { workspaceId, diagnosticId: id } });
    return audits.flatMap(({ stepId, approvedByName }) => (approvedByName ? [{ stepId, approvedByName }] : []));
  }
}
