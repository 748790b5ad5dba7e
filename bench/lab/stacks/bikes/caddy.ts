import { run } from '@inquest/programs';
import { requirePrograms } from '@inquest/testing';
import type { Daemon, Site } from '../../site';
import { addressesOf, CADDY } from './addresses';

export interface Caddy {
  daemon: Daemon;
  /** Reloads it, with these upstreams for the riders' site. */
  routeRidersTo(upstreams: string[]): Promise<unknown>;
}

const server = (address: string, upstreams: string[]): object => ({
  listen: [address],
  automatic_https: { disable: true },
  routes: [
    {
      handle: [
        {
          handler: 'reverse_proxy',
          upstreams: upstreams.map((dial) => ({ dial })),
          load_balancing: { selection_policy: { policy: 'round_robin' } },
          health_checks: { passive: { fail_duration: '3s', max_fails: 2 } },
          transport: { protocol: 'http', response_header_timeout: '4s' },
        },
      ],
    },
  ],
});

export async function startCaddy(site: Site): Promise<Caddy> {
  const { caddy } = await requirePrograms('caddy');
  const writeConfig = (upstreams: string[]): string => {
    const servers = {
      riders: server(CADDY.riders, upstreams),
      backoffice: server(CADDY.backoffice, addressesOf('city-reports')),
    };
    return site.write('caddy.json', {
      admin: { listen: CADDY.admin, origins: [CADDY.admin] },
      apps: { http: { metrics: {}, servers } },
    });
  };
  const home = site.folder('caddy');
  const daemon = await site.run({
    address: CADDY.riders,
    command: caddy,
    args: ['run', '--config', writeConfig(addressesOf('rider-api'))],
    env: { XDG_CONFIG_HOME: home, XDG_DATA_HOME: home },
  });
  return { daemon, routeRidersTo: (upstreams) => run(caddy, ['reload', '--config', writeConfig(upstreams)]) };
}
