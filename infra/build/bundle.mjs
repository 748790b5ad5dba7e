// `inquest analyze` should cost little more than starting Node, and finding and loading its sixty modules took as long
// as a small analysis. So that one command is built as one file.
import { transformSync } from '@swc/core';
import { writeFileSync } from 'node:fs';

export async function bundle(source, output) {
  const { build } = await import('rolldown');
  const built = await build({
    input: source,
    platform: 'node',
    tsconfig: 'tsconfig.base.json',
    external: ['fflate'],
    write: false,
    output: { format: 'esm', comments: false },
  });
  // Packages are required at their first use: a folder needs no zip library.
  const options = { swcrc: false, module: { type: 'commonjs', lazy: true }, jsc: { target: 'es2023' } };
  writeFileSync(output, transformSync(built.output[0].code, options).code);
}
