import type { Undo } from './site';

export interface Visit {
  perSecond: number;
  method?: 'GET' | 'POST';
  url(): string;
}

const PATIENCE_MS = 8000;
const WAVE_MS = 11 * 60_000;

/** Users who arrive at random, however slow the answers are, at a rate that drifts by a tenth. */
export class Load {
  private factor = 1;
  private stopped = false;

  constructor(visits: Visit[]) {
    for (const visit of visits) this.schedule(visit);
  }

  multiply(factor: number): Undo {
    this.factor = factor;
    return () => (this.factor = 1);
  }

  stop(): void {
    this.stopped = true;
  }

  private schedule(visit: Visit): void {
    const rate = visit.perSecond * this.factor * (1 + 0.1 * Math.sin((2 * Math.PI * Date.now()) / WAVE_MS));
    setTimeout(
      () => {
        if (this.stopped) return;
        this.schedule(visit);
        fetch(visit.url(), { method: visit.method, signal: AbortSignal.timeout(PATIENCE_MS) })
          .then((response) => response.arrayBuffer())
          .catch(() => undefined);
      },
      (-Math.log(1 - Math.random()) / rate) * 1000,
    );
  }
}
