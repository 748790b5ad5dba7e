// `npm run bench -- NAME [arguments]` runs bench/NAME.ts. With no name, it runs the speed benches that need no data.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';

const SPEED = [
  'gateway',
  'streams',
  'console',
  'diagnoses',
  'history',
  'live-speed',
  'rca-scale',
  'intake',
  'intake-queries',
  'delivery',
  'monitoring',
];

const root = resolve(import.meta.dirname, '../..');
const names = readdirSync(resolve(root, 'bench'))
  .filter((file) => /^[^.]+\.ts$/.test(file))
  .map((file) => file.slice(0, -'.ts'.length));
const [asked, ...args] = process.argv.slice(2);

if (asked && !names.includes(asked)) {
  console.error(`Usage: npm run bench -- [NAME [arguments]]\nBenches: ${names.join(', ')}`);
  process.exit(2);
}
const { default: stores } = await import('../test-run/stores.cjs');
// Tests turn fsync off. A figure for durable work must not.
await stores.start({ throwaway: false });
for (const name of asked ? [asked] : SPEED) {
  if (!asked) console.log(`\n${name}`);
  const { status } = spawnSync(process.execPath, [resolve(root, 'dist/bench', `${name}.js`), ...args], {
    stdio: 'inherit',
  });
  process.exitCode ||= status ?? 1;
}
await stores.stop();
