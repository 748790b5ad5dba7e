import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { run } from '@inquest/programs';

const MAIN = join(__dirname, '../../../dist/infra/src/cli/main.js');
// With no admin key, the demo runs an instance of its own.
const env = { ...process.env, INQUEST_ADMIN_KEY: '', INQUEST_PORT: '' };

it('says that Postgres is blocked by a long transaction, when a real lock behind HAProxy fires a latency alert', async () => {
  const printed = await run(process.execPath, [MAIN, 'demo', '--once', '--healthy', '25'], { env });
  expect(printed).toContain('ShopSlow');
  expect(printed).toMatch(/^# .*orders-db is blocked by a long transaction$/m);
}, 300_000);

it.each([
  [['--service', 'payment', '--fault', 'lock'], 'The fault of a service must be one of slow,'],
  [['--fault', 'fire'], 'The fault must be one of lock,'],
  [['--healthy', 'long'], '--healthy takes 20 to 3600 seconds'],
])('refuses %j', (args, message) => {
  const { status, stderr } = spawnSync(process.execPath, [MAIN, 'demo', '--once', ...args], { env, encoding: 'utf8' });
  expect(stderr).toContain(message);
  expect(status).toBe(2);
});
