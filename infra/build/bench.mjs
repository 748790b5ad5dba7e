// `npm run bench -- NAME [arguments]` runs bench/NAME.ts.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';

const root = resolve(import.meta.dirname, '../..');
const names = readdirSync(resolve(root, 'bench'))
  .filter((file) => /^[^.]+\.ts$/.test(file))
  .map((file) => file.slice(0, -'.ts'.length));
const [name, ...args] = process.argv.slice(2);

if (!names.includes(name)) {
  console.error(`Usage: npm run bench -- NAME [arguments]\nBenches: ${names.join(', ')}`);
  process.exit(2);
}
const { default: stores } = await import('../test-run/stores.cjs');
await stores.start();
const { status } = spawnSync(process.execPath, [resolve(root, 'dist/bench', `${name}.js`), ...args], {
  stdio: 'inherit',
});
await stores.stop();
process.exitCode = status ?? 1;
