import { exporterOf, requireProgram } from '@inquest/programs';
import type { Daemon, Site } from '../site';
import { type AlertRule, scrape } from '../stack';

/** Starts one of Debian's `prometheus-NAME-exporter` packages. */
export async function startExporter(
  site: Site,
  name: string,
  address: string,
  { args = [], env }: { args?: string[]; env?: NodeJS.ProcessEnv } = {},
): Promise<Daemon> {
  const command = await requireProgram(exporterOf(name));
  return site.run({ address, command, args: [`--web.listen-address=${address}`, ...args], env });
}

const NODE_COLLECTORS = [
  'cpu',
  'diskstats',
  'filefd',
  'filesystem',
  'loadavg',
  'meminfo',
  'netdev',
  'pressure',
  'stat',
];

/** All the addresses of a stack are one real machine, so a stack has one node exporter. */
export function startNodeExporter(site: Site, address: string): Promise<Daemon> {
  const args = ['--collector.disable-defaults', ...NODE_COLLECTORS.map((name) => `--collector.${name}`)];
  return startExporter(site, 'node', address, { args });
}

export function startBlackboxExporter(site: Site, address: string): Promise<Daemon> {
  const config = { modules: { http_2xx: { prober: 'http', timeout: '3s', http: { preferred_ip_protocol: 'ip4' } } } };
  return startExporter(site, 'blackbox', address, { args: [`--config.file=${site.write('blackbox.yml', config)}`] });
}

export const probes = (job: string, blackboxAddress: string, urls: string[]): object =>
  scrape(job, urls, {
    metrics_path: '/probe',
    params: { module: ['http_2xx'] },
    relabel_configs: [
      { source_labels: ['__address__'], target_label: '__param_target' },
      { source_labels: ['__param_target'], target_label: 'instance' },
      { target_label: '__address__', replacement: blackboxAddress },
    ],
  });

/** The rules that nearly every Prometheus has. */
export const commonRules: AlertRule[] = [
  { alert: 'TargetDown', expr: 'up == 0', summary: '{{ $labels.job }} at {{ $labels.instance }} cannot be scraped' },
  { alert: 'ProbeFailed', expr: 'probe_success == 0', summary: 'The probe of {{ $labels.instance }} fails' },
  {
    alert: 'ProbeSlow',
    expr: 'avg_over_time(probe_duration_seconds[30s]) > 1',
    summary: 'The probe of {{ $labels.instance }} takes over a second',
    severity: 'warning',
  },
];
