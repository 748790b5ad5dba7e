// Brings a checkout up to date: `node prepare.mjs [install] [server] [web]`, or all three. It needs nothing but Node,
// and a step whose inputs have not changed costs only a look at their sizes and times.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';

process.chdir(resolve(import.meta.dirname, '../..'));

const TOOLCHAIN = ['package-lock.json', 'tsconfig.base.json', 'infra/build'];
const GENERATED = ['libs/db/src/generated', 'libs/client/src/generated'];

function run(doing, command, args) {
  console.error(doing);
  // Everything goes to standard error: the output of `npm pack` is the name of its file.
  const { status, error } = spawnSync(command, args, { stdio: ['ignore', 2, 2] });
  if (status === 0) return;
  console.error(`${basename(command)} failed${error ? `: ${error.message}` : '.'}`);
  process.exit(status ?? 1);
}

function describe(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || path.endsWith('.test.ts') || path.endsWith('/node_modules')) return [];
  if (stats.isDirectory()) return readdirSync(path).flatMap((name) => describe(join(path, name)));
  return [`${path} ${stats.size} ${stats.mtimeMs}`];
}

/** Does a step unless its inputs and outputs are just as it last left them. */
function unlessFresh(name, paths, step) {
  const stamp = join('dist', '.stamps', name);
  const fingerprint = () => createHash('sha1').update(paths.flatMap(describe).join('\n')).digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === fingerprint()) return;
  step();
  mkdirSync(join('dist', '.stamps'), { recursive: true });
  writeFileSync(stamp, fingerprint());
}

/** npm records what it installed, so an install by hand counts too. */
function installedAsLocked() {
  const packagesOf = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).packages : {});
  const installed = packagesOf('node_modules/.package-lock.json');
  return Object.entries(packagesOf('package-lock.json')).every(
    ([path, { version, optional }]) => !path || installed[path]?.version === version || (optional && !installed[path]),
  );
}

const steps = {
  install() {
    // A linked node_modules belongs to another checkout, and `npm ci` would empty it.
    if (lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink() || installedAsLocked()) return;
    const flags = ['--ignore-scripts', '--include=dev', '--no-audit', '--no-fund', '--no-dry-run', '--loglevel=error'];
    run('Installing packages, which takes about a minute', 'npm', ['ci', ...flags]);
  },
  server() {
    unlessFresh('toolchain', TOOLCHAIN, () => {
      for (const folder of ['dist', ...GENERATED]) rmSync(folder, { recursive: true, force: true });
    });
    const folders = ['gateway', 'services', 'libs', 'infra/src', 'bench'];
    unlessFresh('server', ['prisma/schema', ...folders, ...folders.map((folder) => join('dist', folder))], () =>
      run('Building the server', process.execPath, ['infra/build/server.mjs']),
    );
  },
  web() {
    if (!existsSync('web-admin/index.html')) return;
    unlessFresh('web', ['web-admin', 'libs/client', 'libs/contracts', 'dist/web'], () =>
      run('Building the console', process.execPath, [
        'node_modules/vite/bin/vite.js',
        'build',
        'web-admin',
        '--logLevel=error',
      ]),
    );
  },
};

const asked = process.argv.slice(2);
for (const [name, step] of Object.entries(steps)) if (asked.length === 0 || asked.includes(name)) step();
