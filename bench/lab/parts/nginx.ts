import { requireProgram } from '@inquest/programs';
import { programs } from '@inquest/testing';
import type { Daemon, Site } from '../site';
import { startExporter } from './exporters';

const BUFFERS = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];

/** Starts nginx with `servers` in its `http` block, `stub_status` on port 8090 of a host, and its exporter on 9113. */
export async function startNginx(site: Site, host: string, servers: string): Promise<Daemon> {
  const command = await requireProgram(programs.nginx);
  const address = `${host}:8090`;
  const folder = site.folder(address);
  const config = site.write(
    'nginx.conf',
    `daemon off;
    pid ${folder}/pid;
    events { worker_connections 1024; }
    http {
      access_log off;
      ${BUFFERS.map((name) => `${name}_temp_path ${folder}/${name};`).join('\n')}
      server { listen ${address}; location /stub_status { stub_status; } }
      ${servers}
    }`,
  );
  const daemon = await site.run({ address, command, args: ['-e', 'stderr', '-p', folder, '-c', config] });
  await startExporter(site, 'nginx', `${host}:9113`, { args: [`--nginx.scrape-uri=http://${address}/stub_status`] });
  return daemon;
}
