import { dirname, join } from 'node:path';
import { answers, freePort, requireProgram, run } from '@inquest/programs';
import type { Daemon, Site } from '../site';

export interface RabbitMq {
  daemon: Daemon;
  /** Runs `rabbitmqctl`. */
  control(...args: string[]): Promise<string>;
}

/** Starts RabbitMQ on port 5672 of a host. Its own plugin serves the metrics of each queue on 15692. */
export async function startRabbitMq(site: Site, host: string): Promise<RabbitMq> {
  const command = await requireProgram({
    title: 'RabbitMQ',
    commands: ['rabbitmq-server'],
    conda: ['rabbitmq-server'],
  });
  const address = `${host}:5672`;
  const folder = site.folder(`${host}-rabbitmq`);
  const config = [
    `listeners.tcp.1 = ${address}`,
    `distribution.listener.interface = ${host}`,
    `prometheus.tcp.ip = ${host}`,
    'prometheus.return_per_object_metrics = true',
    'loopback_users = none',
    'vm_memory_high_watermark.absolute = 1GB',
    'log.console = true',
  ];
  // Left alone, Erlang would start a port mapper that listens on every interface and outlives the run.
  const env = {
    HOME: folder,
    ERL_EPMD_ADDRESS: host,
    ERL_EPMD_PORT: String(await freePort()),
    RABBITMQ_NODENAME: `rabbit@${host}`,
    RABBITMQ_DIST_PORT: String(await freePort()),
    RABBITMQ_USE_LONGNAME: 'true',
    RABBITMQ_CONFIG_FILE: site.write('rabbitmq.conf', config.join('\n')),
    RABBITMQ_ENABLED_PLUGINS_FILE: site.write('rabbitmq-plugins', '[rabbitmq_prometheus].'),
    RABBITMQ_MNESIA_BASE: folder,
    RABBITMQ_LOG_BASE: folder,
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS: '+sbwt none +sbwtdcpu none +sbwtdio none',
    RABBITMQ_CTL_ERL_ARGS: '-kernel inet_dist_use_interface {127,0,0,1}',
  };
  const tool = (name: string): string => join(dirname(command), name);
  await site.run({ address: `${host}:${env.ERL_EPMD_PORT}`, command: tool('epmd'), args: [], env });
  const isReady = (): Promise<boolean> => answers(`http://${host}:15692/metrics`);
  const daemon = await site.run({ address, command, args: [], env, cwd: folder, isReady });
  return { daemon, control: (...args) => run(tool('rabbitmqctl'), args, { env: { ...process.env, ...env } }) };
}
