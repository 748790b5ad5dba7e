import { Injectable } from '@nestjs/common';
import type { Analysis, Language, Recovery, Section } from '@inquest/contracts';
import { Database, Prisma, reviewsOf, selectionOf, withheldCases, type Delivery, type IncidentView } from '@inquest/db';
import { Callers, workspaceCaller } from '@inquest/rpc';
import { Config } from '@inquest/runtime';
import type { Message } from '../channels/message';
import { cardOf } from './card';
import { overflowOf, replyOf } from './notices';
import { readHistory } from './verdict-history';

const INCIDENT = `SELECT ${selectionOf(Prisma.IncidentViewScalarFieldEnum)} FROM v_incidents WHERE workspace_id = $1 AND id = $2`;

const votesOn = ({ votedId, votes }: Delivery, messageId?: string | null): number =>
  votedId === messageId ? votes : 0;

/** Reads what a delivery should say now. Every diagnostic is read as `shared`, so a private one is never posted. */
@Injectable()
export class Contents {
  constructor(
    private readonly db: Database,
    private readonly callers: Callers,
    private readonly config: Config,
  ) {}

  /** Null when what it was about is gone. */
  async of(delivery: Delivery): Promise<Message | null> {
    const language = await this.callers.languageOf(delivery.workspaceId);
    if (delivery.kind === 'card') return this.card(delivery, language);
    return delivery.kind === 'reply' ? this.reply(delivery, language) : this.overflow(delivery, language);
  }

  private async card(delivery: Delivery, language: Language): Promise<Message | null> {
    const { prisma } = this.db;
    const { workspaceId, subject } = delivery;
    const [incident] = await this.db.prepared.query<IncidentView>(INCIDENT, [workspaceId, subject]);
    if (!incident || (incident.status === 'merged' && !delivery.postedAt)) return null;
    const where = { workspaceId, id: incident.diagnosticId ?? '', shared: true };
    const diagnostic = where.id ? await prisma.diagnosticView.findFirst({ where, omit: { analysis: true } }) : null;
    const stored = diagnostic?.reportId
      ? await prisma.reportView.findFirst({ where: { workspaceId, id: diagnostic.reportId } })
      : null;
    const report =
      stored && (await withheldCases(this.db.prepared, workspaceCaller(workspaceId), where.id)).fromReport(stored);
    const analysed =
      !report && diagnostic?.verdict
        ? await prisma.diagnosticView.findFirst({ where, select: { analysis: true } })
        : null;
    const analysis = (analysed?.analysis ?? null) as Analysis | null;
    const review = (await reviewsOf(this.db.prepared, workspaceCaller(workspaceId), diagnostic ? [diagnostic.id] : []))(
      where.id,
    );
    const checked =
      incident.resolution === 'recovered' && !review.correction
        ? await prisma.incidentRecoveryView.findFirst({ where: { workspaceId, incidentId: incident.id } })
        : null;
    const votes = votesOn(delivery, diagnostic?.reportMessageId);
    const causeTitle = diagnostic && !review.correction ? incident.causeTitle : null;
    return cardOf({
      history: await readHistory(this.db, incident),
      recovery: (checked?.recovery ?? null) as Recovery | null,
      language,
      publicUrl: this.config.publicUrl,
      incident: causeTitle ? { ...incident, title: causeTitle } : incident,
      diagnostic,
      analysis,
      report,
      review,
      votes,
    });
  }

  private async reply(delivery: Delivery, language: Language): Promise<Message | null> {
    const { prisma } = this.db;
    const { workspaceId, subject: runId } = delivery;
    const run = await prisma.runView.findFirst({ where: { workspaceId, id: runId } });
    const diagnostic =
      run &&
      (await prisma.diagnosticView.findFirst({
        where: { workspaceId, id: run.diagnosticId, shared: true },
        select: { id: true, settled: true },
      }));
    if (!diagnostic) return null;
    const messages = await prisma.messageView.findMany({
      where: { workspaceId, diagnosticId: diagnostic.id },
      omit: { content: true },
      orderBy: { id: 'desc' },
    });
    const message = messages.find((each) => each.runId === runId && each.role === 'assistant');
    const report = message?.reportId
      ? await prisma.reportView.findFirst({ where: { workspaceId, id: message.reportId } })
      : null;
    const claims = (report?.sections as Section[] | undefined)?.flatMap((section) => section.claims);
    return replyOf({
      language,
      diagnosisUrl: `${this.config.publicUrl}/diagnostics/${diagnostic.id}`,
      running: !diagnostic.settled && messages[0]?.runId === runId,
      answer: message && claims ? { messageId: message.id, claims, votes: votesOn(delivery, message.id) } : null,
    });
  }

  private async overflow({ workspaceId, id }: Delivery, language: Language): Promise<Message> {
    const where = { workspaceId, parentId: id };
    const [count, worst] = await Promise.all([
      this.db.prisma.delivery.count({ where }),
      this.db.prisma.delivery.findMany({
        where,
        orderBy: [{ rank: 'desc' }, { id: 'asc' }],
        take: 10,
        select: { title: true },
      }),
    ]);
    return overflowOf(
      count,
      worst.map(({ title }) => title),
      language,
      this.config.publicUrl,
    );
  }
}
