import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { type Program, requireProgram, run } from '@inquest/programs';
import type { Daemon, Site } from '../site';
import type { Undo } from '../stack';
import { startExporter } from './exporters';

const SERVER: Program = { title: 'MariaDB', commands: ['mariadbd'], folders: ['/usr/sbin'], apt: ['mariadb-server'] };
const tool = (command: string): Promise<string> => requireProgram({ ...SERVER, commands: [command] });

export class MariaDb {
  constructor(
    readonly daemon: Daemon,
    private readonly client: string,
    private readonly socket: string,
  ) {}

  /** Runs statements as root. */
  sql(statements: string): Promise<string> {
    return run(this.client, [...this.login('root'), '-e', statements]);
  }

  /** Runs statements as the application's user, and leaves the session open. */
  hold(statements: string): Undo {
    const session = spawn(this.client, this.login('app'), { stdio: ['pipe', 'ignore', 'ignore'] });
    session.stdin.on('error', () => undefined).write(`${statements};\n`);
    return () => session.stdin.end();
  }

  private login(user: string): string[] {
    return ['--no-defaults', `--socket=${this.socket}`, `--user=${user}`];
  }
}

/** Starts MariaDB on port 3306 of a host, and its exporter on 9104. The user `app` may use `database`. */
export async function startMariaDb(site: Site, host: string, database: string): Promise<MariaDb> {
  const command = await requireProgram(SERVER);
  const unpacked = join(dirname(command), '../root/usr');
  const address = `${host}:3306`;
  const folder = site.folder(address);
  const socket = join(folder, 'socket');
  const common = [
    '--no-defaults',
    `--basedir=${existsSync(unpacked) ? unpacked : '/usr'}`,
    `--datadir=${folder}`,
    `--tmpdir=${site.folder(`${host}-tmp`)}`,
    `--user=${userInfo().username}`,
  ];
  await run(await tool('mariadb-install-db'), [
    ...common,
    '--auth-root-authentication-method=normal',
    '--skip-test-db',
  ]);
  const settings = [
    `--bind-address=${host}`,
    `--socket=${socket}`,
    '--max-connections=120',
    '--innodb-buffer-pool-size=256M',
    '--innodb-flush-log-at-trx-commit=2',
    '--innodb-lock-wait-timeout=3',
    '--lock-wait-timeout=3',
  ];
  const daemon = await site.run({ address, command, args: [...common, ...settings] });
  const server = new MariaDb(daemon, await tool('mariadb'), socket);
  await server.sql(`CREATE DATABASE ${database}; CREATE USER app; GRANT ALL ON ${database}.* TO app`);
  await startExporter(site, 'mysqld', `${host}:9104`, {
    args: ['--collect.info_schema.processlist'],
    env: { DATA_SOURCE_NAME: `root@unix(${socket})/` },
  });
  return server;
}
