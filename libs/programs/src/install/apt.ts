import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../processes/run';
import type { Program } from './catalogue';
import { expandVersions, findIn } from './find';
import { shellQuote, writeLaunchers } from './launchers';

/**
 * Fetches the packages and whatever they need that the system lacks. Lists and archives are private, so no root is
 * needed.
 */
async function download(packages: string[], scratch: string): Promise<string[]> {
  const lists = join(scratch, 'lists');
  const archives = join(scratch, 'archives');
  for (const folder of [lists, archives]) mkdirSync(join(folder, 'partial'), { recursive: true });
  // These hooks maintain the system's own lists and caches, which this download does not touch.
  const settings = join(scratch, 'apt.conf');
  writeFileSync(settings, '#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n');
  const options = [`Dir::State::lists=${lists}`, `Dir::Cache=${scratch}`, 'Debug::NoLocking=1', 'Acquire::Retries=3'];
  const apt = (...args: string[]): Promise<string> =>
    run('apt-get', ['-qq', '-c', settings, ...options.flatMap((option) => ['-o', option]), ...args]);

  // One broken third-party source fails the update, and rarely matters.
  const updateFailure = await apt('update').then(
    () => '',
    (error: Error) => `\n${error.message}`,
  );
  await apt('install', '-y', '--download-only', '--reinstall', '--no-install-recommends', ...packages).catch(
    (error: Error) => {
      throw new Error(error.message + updateFailure);
    },
  );
  return readdirSync(archives)
    .filter((name) => name.endsWith('.deb'))
    .map((name) => join(archives, name));
}

/** Rewrites a compiled-in `/usr/x` as `usr//x`, which has the same length but is relative to where it was unpacked. */
function relocate(executable: string, folder: string): void {
  const relative = folder.slice(1).replace('/', '//');
  writeFileSync(executable, readFileSync(executable, 'latin1').replaceAll(folder, relative), 'latin1');
}

function libraryFolders(root: string): string[] {
  return [join(root, 'usr/lib'), join(root, 'lib')]
    .filter((parent) => existsSync(parent))
    .flatMap((parent) => readdirSync(parent).map((name) => join(parent, name)))
    .filter((folder) => /-linux-gnu\w*$/.test(folder))
    .flatMap((folder) => [folder, join(folder, 'pulseaudio')].filter((path) => existsSync(path)));
}

export async function installFromApt(packages: string[], prefix: string, program: Program): Promise<void> {
  const root = join(prefix, 'root');
  const scratch = join(prefix, 'apt');
  for (const archive of await download(packages, scratch)) await run('dpkg', ['-x', archive, root]);
  rmSync(scratch, { recursive: true });

  const folders = ['/usr/bin', '/usr/sbin', ...(program.folders ?? [])].flatMap((folder) =>
    expandVersions(join(root, folder)),
  );
  const libraries = libraryFolders(root);
  const preamble = libraries.length > 0 ? [`export LD_LIBRARY_PATH=${shellQuote(libraries.join(':'))}`] : [];
  const pythonModules = join(root, 'usr/lib/python3/dist-packages');
  if (existsSync(pythonModules)) preamble.push(`export PYTHONPATH=${shellQuote(pythonModules)}`);
  if (program.aptDataFolder) {
    const executable = await findIn(folders, program);
    if (executable) relocate(executable, program.aptDataFolder);
    preamble.push(`cd ${shellQuote(root)}`);
  }
  writeLaunchers(prefix, folders, preamble);
}
