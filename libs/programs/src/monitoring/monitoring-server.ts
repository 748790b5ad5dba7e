import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from '../processes/ports';
import { answers, startServer } from '../processes/server';

export interface MonitoringServer {
  url: string;
  /** Stops it and deletes its data. */
  stop(): Promise<void>;
}

/** Writes YAML as it is, and anything else as JSON, which is YAML too. */
export function writeYaml(folder: string, name: string, content: object | string): string {
  const path = join(folder, name);
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  return path;
}

/** Runs Prometheus or Alertmanager on loopback. `prepare` fills its temporary folder, and returns its flags. */
export async function startMonitoringServer(
  server: { title: string; command: string; port?: number },
  prepare: (folder: string) => Promise<string[]>,
): Promise<MonitoringServer> {
  const folder = mkdtempSync(join(tmpdir(), `inquest-${server.title.toLowerCase()}-`));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  try {
    const flags = await prepare(folder);
    const address = `127.0.0.1:${server.port ?? (await freePort())}`;
    const url = `http://${address}`;
    const running = await startServer({
      ...server,
      args: [`--web.listen-address=${address}`, `--web.external-url=${url}`, ...flags],
      logFile: join(folder, 'log'),
      isReady: () => answers(`${url}/-/ready`),
    });
    return { url, stop: () => running.stop().then(remove) };
  } catch (error) {
    remove();
    throw error;
  }
}
