import { Database, migrate } from '@inquest/db';
import { loadConfig, Redis } from '@inquest/runtime';
import { eventually, TestStores } from '@inquest/testing';
import { GiveUp, JobRunner, Outbox, RetryLater } from '.';

const silent = { debug() {}, warn() {}, error() {} };
const behaviours = new Map();
const givenUp = new Map();
let stores, db, redis, outbox, runner;

beforeAll(async () => {
  stores = await TestStores.create();
  await migrate(stores.env.DATABASE_URL);
  const config = loadConfig({ ...stores.env, INQUEST_SECRET_KEY: 'k'.repeat(32) });
  [db, redis] = [new Database(config, silent), new Redis(config, silent)];
  outbox = new Outbox(redis);
  const marked = {
    oneEach: () => new Map([['syncCase', ({ diagnosticId }, context) => behaviours.get(diagnosticId)(context)]]),
    all: () => [
      { mark: 'syncCase', method: async ({ diagnosticId }, { reason }) => void givenUp.set(diagnosticId, reason) },
    ],
  };
  runner = new JobRunner(marked, outbox, db, redis, config, silent);
  runner.onModuleInit();
  runner.start();
});
afterAll(async () => {
  await runner.stop(AbortSignal.timeout(100));
  redis.close();
  await db.close();
  await stores.drop();
});

function add(id, behaviour, { delayMs, then } = {}) {
  behaviours.set(id, jest.fn(behaviour));
  return db.sqlTransaction(async (tx) => {
    await outbox.add(tx, 'syncCase', 'w', { diagnosticId: id }, delayMs);
    await then?.(tx);
  });
}
const BY_ID = "payload->>'diagnosticId' = $1";
const rowOf = async (id) => (await stores.sql(`SELECT * FROM outbox WHERE ${BY_ID}`, [id]))[0];
const ended = (id) => eventually(async () => [await rowOf(id)].find((row) => row.completed_at ?? row.failed_at));

it('runs a job once, and only if its transaction commits', async () => {
  await expect(add('rolled back', async () => {}, { then: (tx) => tx.query('SELECT 1 / 0') })).rejects.toThrow();
  await add('committed', async () => {});
  expect(await ended('committed')).toMatchObject({ attempts: 1, failed_at: null });
  expect(behaviours.get('rolled back')).not.toHaveBeenCalled();
});

it('runs a job that Redis never heard of', async () => {
  await add('swept', async () => {}, { delayMs: 1 });
  await stores.wipeRedis();
  expect(await ended('swept')).toMatchObject({ attempts: 1, failed_at: null });
});

it('retries a failure, and does not count a wait as one', async () => {
  const errors = [new RetryLater('busy', 1), new Error('once')];
  await add('retried', async () => (errors.length ? Promise.reject(errors.shift()) : undefined));
  expect(await ended('retried')).toMatchObject({ attempts: 3, max_attempts: 11, failed_at: null });
});

it('gives up at once when no retry can help', async () => {
  await add('hopeless', () => Promise.reject(new GiveUp('no such channel')));
  expect(await ended('hopeless')).toMatchObject({ attempts: 1, completed_at: null, error: 'no such channel' });
  expect(givenUp.get('hopeless')).toBe('no such channel');
});

it('does not run again a job whose worker died on every attempt', async () => {
  await add('deadly', async () => {}, {
    delayMs: 1,
    then: (tx) => tx.query(`UPDATE outbox SET attempts = max_attempts, unreported = 10 WHERE ${BY_ID}`, ['deadly']),
  });
  await ended('deadly');
  expect(givenUp.get('deadly')).toBe('Its worker died on each of its last 10 attempts.');
  expect(behaviours.get('deadly')).not.toHaveBeenCalled();
});

it('runs one at a time the jobs whose workers keep dying, and the others meanwhile', async () => {
  const started = [];
  let release;
  const hold = new Promise((resolve) => (release = resolve));
  const then = (id) => (tx) => tx.query(`UPDATE outbox SET attempts = 4, unreported = 4 WHERE ${BY_ID}`, [id]);
  for (const id of ['suspect', 'bystander'])
    await add(id, () => (started.push(id), hold), { delayMs: 1, then: then(id) });
  await eventually(() => started.length > 0);
  await add('unsuspected', async () => {}, { delayMs: 1 });
  await ended('unsuspected');
  expect(started).toHaveLength(1);
  release();
  expect(await Promise.all(['suspect', 'bystander'].map(ended))).toMatchObject([{ attempts: 5 }, { attempts: 5 }]);
});

it('runs a job while Redis is away', async () => {
  redis.forQueues.disconnect();
  await eventually(() => redis.forQueues.status === 'end');
  await add('without Redis', async () => {}, { delayMs: 1 });
  expect(await ended('without Redis')).toMatchObject({ attempts: 1, failed_at: null });
  await redis.forQueues.connect();
});

it('aborts an attempt that another worker has taken over, and lets it record nothing', async () => {
  let aborted = false;
  await add(
    'taken',
    ({ signal }) => new Promise((resolve) => signal.addEventListener('abort', () => resolve(void (aborted = true)))),
  );
  await eventually(() => behaviours.get('taken').mock.calls.length === 1);
  await stores.sql(`UPDATE outbox SET attempts = 2, due_at = now() + interval '1 hour' WHERE ${BY_ID}`, ['taken']);
  await eventually(() => aborted);
  await runner.stop(AbortSignal.timeout(100));
  expect(await rowOf('taken')).toMatchObject({ attempts: 2, completed_at: null });
});
