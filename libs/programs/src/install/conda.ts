import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../processes/run';
import type { Program } from './catalogue';
import { shellQuote, writeLaunchers } from './launchers';

export async function installFromConda(packages: string[], prefix: string, program: Program): Promise<void> {
  const environment = join(prefix, 'env');
  const bin = join(environment, 'bin');
  await run('micromamba', [
    'create',
    '-y',
    '-q',
    '-p',
    environment,
    '--override-channels',
    '-c',
    'conda-forge',
    ...packages,
  ]);
  for (const folder of program.condaFolders ?? []) mkdirSync(join(environment, folder), { recursive: true });
  writeLaunchers(
    prefix,
    [bin],
    [
      `export CONDA_PREFIX=${shellQuote(environment)} PATH=${shellQuote(bin)}:"$PATH"`,
      '[ ! -d "$CONDA_PREFIX/lib/jvm" ] || export JAVA_HOME="$CONDA_PREFIX/lib/jvm"',
    ],
  );
}
