import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { EVENT_STREAM } from '@inquest/contracts';
import { Config, Redis } from '@inquest/runtime';

const BLOCK_MS = 5000;

/** The gateway's only reader of the Redis Stream. It may miss entries, because viewers fill gaps from Postgres. */
@Injectable()
export class LiveEvents {
  private resume?: () => void;

  constructor(
    private readonly redis: Redis,
    private readonly config: Config,
  ) {}

  /** Resumes reading after a pause, starting with the next new entry. */
  wake(): void {
    this.resume?.();
  }

  /**
   * Reads until `signal` aborts. It pauses while `isWanted` is false, so that unwatched diagnoses cost a gateway
   * nothing.
   */
  async read(onEntry: (json: string) => void, isWanted: () => boolean, signal: AbortSignal): Promise<void> {
    const client = this.redis.connect();
    signal.addEventListener('abort', () => client.disconnect());
    const stream = this.config.redisKey(EVENT_STREAM);
    for (let after = '$'; !signal.aborted;) {
      if (!isWanted()) {
        await new Promise<void>((resolve) => (this.resume = resolve));
        after = '$';
      }
      try {
        const found = await client.xread('BLOCK', BLOCK_MS, 'STREAMS', stream, after);
        for (const [id, [, json]] of found?.[0]?.[1] ?? []) {
          after = id;
          if (json !== undefined) onEntry(json);
        }
      } catch {
        await sleep(500, undefined, { ref: false });
      }
    }
  }
}
