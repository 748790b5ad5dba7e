import { once } from 'node:events';
import { connect } from 'node:net';
import { parseArgs } from 'node:util';
import { UsageError } from './command';

const TIMEOUT_MS = 3000;

export const usage = `Usage: inquest health <service>

Exits with 0 if the service that runs here, with these settings, is ready. It is for a container's health check.
The gateway is asked for /readyz; any other service must listen on INQUEST_RPC_PORT.`;

const reachable = (host = ''): string => (['', '0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host);

export async function run(args: string[]): Promise<number> {
  const [service] = parseArgs({ args, allowPositionals: true }).positionals;
  if (!service) throw new UsageError('Name the service.');
  const { INQUEST_HOST, INQUEST_PORT, INQUEST_RPC_HOST, INQUEST_RPC_PORT } = process.env;
  const signal = AbortSignal.timeout(TIMEOUT_MS);

  if (service === 'gateway' || service === 'all') {
    const host = reachable(INQUEST_HOST).replace(/.*:.*/, '[$&]');
    const { ok, status } = await fetch(`http://${host}:${INQUEST_PORT || 7400}/readyz`, { signal });
    if (!ok) throw new Error(`/readyz answered ${status}.`);
  } else {
    if (!Number(INQUEST_RPC_PORT)) throw new UsageError('Set INQUEST_RPC_PORT, for the service and for this check.');
    await once(connect(Number(INQUEST_RPC_PORT), reachable(INQUEST_RPC_HOST)), 'connect', { signal });
  }
  return 0;
}
