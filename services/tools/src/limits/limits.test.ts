import { loadConfig, Log, Redis } from '@inquest/runtime';
import { eventually, TestStores } from '@inquest/testing';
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
