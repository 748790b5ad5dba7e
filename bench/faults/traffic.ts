import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, type InquestClient } from '@inquest/client';
import type { AlertInput, DiagnosticEvent } from '@inquest/contracts';
import { required } from '@inquest/testing';
import { digestOf, type Case } from './record';

const REQUEST_MS = 10_000;

export interface Visit {
  token: string;
  /** Pushed as an alert, and not asked for through the API. */
  pushed?: boolean;
  alert?: AlertInput;
  agentId?: string;
  votes?: boolean;
  follower?: InquestClient;
}

/** People and senders: they retry what fails, and note only what Inquest acknowledged or showed them. */
export class Traffic {
  readonly cases: Case[] = [];
  private readonly open = new Set<Promise<void>>();
  private readonly leaving = new AbortController();

  constructor(private readonly client: InquestClient) {
    setMaxListeners(0, this.leaving.signal);
  }

  get waiting(): number {
    return this.open.size;
  }

  /** Resolves when the visit is over, however it went. */
  visit(visit: Visit): Promise<void> {
    const noted: Case = { token: visit.token, pushed: Boolean(visit.pushed), acknowledged: false, heard: [] };
    this.cases.push(noted);
    const over = this.play(visit, noted)
      .catch((error: Error) => void (this.leaving.signal.aborted || (noted.refusal = error.message)))
      .finally(() => this.open.delete(over));
    this.open.add(over);
    return over;
  }

  async finish(patienceMs: number): Promise<void> {
    const timer = setTimeout(() => this.leaving.abort(), patienceMs);
    await Promise.all(this.open);
    clearTimeout(timer);
  }

  private async play(visit: Visit, noted: Case): Promise<void> {
    const { token, agentId, follower = this.client } = visit;
    const base = visit.alert ?? {
      labels: { alertname: `Slow-${token}` },
      annotations: {},
      startsAt: new Date().toISOString(),
    };
    const alert = { ...base, labels: { ...base.labels, severity: 'critical', service: token } };
    const { id } = visit.pushed
      ? await this.push(alert, noted)
      : await this.insist((options) => this.client.startDiagnostic({ alert, agentId, idempotencyKey: token }, options));
    Object.assign(noted, { acknowledged: true, diagnosticId: id });
    for await (const { sequence, event } of follower.follow(id, { signal: this.leaving.signal })) {
      if (sequence === null) continue;
      noted.heard.push(digestOf(sequence, event));
      await this.react(event, visit, noted);
    }
  }

  private async push(alert: AlertInput, noted: Case): Promise<{ id: string }> {
    const body = JSON.stringify({ alerts: [{ status: 'firing', ...alert }] });
    await this.insist((options) => this.client.ingestAlerts({ format: 'alertmanager', body }, options));
    noted.acknowledged = true;
    for (;;) {
      await sleep(2000, undefined, { signal: this.leaving.signal });
      const { items } = await this.insist((options) =>
        this.client.listIncidents({ label: [`service=${noted.token}`] }, options),
      );
      if (items[0]?.diagnosticId) return { id: items[0].diagnosticId };
    }
  }

  private async react(event: DiagnosticEvent, { votes }: Visit, noted: Case): Promise<void> {
    if (event.type === 'report' && votes) {
      await this.insist((options) => this.client.castVote({ id: event.messageId }, options));
      noted.votedOn = event.messageId;
    }
    if (!('step' in event) || event.step.status !== 'awaiting_approval') return;
    const id = required(event.step.approvalId, 'an approval');
    noted.approved = true;
    await this.insist((options) => this.client.decideApproval({ id, decision: 'approve' }, options)).catch(
      (error: ApiError) => {
        // The answer to an earlier try was lost.
        if (error.code !== 'APPROVAL_CLOSED') throw error;
      },
    );
  }

  private async insist<Reply>(ask: (options: { signal: AbortSignal }) => Promise<Reply>): Promise<Reply> {
    for (;;) {
      try {
        return await ask({ signal: AbortSignal.timeout(REQUEST_MS) });
      } catch (error) {
        if (error instanceof ApiError && error.status < 500 && error.status !== 429) throw error;
      }
      await sleep(500, undefined, { signal: this.leaving.signal });
    }
  }
}
