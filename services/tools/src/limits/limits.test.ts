import { setMaxListeners } from 'node:events';
import { EgressError } from '@inquest/egress';
import { loadConfig, Log, Redis } from '@inquest/runtime';
import { eventually, TestStores } from '@inquest/testing';
import { BackOff } from './back-off';
import { Limits, Overloaded } from './limits';

let stores, config, redis;
beforeAll(async () => {
  stores = await TestStores.create();
  config = loadConfig({ ...stores.env, INQUEST_SECRET_KEY: 'k'.repeat(32) });
  redis = new Redis(config, Log.create(config));
  await eventually(() => redis.client.status === 'ready');
});
afterAll(() => (redis.close(), stores.drop()));

const connection = (id, limits) => ({ id, limits: { concurrency: 8, perSecond: 1000, timeoutSeconds: 30, ...limits } });
const never = new AbortController().signal;
setMaxListeners(0, never);

it('shares one rate between replicas, and sends nothing whose turn does not come', async () => {
  const slow = connection('slow', { perSecond: 0.1 });
  const request = jest.fn(async () => 'sent');
  expect(await new Limits(redis, config).gate(slow, never)(request)).toBe('sent');
  await expect(new Limits(redis, config).gate(slow, AbortSignal.timeout(200))(request)).rejects.toBeInstanceOf(
    Overloaded,
  );
  expect(request).toHaveBeenCalledTimes(1);
});

it('holds the concurrency, in order, while Redis is away', async () => {
  const away = {
    client: { eval: () => Promise.reject(new Error('away')), zrem: () => Promise.reject(new Error('away')) },
  };
  const gate = new Limits(away, config).gate(connection('alone', { concurrency: 1 }), never);
  const events = [];
  const request = (name) => async () => {
    events.push(`${name} starts`);
    await new Promise(setImmediate);
    events.push(`${name} ends`);
    if (name === 'a') throw new Error('failed');
  };
  await Promise.allSettled(['a', 'b', 'c'].map((name) => gate(request(name))));
  expect(events).toEqual(['a', 'b', 'c'].flatMap((name) => [`${name} starts`, `${name} ends`]));
});

it('sends fewer requests at once to a server that refuses, and more again once it answers', async () => {
  const gate = new Limits(redis, config).gate(connection('busy', { perSecond: 10_000 }), never);
  async function expectAtOnce(expected) {
    let running = 0;
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const all = Array.from({ length: 24 }, () => gate(() => (running++, held)));
    await eventually(() => running >= expected);
    await redis.client.ping();
    expect(running).toBe(expected);
    release();
    await Promise.all(all);
  }
  const refusal = new EgressError('status', 'busy', { status: 429, body: '', retryAfterMs: null });
  await expect(gate(() => Promise.reject(refusal))).rejects.toBe(refusal);
  await expectAtOnce(4);
  await expectAtOnce(8);
});

describe('backing off', () => {
  const limits = { concurrency: 8, perSecond: 80, timeoutSeconds: 30 };
  const status = (code, retryAfterMs = null) => new EgressError('status', '', { status: code, body: '', retryAfterMs });

  it('halves once for the requests that were out together, down to an eighth, and forgets in a minute', () => {
    const backOff = new BackOff();
    for (let count = 0; count < 8; count++) backOff.failed(0, 10, status(503));
    expect(backOff.limitsAt(10, limits)).toMatchObject({ concurrency: 4, perSecond: 40 });
    for (const time of [20, 30, 40, 50]) backOff.failed(time, time + 1, new EgressError('timeout', ''));
    expect(backOff.limitsAt(60, limits)).toMatchObject({ concurrency: 1, perSecond: 10 });
    expect(backOff.limitsAt(61_000, limits)).toEqual(limits);
  });

  it('goes no lower than half for slow answers, and takes no notice of a bad query', () => {
    const backOff = new BackOff();
    backOff.failed(0, 1, status(400));
    expect(backOff.limitsAt(1, limits)).toEqual(limits);
    for (const time of [0, 10_000, 20_000]) backOff.answered(time, time + 6000, 5000);
    expect(backOff.limitsAt(30_000, limits).concurrency).toBe(4);
  });

  it('holds every request back for a Retry-After', () => {
    const backOff = new BackOff();
    backOff.failed(0, 100, status(429, 2000));
    expect([600, 3000].map((now) => backOff.pauseAt(now))).toEqual([1500, 0]);
  });
});
