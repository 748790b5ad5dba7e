import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { waitForLock } from '../processes/lock';
import { run } from '../processes/run';
import { SetupError } from '../setup-error';
import { installFromApt } from './apt';
import { catalogue, type Program, type ProgramName } from './catalogue';
import { installFromConda } from './conda';
import { expandVersions, findIn, isOnPath, pathFolders } from './find';
import { launcherFolder } from './launchers';

const COMPLETE = 'complete';

interface Installer {
  source: 'conda' | 'brew' | 'apt';
  tool: string;
  /** What a person types to install the same packages. */
  byHand: string;
  install(packages: string[], prefix: string, program: Program): Promise<unknown>;
}

const INSTALLERS: Installer[] = [
  { source: 'conda', tool: 'micromamba', byHand: 'micromamba install -c conda-forge', install: installFromConda },
  {
    source: 'brew',
    tool: 'brew',
    byHand: 'brew install',
    install: (packages) => run('brew', ['install', ...packages]),
  },
  { source: 'apt', tool: 'apt-get', byHand: 'sudo apt-get install', install: installFromApt },
];

function cacheFolder(): string {
  if (process.env.INQUEST_CACHE_DIR) return resolve(process.env.INQUEST_CACHE_DIR);
  // Root runs servers as nobody, who cannot enter root's home.
  if (process.getuid?.() === 0) return process.platform === 'darwin' ? '/Library/Caches/inquest' : '/var/cache/inquest';
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'inquest');
}

function find(program: Program): Promise<string | undefined> {
  const cache = cacheFolder();
  const prefixes = existsSync(cache) ? readdirSync(cache).map((name) => join(cache, name)) : [];
  const cached = prefixes.filter((prefix) => existsSync(join(prefix, COMPLETE))).map(launcherFolder);
  const known = program.folders ?? [];
  const versioned = (folder: string): boolean => folder.includes('*');
  const system = [...known.filter(versioned).flatMap(expandVersions), ...pathFolders(), ...known];
  return findIn([...system, ...cached], program);
}

async function installWith(installer: Installer, packages: string[], program: Program): Promise<void> {
  const prefix = join(cacheFolder(), `${installer.source}-${packages.join('-').replaceAll('=', '-')}`);
  mkdirSync(cacheFolder(), { recursive: true });
  const lock = await waitForLock(`${prefix}.lock`);
  const started = Date.now();
  const report = (text: string): boolean => process.stderr.write(`${text}\n`);
  const seconds = (): number => Math.round((Date.now() - started) / 1000);
  const ticker = setInterval(() => report(`  still installing ${program.title} (${seconds()} s)`), 10_000);
  try {
    if (existsSync(join(prefix, COMPLETE))) return;
    report(`Installing ${program.title} with ${installer.tool}; this happens once`);
    rmSync(prefix, { recursive: true, force: true });
    mkdirSync(prefix);
    await installer.install(packages, prefix, program);
    await run('chmod', ['-R', 'a+rX', prefix]);
    await run('chmod', ['a+rX', cacheFolder()]).catch(() => undefined);
    writeFileSync(join(prefix, COMPLETE), '');
    report(`  installed ${program.title} in ${seconds()} s`);
  } finally {
    clearInterval(ticker);
    lock.release();
  }
}

function cannotInstall(program: Program, failures: string[]): SetupError {
  const commands = INSTALLERS.flatMap(({ source, byHand }) =>
    program[source] ? [`  ${byHand} ${program[source].join(' ')}`] : [],
  );
  return new SetupError(
    [
      `${program.title} was not found, and could not be installed in ${cacheFolder()} (INQUEST_CACHE_DIR).`,
      ...failures,
      `Put ${program.commands[0]} on the PATH and try again. One of these installs it:`,
      ...commands,
    ].join('\n'),
  );
}

/** Resolves to the path of a program. If this machine lacks it, the first package manager that can installs it. */
export async function requireProgram(program: Program): Promise<string> {
  let path = await find(program);
  const failures: string[] = [];
  for (const installer of INSTALLERS) {
    const packages = program[installer.source];
    if (path || !packages || !isOnPath(installer.tool)) continue;
    try {
      await installWith(installer, packages, program);
      path = await find(program);
      if (!path) failures.push(`${installer.tool} has no version that will do.`);
    } catch (error) {
      failures.push((error as Error).message);
    }
  }
  if (!path) throw cannotInstall(program, failures);
  return path;
}

/** The path of each of these programs, by its name. */
export async function requireEach<Name extends string>(
  programs: Record<Name, Program>,
  names: Name[],
): Promise<Record<Name, string>> {
  const paths = {} as Record<Name, string>;
  for (const name of names) paths[name] = await requireProgram(programs[name]);
  return paths;
}

/** `const { prometheus, promtool } = await requirePrograms('prometheus', 'promtool')` gives the path of each. */
export function requirePrograms<Name extends ProgramName>(...names: Name[]): Promise<Record<Name, string>> {
  return requireEach(catalogue, names);
}
