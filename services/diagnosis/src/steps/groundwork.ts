import { Injectable } from '@nestjs/common';
import { InquestError, type AlertInput, type AvailableTool, type Change, type Output } from '@inquest/contracts';
import { Database } from '@inquest/db';
import { Rpc } from '@inquest/rpc';
import { alertTitle } from '../subject/request';
import type { EvidenceDraft } from '../journal/journal';
import type { ActiveRun } from './active-run';
import { STEP_WORDING } from './step-wording';
import { callWithRetries } from './call-with-retries';
import { EXCERPT_LIMIT, failed, runStep, type Done, type StepOutcome, type StepRequest } from './steps';
import { scopeOf } from '../subject/subject';

export type Retrieval = Output<'retrieveForPlan'>;

/** A diagnosis can do without runbooks and changes, so it waits less for those services than for its tools. */
const BRIEF_RETRY_FOR_MS = 10_000;

const describeAlert = ({ labels, annotations }: AlertInput): string =>
  [
    ...Object.entries(annotations).map(([key, value]) => `${key}: ${value}`),
    ...Object.entries(labels).map(([key, value]) => `${key}=${value}`),
  ].join('\n');

/** The steps of a plan that read Inquest's own data. */
@Injectable()
export class Groundwork {
  constructor(
    private readonly rpc: Rpc,
    private readonly db: Database,
  ) {}

  recordSubject({ journal, subject: { alert, query }, relatedAlerts, language }: ActiveRun): void {
    if (journal.evidence.length) return;
    const words = STEP_WORDING[language];
    const drafts: Omit<EvidenceDraft, 'status'>[] = [];
    if (alert) {
      const link = alert.context?.generatorURL;
      drafts.push({
        kind: 'alert',
        title: words.alert(alertTitle(alert)),
        source: alert.source ?? null,
        excerpt: describeAlert(alert),
        from: alert.startsAt ?? null,
        link: typeof link === 'string' && /^https?:\/\//i.test(link) ? link : null,
      });
    }
    if (query) drafts.push({ kind: 'question', title: words.question, excerpt: query });
    if (relatedAlerts.length)
      drafts.push({
        kind: 'alert',
        title: words.relatedAlerts(relatedAlerts.length),
        excerpt: relatedAlerts.map(alertTitle).join('\n'),
      });
    journal.commitSoon({
      evidence: drafts.map((draft) =>
        journal.draft({ ...draft, status: 'ok', excerpt: draft.excerpt.slice(0, EXCERPT_LIMIT) }),
      ),
    });
  }

  retrieve(active: ActiveRun): Promise<Done<Retrieval>> {
    const { alert, query } = active.subject;
    const input = { alert, query, scope: scopeOf(active.diagnostic, active.agent.knowledgeBaseIds) };
    const asked = { topK: 3, ...(alert && { alert: alertTitle(alert) }), ...(query && { query }) };
    return this.search(active, { origin: 'plan', round: 0 }, asked, () =>
      callWithRetries(this.rpc, active, 'retrieveForPlan', input, BRIEF_RETRY_FOR_MS),
    );
  }

  /**
   * Searches for runbooks by the cause, such as a lock, and not by the alert, such as latency. Returns nothing without
   * a verdict.
   */
  async retrieveByCause(active: ActiveRun): Promise<Retrieval['items']> {
    const [suspect] = active.analysis?.verdict === 'root_cause' ? active.analysis.suspects : [];
    if (!suspect?.cause) return [];
    const { kind, name, labels, cause, title } = suspect;
    const scope = scopeOf(active.diagnostic, active.agent.knowledgeBaseIds);
    const input = { suspect: { kind, name, labels, cause, title }, scope };
    const asked = { topK: 1, query: `${name}: ${title?.[active.language] ?? suspect.fault}` };
    const { result } = await this.search(active, { origin: 'replan', round: 2 }, asked, () =>
      callWithRetries(this.rpc, active, 'retrieveForCause', input, BRIEF_RETRY_FOR_MS),
    );
    return result?.items ?? [];
  }

  private search<Found extends Pick<Retrieval, 'items'>>(
    active: ActiveRun,
    when: Pick<StepRequest, 'origin' | 'round'>,
    asked: Record<string, unknown>,
    ask: () => Promise<Found | InquestError>,
  ): Promise<Done<Found>> {
    const { journal, diagnostic } = active;
    const words = STEP_WORDING[active.language];
    return runStep(
      journal,
      { kind: 'retrieval', ...when, tool: 'search_knowledge', arguments: asked },
      async (step) => {
        const began = performance.now();
        const reply = await ask();
        const durationMs = Math.round(performance.now() - began);
        const outcome: StepOutcome<Found> =
          reply instanceof InquestError
            ? failed(reply, { kind: 'document', title: words.retrieval })
            : reply.items.length
              ? {
                  status: 'ok',
                  result: reply,
                  evidence: reply.items.map(({ documentName, excerpt }) => ({
                    kind: 'document',
                    status: 'ok',
                    title: documentName,
                    source: documentName,
                    excerpt,
                  })),
                }
              : {
                  status: 'empty',
                  result: reply,
                  evidence: [
                    { kind: 'document', status: 'empty', title: words.retrieval, excerpt: words.nothingRetrieved },
                  ],
                };
        const call = {
          diagnosticId: diagnostic.id,
          runId: step.runId,
          stepId: step.id,
          tool: step.tool,
          arguments: asked,
        };
        const result = {
          status: outcome.status as 'ok' | 'empty' | 'failed',
          error: outcome.error ?? null,
          durationMs,
        };
        const audit = await callWithRetries(this.rpc, active, 'recordAudit', { ...call, ...result });
        return { ...outcome, durationMs, auditId: audit instanceof InquestError ? null : audit.auditId };
      },
    );
  }

  discover(active: ActiveRun): Promise<Done<AvailableTool[]>> {
    const { journal, subject, diagnostic, agent, language } = active;
    const words = STEP_WORDING[language];
    const about = { kind: 'discovery', title: words.discovery } as const;
    return runStep(journal, { kind: 'discovery', origin: 'plan', round: 0, tool: 'discover_tools' }, async () => {
      const input = {
        scope: scopeOf(diagnostic, agent.connectionIds),
        alertLabels: subject.alert?.labels ?? null,
        backtest: subject.backtest,
      };
      const reply = await callWithRetries(this.rpc, active, 'discoverTools', input);
      if (reply instanceof InquestError) return failed(reply, about);
      const { tools, failures } = reply;
      const excerpt = tools
        .map((tool) => `${tool.connectionName}: ${tool.name}`)
        .join('\n')
        .slice(0, EXCERPT_LIMIT);
      if (failures.length) {
        const outcome = failed(
          failures.map(({ connectionName, error }) => `${connectionName}: ${error}`).join('; '),
          about,
        );
        // The connections that did answer are still used.
        return { ...outcome, result: tools };
      }
      const status = tools.length ? 'ok' : 'empty';
      return { status, result: tools, evidence: [{ ...about, status, excerpt: excerpt || words.noTools }] };
    });
  }

  readChanges(active: ActiveRun): Promise<Done<Change[]>> {
    const { journal, subject, language } = active;
    const { from, to } = subject;
    const words = STEP_WORDING[language];
    const about = { kind: 'result', title: words.changes, from, to } as const;
    return runStep(journal, { kind: 'changes', origin: 'plan', round: 0, tool: 'list_changes' }, async () => {
      const reply = await callWithRetries(
        this.rpc,
        active,
        'listChanges',
        { from, to, limit: 500 },
        BRIEF_RETRY_FOR_MS,
      );
      if (reply instanceof InquestError) return failed(reply, about);
      const changes = reply.items.map(({ time, service, kind, description }) => ({ time, service, kind, description }));
      const excerpt = changes
        .map((change) => Object.values(change).join('  '))
        .join('\n')
        .slice(0, EXCERPT_LIMIT);
      const status = changes.length ? 'ok' : 'empty';
      return { status, result: changes, evidence: [{ ...about, status, excerpt: excerpt || words.noChanges }] };
    });
  }

  openSnapshot({ journal, diagnostic: { workspaceId, id }, language }: ActiveRun): Promise<Done<never>> {
    return runStep(journal, { kind: 'snapshot', origin: 'plan', round: 0, tool: 'read_snapshot' }, async () => {
      const { description } = await this.db.prisma.snapshot.findFirstOrThrow({
        where: { workspaceId, diagnosticId: id },
        select: { description: true },
      });
      return {
        status: 'ok',
        evidence: [{ kind: 'result', status: 'ok', title: STEP_WORDING[language].snapshot, excerpt: description }],
      };
    });
  }
}
