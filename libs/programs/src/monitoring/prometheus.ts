import { chmodSync, cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { requirePrograms } from '../install/require-programs';
import { run } from '../processes/run';
import { startMonitoringServer, writeYaml, type MonitoringServer } from './monitoring-server';

export interface PrometheusOptions {
  /** `prometheus.yml`, without `rule_files`. */
  config?: object;
  /** A rule file, `{ groups: [...] }`, as data or YAML. */
  rules?: object | string;
  /** Past samples to start with, as OpenMetrics text: timestamps in seconds, and `# EOF` at the end. */
  openMetrics?: string;
  /** A folder of TSDB blocks to start with. It is copied, and left as it is. */
  blocks?: string;
  port?: number;
  flags?: string[];
}

export async function startPrometheus(options: PrometheusOptions = {}): Promise<MonitoringServer> {
  const { prometheus } = await requirePrograms('prometheus');
  return startMonitoringServer({ title: 'Prometheus', command: prometheus, port: options.port }, async (folder) => {
    const data = join(folder, 'data');
    if (options.blocks) {
      cpSync(options.blocks, data, { recursive: true });
      // The copy of a read-only folder is read-only too.
      for (const path of ['', ...readdirSync(data, { recursive: true, encoding: 'utf8' })]) {
        chmodSync(join(data, path), 0o700);
      }
    }
    if (options.openMetrics) {
      const { promtool } = await requirePrograms('promtool');
      const samples = join(folder, 'samples.txt');
      writeFileSync(samples, options.openMetrics);
      await run(promtool, ['tsdb', 'create-blocks-from', 'openmetrics', samples, data]);
    }
    const ruleFiles = options.rules ? [writeYaml(folder, 'rules.yml', options.rules)] : [];
    const config = writeYaml(folder, 'prometheus.yml', { ...options.config, rule_files: ruleFiles });
    return [
      `--config.file=${config}`,
      `--storage.tsdb.path=${data}`,
      // Samples that were given must stay, however far apart they are.
      ...(options.openMetrics || options.blocks ? ['--storage.tsdb.retention.time=100y'] : []),
      ...(options.flags ?? []),
    ];
  });
}
