import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { run } from '../processes/run';

const LIBRARY = join(__dirname, '../../../../dist/libs/programs/src');
const program = { title: 'Greeter', commands: ['greeter'], conda: ['greeter'] };
let scratch;

/** A micromamba that counts its calls, and then does `work` with the environment's folder in $5. */
function fakeMicromamba(work) {
  const script = `#!/bin/sh\necho call >> "${scratch}/calls"\n${work}\n`;
  writeFileSync(join(scratch, 'bin', 'micromamba'), script, { mode: 0o755 });
}
const INSTALL = `mkdir -p "$5/bin"; printf '#!/bin/sh\\necho hello\\n' > "$5/bin/greeter"; chmod +x "$5/bin/greeter"`;
const calls = () => readFileSync(join(scratch, 'calls'), 'utf8').trim().split('\n').length;

function requireInNewProcess() {
  const code = `require(${JSON.stringify(LIBRARY)}).requireProgram(${JSON.stringify(program)}).then(
    (path) => process.stdout.write(path), (error) => process.stdout.write(error.message))`;
  const env = { PATH: `${scratch}/bin:/usr/bin:/bin`, INQUEST_CACHE_DIR: join(scratch, "it's a cache") };
  return run(process.execPath, ['-e', code], { env });
}

beforeEach(() => {
  scratch = mkdtempSync(join(tmpdir(), 'inquest-programs-'));
  mkdirSync(join(scratch, 'bin'));
});
afterEach(() => rmSync(scratch, { recursive: true }));

it('installs once for processes that ask at the same time', async () => {
  fakeMicromamba(`sleep 0.3; ${INSTALL}`);
  const paths = await Promise.all([1, 2, 3].map(requireInNewProcess));
  expect(await Promise.all(paths.map((path) => run(path, [])))).toEqual(['hello\n', 'hello\n', 'hello\n']);
  expect(calls()).toBe(1);
});

it('does not trust, or wait for, an install that was killed', async () => {
  fakeMicromamba(`${INSTALL}; touch "$5/torn"; kill -9 $PPID`);
  await expect(requireInNewProcess()).rejects.toThrow();
  fakeMicromamba(INSTALL);
  const path = await requireInNewProcess();
  expect(await run(path, [])).toBe('hello\n');
  expect(existsSync(join(path, '../../env/torn'))).toBe(false);
});

it('gives the reason and the command to type when nothing can install it', async () => {
  fakeMicromamba('echo no network >&2; exit 1');
  expect(await requireInNewProcess()).toMatch(/no network[^]*micromamba install -c conda-forge greeter/);
});
