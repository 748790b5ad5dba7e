import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { run } from '@inquest/programs';
import { prepareMariaDb } from '@inquest/testing';
import type { Daemon, Site } from '../site';
import type { Undo } from '../site';
import { startExporter } from './exporters';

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
  const address = `${host}:3306`;
  const folder = site.folder(address);
  const socket = join(folder, 'socket');
  const { command, client, args } = await prepareMariaDb(folder, site.folder(`${host}-tmp`));
  const settings = [
    `--bind-address=${host}`,
    `--socket=${socket}`,
    '--max-connections=120',
    '--innodb-buffer-pool-size=256M',
    '--innodb-flush-log-at-trx-commit=2',
    '--innodb-lock-wait-timeout=3',
    '--lock-wait-timeout=3',
  ];
  const daemon = await site.run({ address, command, args: [...args, ...settings] });
  const server = new MariaDb(daemon, client, socket);
  await server.sql(`CREATE DATABASE ${database}; CREATE USER app; GRANT ALL ON ${database}.* TO app`);
  await startExporter(site, 'mysqld', `${host}:9104`, {
    args: ['--collect.info_schema.processlist'],
    env: { DATA_SOURCE_NAME: `root@unix(${socket})/` },
  });
  return server;
}
