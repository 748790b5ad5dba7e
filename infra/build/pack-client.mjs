// Makes the API client a package of its own: node infra/build/pack-client.mjs [folder for the tarball]
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { build } from 'rolldown';
import ts from 'typescript';

const destination = resolve(process.argv[2] ?? '.');
process.chdir(resolve(import.meta.dirname, '../..'));
const ENTRY = 'libs/client/src/index.ts';
const { version, license, engines, dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const folder = mkdtempSync(join(tmpdir(), 'inquest-client-'));

/** The contracts' declarations go along, since the client's types are inferred from them. */
function writeTypes(outDir) {
  const config = JSON.parse(readFileSync('tsconfig.base.json', 'utf8')).compilerOptions;
  const { options } = ts.convertCompilerOptionsFromJson(config, process.cwd(), resolve('tsconfig.base.json'));
  const emitting = { noEmit: false, declaration: true, emitDeclarationOnly: true, noCheck: true };
  const program = ts.createProgram([ENTRY], {
    ...options,
    ...emitting,
    pathsBasePath: process.cwd(),
    rootDir: 'libs',
    outDir,
  });
  const { diagnostics } = program.emit();
  if (diagnostics.length) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
  for (const name of readdirSync(outDir, { recursive: true }).filter((name) => name.endsWith('.d.ts'))) {
    const file = join(outDir, name);
    const contracts = relative(dirname(file), join(outDir, 'contracts/src'));
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll('@inquest/contracts', contracts));
  }
}

try {
  for (const [format, file] of [
    ['esm', 'index.mjs'],
    ['cjs', 'index.js'],
  ]) {
    await build({
      input: ENTRY,
      tsconfig: 'tsconfig.base.json',
      external: ['eventsource-parser'],
      output: { format, file: join(folder, file) },
    });
  }
  writeTypes(join(folder, 'types'));
  const types = './types/client/src/index.d.ts';
  const manifest = {
    name: '@inquest/client',
    version,
    description: 'The typed client of the Inquest API, for Node and browsers',
    license,
    engines,
    sideEffects: false,
    main: './index.js',
    types,
    exports: { types, import: './index.mjs', default: './index.js' },
    // Only the declarations refer to Zod. No code loads it.
    dependencies: { 'eventsource-parser': dependencies['eventsource-parser'], zod: dependencies.zod },
  };
  writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  copyFileSync('LICENSE', join(folder, 'LICENSE'));
  const tarball = execFileSync('npm', ['pack', '--silent', '--pack-destination', destination], {
    cwd: folder,
    encoding: 'utf8',
  });
  console.log(join(destination, tarball.trim()));
} finally {
  rmSync(folder, { recursive: true });
}
