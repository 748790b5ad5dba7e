import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { ConnectionLimits } from '@inquest/contracts';
import { newId } from '@inquest/db';
import type { Gate } from '@inquest/egress';
import { Config, Redis } from '@inquest/runtime';
import { BackOff } from './back-off';
import { Lane } from './lane';

/** A dead replica's slots are free again after this long. */
const LEASE_MS = 6000;
const RETRY_MS = 25;

/**
 * This script takes a slot and returns 0, or returns the milliseconds to wait. The rate limit is a GCRA with a
 * one-second burst.
 */
const ACQUIRE = `
local clock = redis.call('TIME')
local now = clock[1] * 1000 + clock[2] / 1000
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, now)
if not redis.call('ZSCORE', KEYS[1], ARGV[1]) then
  if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[2]) then return ${RETRY_MS} end
  local interval = tonumber(ARGV[3])
  local due = math.max(tonumber(redis.call('GET', KEYS[2]) or 0), now)
  local wait = due - now - math.max(1000 - interval, 0)
  if wait > 0 then return math.ceil(wait) end
  redis.call('SET', KEYS[2], string.format('%.3f', due + interval), 'PX', 60000)
end
redis.call('ZADD', KEYS[1], now + ${LEASE_MS}, ARGV[1])
redis.call('PEXPIRE', KEYS[1], ${LEASE_MS})
return 0`;

/** A request was still queued at its call's deadline, so it was never sent. */
export class Overloaded extends Error {
  constructor({ concurrency, perSecond }: ConnectionLimits) {
    super(
      `The connection stayed at its limits (${concurrency} requests at once, ${Number(perSecond.toPrecision(3))} a second) until the deadline.`,
    );
  }
}

/** Enforces each connection's limits across replicas. While Redis is down, each replica enforces them separately. */
@Injectable()
export class Limits {
  private readonly queues = new Map<string, { lane: Lane; backOff: BackOff }>();
  private readonly calls = new Map<string, Lane>();

  constructor(
    private readonly redis: Redis,
    private readonly config: Config,
  ) {}

  /**
   * Makes the gate for a connection's requests. An answer slower than `slowAfterMs` causes back-off, as a refusal does.
   */
  gate({ id, limits }: { id: string; limits: ConnectionLimits }, signal: AbortSignal, slowAfterMs?: number): Gate {
    return async (request) => {
      const { lane, backOff } = this.queues.get(id) ?? { lane: new Lane(), backOff: new BackOff() };
      this.queues.set(id, { lane, backOff });
      const current = (): ConnectionLimits => backOff.limitsAt(Date.now(), limits);
      const overloaded = (): never => {
        throw new Overloaded(current());
      };
      // Queueing here first keeps the order, and means that at most `concurrency` requests ask Redis.
      await lane.enter(current().concurrency, signal).catch(overloaded);
      try {
        const pause = backOff.pauseAt(Date.now());
        if (pause) await sleep(pause, undefined, { signal }).catch(overloaded);
        const release = await this.lease(id, current(), lane, signal).catch(overloaded);
        const sentAt = Date.now();
        try {
          const result = await request();
          backOff.answered(sentAt, Date.now(), slowAfterMs);
          return result;
        } catch (error) {
          backOff.failed(sentAt, Date.now(), error);
          throw error;
        } finally {
          release();
        }
      } finally {
        lane.leave(current().concurrency);
        if (lane.idle && backOff.isOver(Date.now())) this.queues.delete(id);
      }
    };
  }

  /** Runs a whole call when fewer than `concurrency` others of the connection are running in this process. */
  async takeTurn<Result>(
    { id, limits }: { id: string; limits: ConnectionLimits },
    signal: AbortSignal,
    call: () => Promise<Result>,
  ): Promise<Result> {
    const lane = this.calls.get(id) ?? new Lane();
    this.calls.set(id, lane);
    await lane.enter(limits.concurrency, signal).catch(() => Promise.reject(new Overloaded(limits)));
    try {
      return await call();
    } finally {
      lane.leave();
      if (lane.idle) this.calls.delete(id);
    }
  }

  private async lease(id: string, limits: ConnectionLimits, lane: Lane, signal: AbortSignal): Promise<() => void> {
    const { client } = this.redis;
    const token = newId();
    const slots = this.config.redisKey(`limits:{${id}}:slots`);
    const interval = 1000 / limits.perSecond;
    const acquire = (): Promise<number | null> =>
      client.eval(ACQUIRE, 2, slots, `${slots}:due`, token, limits.concurrency, interval).then(Number, () => null);

    let wait: number | null;
    while ((wait = await acquire())) await sleep(wait, undefined, { signal });
    if (wait === null) await sleep(lane.reserveTurn(interval), undefined, { signal });
    const renewing = setInterval(() => void acquire(), LEASE_MS / 3);
    return () => {
      clearInterval(renewing);
      client.zrem(slots, token).catch(() => undefined);
    };
  }
}
