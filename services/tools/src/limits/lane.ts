/** One connection's queue in this process: first come, first served. */
export class Lane {
  private running = 0;
  private concurrency = 1;
  private readonly waiting = new Set<() => void>();
  private nextTurn = 0;

  get idle(): boolean {
    return !this.running && this.nextTurn <= Date.now();
  }

  async enter(concurrency: number, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.resize(concurrency);
    if (this.running < concurrency) {
      this.running++;
      return;
    }
    await new Promise<void>((resolve, reject) => {
      const giveUp = (): void => {
        this.waiting.delete(admit);
        reject(signal.reason);
      };
      const admit = (): void => {
        this.waiting.delete(admit);
        signal.removeEventListener('abort', giveUp);
        this.running++;
        resolve();
      };
      this.waiting.add(admit);
      signal.addEventListener('abort', giveUp, { once: true });
    });
  }

  leave(concurrency = this.concurrency): void {
    this.running--;
    this.resize(concurrency);
  }

  private resize(concurrency: number): void {
    this.concurrency = concurrency;
    for (const admit of this.waiting) {
      if (this.running >= concurrency) return;
      admit();
    }
  }

  /** How long to wait so that requests are `interval` apart. */
  reserveTurn(interval: number): number {
    const wait = Math.max(this.nextTurn - Date.now(), 0);
    this.nextTurn = Date.now() + wait + interval;
    return wait;
  }
}
