// Compiles everything but the web app into dist/, redoing only the files that changed.
import { transformFileSync } from '@swc/core';
import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import swcOptions from './swc-options.cjs';

process.chdir(resolve(import.meta.dirname, '../..'));
const SOURCE_FOLDERS = ['gateway', 'services', 'libs', 'infra/src', 'bench'];
const NOT_BUILT = /(\.test\.ts|\.d\.ts|project\.json)$|\/(fixtures|recordings|__snapshots__)\//;
const ROUTES = 'libs/client/src/generated/routes.ts';
const { paths } = JSON.parse(readFileSync('tsconfig.base.json', 'utf8')).compilerOptions;
const options = { ...swcOptions, jsc: { ...swcOptions.jsc, baseUrl: process.cwd(), paths } };

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const outputOf = (source) => join('dist', source.replace(/\.ts$/, '.js'));

function filesIn(folder) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

function generatePrismaClient() {
  const inputs = ['prisma/schema', ...filesIn('prisma/schema')];
  if (Math.max(...inputs.map(modified)) < modified('libs/db/src/generated/client.ts')) return;
  // The native schema engine is a download that generating never runs, so any existing file may stand in for it.
  const env = { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' };
  const prisma = createRequire(import.meta.url).resolve('prisma/build/index.js');
  execFileSync(process.execPath, [prisma, 'generate', '--no-hints'], { env, stdio: ['ignore', 'ignore', 'inherit'] });
}

/** TypeScript is compiled; any other file beside it is an asset and is copied. */
function build(source) {
  const output = outputOf(source);
  if (modified(source) < modified(output)) return;
  mkdirSync(dirname(output), { recursive: true });
  if (!source.endsWith('.ts')) return copyFileSync(source, output);
  const { code } = transformFileSync(resolve(source), options);
  writeFileSync(output, code, { mode: code.startsWith('#!') ? 0o755 : 0o644 });
}

/** The client gets the routes as plain data, so that a browser does not load every schema. */
function generateRoutes() {
  const { clientRoutes } = createRequire(import.meta.url)(resolve(outputOf('libs/contracts/src/index.ts')));
  const code = `// Generated from libs/contracts.\nexport const routes = ${JSON.stringify(clientRoutes())} as const;\n`;
  if (existsSync(ROUTES) && readFileSync(ROUTES, 'utf8') === code) return;
  mkdirSync(dirname(ROUTES), { recursive: true });
  writeFileSync(ROUTES, code);
  build(ROUTES);
}

generatePrismaClient();
const sources = SOURCE_FOLDERS.flatMap(filesIn).filter((path) => !NOT_BUILT.test(path));
const outputs = new Set(sources.map(outputOf));
for (const output of SOURCE_FOLDERS.flatMap((folder) => filesIn(join('dist', folder)))) {
  if (!outputs.has(output)) rmSync(output);
}
sources.forEach(build);
generateRoutes();
