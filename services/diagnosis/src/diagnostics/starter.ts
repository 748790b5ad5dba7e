import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { InquestError, type AlertInput, type Caller, type Input, type Output } from '@inquest/contracts';
import { Database, insertRow, newId, type Agent, type Prisma, type Snapshot, type SqlTransaction } from '@inquest/db';
import { Handles, type CallContext } from '@inquest/rpc';
import { AgentsService } from '../agents/agents.service';
import { rawDataGone } from '../analysis/engine-inputs';
import { questionEntry } from '../journal/entry';
import { Openings } from '../runs/openings';
import type { Priority } from '../runs/choose-runs';
import { askedOf, askedOfAlert, titleOf, type Asked } from '../subject/request';
import { visibleDiagnostic } from './visible';

interface Start {
  asked: Asked;
  agent: Agent;
  priority?: Priority;
  useModel?: boolean;
  /** If this is set, the diagnostic belongs to the workspace and not to a person. */
  incidentId?: string;
  idempotency?: { key: string; digest: string };
  snapshot?: Pick<Snapshot, 'description' | 'telemetry'>;
}

/** Every way to start a diagnosis ends in `startIn`. */
@Injectable()
export class Starter {
  constructor(
    private readonly db: Database,
    private readonly agents: AgentsService,
    private readonly openings: Openings,
  ) {}

  @Handles('startDiagnostic')
  async byHand(input: Input<'startDiagnostic'>, { caller }: CallContext): Promise<Output<'startDiagnostic'>> {
    const { idempotencyKey, agentId, useModel } = input;
    const digest = (): string => createHash('sha256').update(JSON.stringify(input)).digest('base64url');
    return this.start(caller, {
      asked: await askedOf(input, new Date()),
      agent: await this.agents.choose(caller.workspaceId, agentId),
      useModel,
      idempotency: idempotencyKey ? { key: `${caller.userId}/${idempotencyKey}`, digest: digest() } : undefined,
    });
  }

  @Handles('startIncidentDiagnostic')
  async forIncident(
    input: Input<'startIncidentDiagnostic'>,
    { caller }: CallContext,
  ): Promise<Output<'startIncidentDiagnostic'>> {
    const { incidentId, idempotencyKey, alert, relatedAlerts, agentId, priority } = input;
    return this.start(caller, {
      asked: askedOfAlert(alert, relatedAlerts, new Date()),
      agent: await this.agents.orDefault(caller.workspaceId, agentId),
      priority,
      incidentId,
      // The incident may have gained alerts between two attempts, so only the key is compared, and not the request.
      idempotency: { key: `incident/${idempotencyKey}`, digest: '' },
    });
  }

  @Handles('rerunDiagnostic')
  async again({ id }: Input<'rerunDiagnostic'>, { caller }: CallContext): Promise<Output<'rerunDiagnostic'>> {
    const { prisma } = this.db;
    const first = await visibleDiagnostic(prisma, caller, id);
    const { query, service, from, to, noticedAt, workspaceId } = first;
    const alerts = { alert: first.alert as AlertInput | null, relatedAlerts: first.relatedAlerts as AlertInput[] };
    // A question with no time is about now, whenever it is asked.
    const timeless = !first.alert && !from && !to && !first.fromSnapshot;
    const snapshot = await prisma.snapshot.findFirst({
      where: { workspaceId, diagnosticId: id },
      select: { description: true, telemetry: true },
    });
    if (first.fromSnapshot && !snapshot) throw rawDataGone();
    return this.start(caller, {
      asked: { ...alerts, query, service, from, to, noticedAt: timeless ? new Date() : noticedAt },
      agent: await this.agents.orDefault(caller.workspaceId, first.agentId),
      useModel: first.useModel,
      snapshot: snapshot ?? undefined,
    });
  }

  async start(caller: Caller, start: Start): Promise<{ id: string }> {
    const id = await this.db.sqlTransaction((tx) => this.startIn(tx, caller, start));
    if (id) return { id };
    if (!start.idempotency) throw new Error('A diagnostic without an idempotency key could not be inserted.');
    return this.startedBefore(caller.workspaceId, start.idempotency);
  }

  /** Resolves to the diagnostic's id, or to null if its idempotency key is taken. */
  async startIn(
    tx: SqlTransaction,
    { workspaceId, userId, keyId }: Caller,
    { asked, agent, priority = 'manual', useModel = true, incidentId, idempotency, snapshot }: Start,
  ): Promise<string | null> {
    const id = newId();
    const runId = newId();
    const title = titleOf(asked);
    const { alert, relatedAlerts, ...question } = asked;
    const ownerId = incidentId ? null : userId;
    const isNew = await insertRow<Prisma.DiagnosticCreateManyInput>(tx.prepared, 'diagnostics', {
      ...question,
      ...(alert && { alert: alert as Prisma.InputJsonObject }),
      ...(idempotency && { idempotencyKey: idempotency.key, requestDigest: idempotency.digest }),
      id,
      workspaceId,
      ownerId,
      shared: !ownerId,
      incidentId: incidentId ?? null,
      agentId: agent.id,
      title,
      relatedAlerts: relatedAlerts as Prisma.InputJsonArray,
      labels: { ...(asked.service && { service: asked.service }), ...alert?.labels },
      severity: alert?.severity ?? alert?.labels.severity ?? null,
      fromSnapshot: Boolean(snapshot),
      useModel,
      currentRunId: runId,
    });
    if (!isNew) return null;
    if (snapshot)
      await tx.query(
        'INSERT INTO snapshots (diagnostic_id, workspace_id, description, telemetry) VALUES ($1, $2, $3, $4)',
        [id, workspaceId, snapshot.description, snapshot.telemetry],
      );
    const content = asked.query ?? [title, alert?.summary ?? alert?.annotations.summary].filter(Boolean).join(': ');
    const hold = { workspaceId, diagnosticId: id, runId, epoch: 0 };
    const starter = { userId: ownerId, keyId: ownerId && keyId };
    await this.openings.open(tx, hold, {
      kind: 'diagnosis',
      ...starter,
      agentId: agent.id,
      priority,
      question: questionEntry(runId, content, userId),
    });
    return id;
  }

  private async startedBefore(
    workspaceId: string,
    { key, digest }: NonNullable<Start['idempotency']>,
  ): Promise<{ id: string }> {
    const { id, requestDigest } = await this.db.prisma.diagnostic.findFirstOrThrow({
      where: { workspaceId, idempotencyKey: key },
      select: { id: true, requestDigest: true },
    });
    if (requestDigest !== digest)
      throw new InquestError(
        'IDEMPOTENCY_KEY_REUSED',
        'This Idempotency-Key was already used for a different request.',
      );
    return { id };
  }
}
