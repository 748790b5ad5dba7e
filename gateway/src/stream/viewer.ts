import type { Writable } from 'node:stream';
import { Ordering, type Counter, type Frame } from './ordering';

/** Past this, nothing more is queued for a reader. It catches up from Postgres once it has drained. */
export const MAX_QUEUED_BYTES = 256 * 1024;
export const STALL_MS = 30_000;
export const COMMENT_MS = 15_000;

/** Writes one diagnosis's events to one reader. */
export class Viewer {
  private readonly ordering: Ordering;
  private filling = false;
  private fullSince?: number;
  private commentedAt = Date.now();

  constructor(
    private readonly out: Writable,
    after: number,
    private readonly readAfter: (sequence: number) => Promise<Frame[]>,
  ) {
    this.ordering = new Ordering(after);
    out.on('drain', () => {
      this.fullSince = undefined;
      this.advance();
    });
  }

  receive(frames: Frame[]): void {
    this.write(frames);
    this.advance();
  }

  compare(counter: Counter): void {
    this.ordering.compare(counter);
    this.advance();
  }

  /** Drops a reader that has stalled, and keeps proxies from closing a quiet stream. */
  keepAlive(now: number): void {
    if (this.fullSince !== undefined) {
      if (now - this.fullSince >= STALL_MS) this.out.destroy();
    } else if (now - this.commentedAt >= COMMENT_MS && this.isWritable) {
      this.commentedAt = now;
      this.out.write(':\n\n');
    }
  }

  end(): void {
    // A graceful end would wait for a stalled reader, which may never read again.
    if (this.fullSince === undefined) this.out.end();
    else this.out.destroy();
  }

  private get isWritable(): boolean {
    return this.fullSince === undefined && !this.out.writableEnded && !this.out.destroyed;
  }

  private write(frames: Frame[]): void {
    for (const frame of frames) {
      if (!this.isWritable) this.ordering.noteCommitted(frame.sequence ?? 0);
      else if (this.ordering.offer(frame)) {
        this.out.write(frame.text);
        if (this.out.writableLength > MAX_QUEUED_BYTES) this.fullSince = Date.now();
      }
    }
  }

  private advance(): void {
    if (!this.isWritable) return;
    if (this.ordering.isDone) this.out.end();
    else if (this.ordering.isBehind && !this.filling) void this.fill();
  }

  /** A read that fails or finds nothing is retried at the next comparison, so an outage causes no busy loop. */
  private async fill(): Promise<void> {
    this.filling = true;
    const frames = await this.readAfter(this.ordering.sent).catch(() => []);
    this.filling = false;
    if (frames.length) this.receive(frames);
  }
}
