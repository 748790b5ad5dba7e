import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { answers, freePort, startServer, unprivilegedUser } from '@inquest/programs';
import { requirePrograms } from '../programs';
import type { LocalServer } from '../local-server';

// The stock options write logs inside the installation, which `nobody` cannot.
const JVM_OPTIONS = [
  '-Xms512m',
  '-Xmx512m',
  '-XX:TieredStopAtLevel=1',
  '-XX:+UseSerialGC',
  '-Djava.io.tmpdir=${OPENSEARCH_TMPDIR}',
  '21-:-javaagent:agent/opensearch-agent.jar',
];
const LOGGING = [
  'appender.out.type = Console',
  'appender.out.name = out',
  'rootLogger.level = warn',
  'rootLogger.appenderRef.out.ref = out',
];

/** A real OpenSearch of one node, with its data and settings in a scratch folder. */
export async function startOpenSearch(): Promise<LocalServer> {
  const { opensearch } = await requirePrograms('opensearch');
  const folder = mkdtempSync(join(tmpdir(), 'inquest-opensearch-'));
  const port = await freePort();
  const transportPort = await freePort();
  const config = join(folder, 'config');
  mkdirSync(config);
  for (const each of [folder, config]) chmodSync(each, 0o777);
  const settings = {
    'discovery.type': 'single-node',
    'network.host': '127.0.0.1',
    'http.port': port,
    'transport.port': transportPort,
    'path.data': join(folder, 'data'),
    'path.logs': folder,
    'cluster.routing.allocation.disk.threshold_enabled': false,
  };
  writeFileSync(join(config, 'opensearch.yml'), JSON.stringify(settings));
  writeFileSync(join(config, 'jvm.options'), JVM_OPTIONS.join('\n'));
  writeFileSync(join(config, 'log4j2.properties'), LOGGING.join('\n'));
  const url = `http://127.0.0.1:${port}`;
  const server = await startServer({
    title: 'OpenSearch',
    command: opensearch,
    args: [],
    env: { OPENSEARCH_PATH_CONF: config },
    user: await unprivilegedUser(),
    logFile: join(folder, 'log'),
    isReady: () => answers(`${url}/_cluster/health?wait_for_status=yellow`),
  });
  return { url, stop: () => server.stop().then(() => rmSync(folder, { recursive: true, force: true })) };
}
