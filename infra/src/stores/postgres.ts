import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chownSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import {
  freePort,
  postgresOfMajor,
  postgresSince,
  requireProgram,
  run,
  SetupError,
  unprivilegedUser,
  type User,
} from '@inquest/programs';
import { keptSecret } from './data-folder';
import { supervise, type Store } from './supervise';

const ROLE = 'inquest';

const SETTINGS = {
  listen_addresses: '127.0.0.1',
  unix_socket_directories: '',
  max_connections: '200',
  shared_buffers: '64MB',
  // Compiling a plan loads LLVM into each backend, and takes longer than any query here.
  jit: 'off',
  log_checkpoints: 'off',
};

export interface PostgresOptions {
  /** Turns off fsync, for data that is thrown away afterwards. */
  throwaway?: boolean;
  /** A new database is created with this major version or a later one. */
  oldestMajor?: number;
  /** Server settings that replace the usual ones. */
  settings?: Record<string, string>;
}

/**
 * Gives the path by which Postgres reaches a folder. As the user `nobody`, it cannot enter a private folder such as
 * /root, so on Linux it receives the folder already open, as descriptor 4.
 */
function pathForPostgres(folder: string, user: User | undefined): { path: string; descriptor?: number } {
  if (!user || process.platform !== 'linux') return { path: folder };
  return { path: '/proc/self/fd/4', descriptor: openSync(folder, 'r') };
}

/** Runs initdb in a temporary folder, so that an interrupted first start leaves no half-made database. */
async function createCluster(
  cluster: string,
  { postgres, password, user, throwaway }: PostgresOptions & { postgres: string; password: string; user?: User },
): Promise<void> {
  const staging = `${cluster}.new`;
  rmSync(staging, { recursive: true, force: true, maxRetries: 5 });
  mkdirSync(staging, { mode: 0o700 });
  writeFileSync(join(staging, 'password'), password, { mode: 0o600 });
  if (user) for (const path of [staging, join(staging, 'password')]) chownSync(path, user.uid, user.gid);

  const { path, descriptor } = pathForPostgres(staging, user);
  const args = [
    `--pgdata=${path}/data`,
    `--username=${ROLE}`,
    `--pwfile=${path}/password`,
    '--auth=scram-sha-256',
    '--encoding=UTF8',
    `--locale=${process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8'}`,
    ...(throwaway ? ['--no-sync'] : []),
  ];
  const initdb = spawn(join(dirname(postgres), 'initdb'), args, {
    cwd: '/',
    stdio: ['ignore', 'ignore', 'pipe', 'ignore', descriptor ?? 'ignore'],
    ...user,
  });
  if (descriptor !== undefined) closeSync(descriptor);
  if (!initdb.stderr) throw new SetupError(`Could not start initdb for the database in ${cluster}.`);
  const [said, [code]] = await Promise.all([text(initdb.stderr), once(initdb, 'exit')]);
  if (code !== 0) throw new SetupError(`Could not create the database in ${cluster}:\n${said.trim()}`);
  renameSync(join(staging, 'data'), cluster);
  rmSync(staging, { recursive: true });
}

/** Finds a Postgres of the major version that created the data folder's database. Any version will do for a new one. */
function postgresFor(dataFolder: string, oldestMajor?: number): Promise<string> {
  const versionFile = join(dataFolder, 'postgres', 'PG_VERSION');
  if (!existsSync(versionFile)) return requireProgram(postgresSince(oldestMajor));
  const major = Number(readFileSync(versionFile, 'utf8'));
  return requireProgram(postgresOfMajor(major)).catch((error: Error) => {
    throw new SetupError(`The database in ${dataFolder} can be opened only by Postgres ${major}.\n${error.message}`);
  });
}

export async function startPostgres(
  dataFolder: string,
  { throwaway, oldestMajor, settings: chosen }: PostgresOptions = {},
): Promise<Store> {
  const cluster = join(dataFolder, 'postgres');
  const passwordFile = join(dataFolder, 'postgres-password');
  if (existsSync(cluster) && !existsSync(passwordFile)) {
    throw new SetupError(`${passwordFile} is missing, and the database beside it cannot be opened without it.`);
  }
  const [postgres, user, port] = await Promise.all([
    postgresFor(dataFolder, oldestMajor),
    unprivilegedUser(),
    freePort(),
  ]);
  const password = keptSecret(passwordFile);
  if (!existsSync(cluster)) await createCluster(cluster, { postgres, password, user, throwaway });
  // A folder that was copied, or made by another user, has the wrong owner.
  if (user && statSync(cluster).uid !== user.uid >>> 0) await run('chown', ['-R', `${user.uid}:${user.gid}`, cluster]);

  const pidFile = join(cluster, 'postmaster.pid');
  const readPidFile = (): { pid: number; port: number; status?: string } => {
    const lines = existsSync(pidFile) ? readFileSync(pidFile, 'utf8').split('\n') : [];
    return { pid: Number(lines[0]), port: Number(lines[3]), status: lines[7]?.trim() };
  };
  const settings = { ...SETTINGS, port, ...(throwaway && { fsync: 'off', max_connections: '600' }), ...chosen };
  const { path, descriptor } = pathForPostgres(cluster, user);
  const stop = await supervise(dataFolder, {
    title: 'Postgres',
    command: postgres,
    args: ['-D', path, ...Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`])],
    user,
    descriptor,
    // SIGTERM would wait for every client to leave.
    stopSignal: 'INT',
    isReady: async () => {
      const running = readPidFile();
      return running.port === port && running.status === 'ready';
    },
    // If another process has reused that pid, Postgres would take it for a running server and refuse to start.
    cleanUpAfter: (pid) => {
      if (readPidFile().pid === pid) rmSync(pidFile);
    },
  });
  return { url: `postgres://${ROLE}:${password}@127.0.0.1:${port}/postgres`, stop };
}
