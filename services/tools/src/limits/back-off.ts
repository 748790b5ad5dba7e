import type { ConnectionLimits } from '@inquest/contracts';
import { EgressError } from '@inquest/egress';

/**
 * The smallest share of its limits that a connection keeps. A slow server keeps more, since it may be slow at any load.
 */
const LEAST_SHARE = { refused: 1 / 8, slow: 1 / 2 };
/** Each good answer restores this much of the share. */
const RECOVERY = 1 / 32;
const FORGOTTEN_AFTER_MS = 60_000;
/** A `Retry-After` holds back every request of the connection, for at most this long. */
const LONGEST_PAUSE_MS = 5000;
const BUSY = [429, 503, 504];

/** Uses less of a connection's limits while its server refuses, times out or answers slowly. */
export class BackOff {
  private share = 1;
  private cutAt = -Infinity;
  private pausedUntil = 0;

  isOver(now: number): boolean {
    return this.share === 1 || now - this.cutAt > FORGOTTEN_AFTER_MS;
  }

  limitsAt(now: number, limits: ConnectionLimits): ConnectionLimits {
    if (this.isOver(now)) this.share = 1;
    const concurrency = Math.ceil(limits.concurrency * this.share);
    return { ...limits, concurrency, perSecond: limits.perSecond * this.share };
  }

  pauseAt(now: number): number {
    return Math.max(0, this.pausedUntil - now);
  }

  answered(sentAt: number, now: number, slowAfterMs = Infinity): void {
    if (now - sentAt > slowAfterMs) this.cut(sentAt, now, LEAST_SHARE.slow);
    else if (sentAt >= this.cutAt) this.share = Math.min(1, this.share + RECOVERY);
  }

  failed(sentAt: number, now: number, error: unknown): void {
    if (!(error instanceof EgressError)) return;
    const { fault, reply } = error;
    if (fault !== 'timeout' && !BUSY.includes(reply?.status ?? 0)) return;
    this.cut(sentAt, now, LEAST_SHARE.refused);
    this.pausedUntil = Math.max(this.pausedUntil, now + Math.min(reply?.retryAfterMs ?? 0, LONGEST_PAUSE_MS));
  }

  /** Halves the share. A request that was sent before the last cut is ignored, since it ran under the old limits. */
  private cut(sentAt: number, now: number, least: number): void {
    if (sentAt < this.cutAt) return;
    this.share = Math.min(this.share, Math.max(least, this.share / 2));
    this.cutAt = now;
  }
}
