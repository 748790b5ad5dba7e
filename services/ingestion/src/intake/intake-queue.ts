import { Injectable } from '@nestjs/common';
import { InquestError } from '@inquest/contracts';
import { isStoreOutage } from '@inquest/db';
import type { IncomingAlert } from '../alerts/incoming-alert';
import { applyAlerts } from './apply-alerts';
import { PER_COMMIT, Recorder } from './recorder';

/**
 * These limit the size of waiting payloads, in bytes or characters. One workspace may hold one payload of the maximum
 * size, and all workspaces together twice that.
 */
const WORKSPACE_BACKLOG = 64 * 2 ** 20;
const TOTAL_BACKLOG = 2 * WORKSPACE_BACKLOG;

/** A request whose alerts are not committed yet. */
interface Request {
  incomingAlerts: IncomingAlert[];
  resolve(): void;
  reject(error: unknown): void;
}

/** Takes as many of the waiting requests as fit into one commit. */
function nextBatch(waiting: Request[]): Request[] {
  let size = 0;
  const over = waiting.findIndex(({ incomingAlerts }) => (size += incomingAlerts.length) > PER_COMMIT);
  return waiting.splice(0, over < 0 ? waiting.length : over);
}

/** Commits together the requests that arrive while a workspace's last commit is under way. */
@Injectable()
export class IntakeQueue {
  private readonly waiting = new Map<string, Request[]>();
  private readonly backlogs = new Map<string, number>();
  private backlog = 0;

  constructor(private readonly recorder: Recorder) {}

  /** Runs `receive` unless too much is waiting. Alertmanager drops a notification on any 4xx, so load is shed with 503. */
  async admit<Result>(workspaceId: string, size: number, receive: () => Promise<Result>): Promise<Result> {
    if ((this.backlogs.get(workspaceId) ?? 0) >= WORKSPACE_BACKLOG / 2 || this.backlog >= TOTAL_BACKLOG)
      throw new InquestError('UNAVAILABLE', 'Too many alerts are waiting to be stored. Send these again.');
    this.count(workspaceId, size);
    return receive().finally(() => this.count(workspaceId, -size));
  }

  /**
   * Resolves once all are committed. A large payload goes in parts, so that small ones pass between them. Each part is
   * taken out of `incomingAlerts`, which frees its memory once it is stored.
   */
  async commit(workspaceId: string, incomingAlerts: IncomingAlert[]): Promise<void> {
    while (incomingAlerts.length) {
      await new Promise<void>((resolve, reject) => {
        const request = { incomingAlerts: incomingAlerts.splice(0, PER_COMMIT), resolve, reject };
        const waiting = this.waiting.get(workspaceId);
        if (waiting) waiting.push(request);
        else void this.drain(workspaceId, [request]);
      });
    }
  }

  private count(workspaceId: string, size: number): void {
    this.backlog += size;
    const own = (this.backlogs.get(workspaceId) ?? 0) + size;
    if (own) this.backlogs.set(workspaceId, own);
    else this.backlogs.delete(workspaceId);
  }

  private async drain(workspaceId: string, waiting: Request[]): Promise<void> {
    this.waiting.set(workspaceId, waiting);
    while (waiting.length) await this.write(workspaceId, nextBatch(waiting));
    this.waiting.delete(workspaceId);
  }

  private async write(workspaceId: string, batch: Request[]): Promise<void> {
    try {
      const incomingAlerts = batch.flatMap((request) => request.incomingAlerts);
      await this.recorder.record(workspaceId, (work, episodes) => applyAlerts(work, episodes, incomingAlerts));
      for (const { resolve } of batch) resolve();
    } catch (error) {
      // Each request is retried alone, so that it does not fail because of another request's alerts.
      if (batch.length > 1 && !isStoreOutage(error)) for (const one of batch) await this.write(workspaceId, [one]);
      else for (const { reject } of batch) reject(error);
    }
  }
}
