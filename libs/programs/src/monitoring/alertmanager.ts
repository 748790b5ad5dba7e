import { join } from 'node:path';
import { requirePrograms } from '../install/require-programs';
import { startMonitoringServer, writeYaml, type MonitoringServer } from './monitoring-server';

const NOTIFY_NO_ONE = { route: { receiver: 'none' }, receivers: [{ name: 'none' }] };

export interface AlertmanagerOptions {
  /** `alertmanager.yml`, as data or YAML. Without one, alerts are kept and sent nowhere. */
  config?: object | string;
  port?: number;
}

export async function startAlertmanager(options: AlertmanagerOptions = {}): Promise<MonitoringServer> {
  const { alertmanager } = await requirePrograms('alertmanager');
  return startMonitoringServer({ title: 'Alertmanager', command: alertmanager, port: options.port }, async (folder) => [
    `--config.file=${writeYaml(folder, 'alertmanager.yml', options.config ?? NOTIFY_NO_ONE)}`,
    `--storage.path=${join(folder, 'data')}`,
    // By default it would gossip on every interface.
    '--cluster.listen-address=',
  ]);
}
