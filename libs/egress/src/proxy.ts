import { isIP } from 'node:net';
import { hostOf, inRanges } from './addresses';

const NEVER_PROXIED = 'localhost,127.0.0.0/8,::1/128';

function exempts(entry: string, url: URL): boolean {
  const host = hostOf(url);
  if (entry === '*' || entry === host) return true;
  if (entry.includes('/')) return isIP(host) !== 0 && inRanges(host, [entry]);
  const [name = '', port] = entry.replace(/^\*?\./, '').split(':');
  const samePort = !port || port === (url.port || (url.protocol === 'https:' ? '443' : '80'));
  return samePort && (host === name || host.endsWith(`.${name}`));
}

/** Finds the proxy for a URL from the environment variables that curl and Go read. */
export function proxyFor(url: URL, env: NodeJS.ProcessEnv): string | null {
  const proxy = url.protocol === 'https:' ? env.https_proxy || env.HTTPS_PROXY : env.http_proxy || env.HTTP_PROXY;
  if (!proxy) return null;
  const entries = `${NEVER_PROXIED},${env.no_proxy || env.NO_PROXY || ''}`.toLowerCase().split(/[\s,]+/);
  if (entries.some((entry) => entry && exempts(entry, url))) return null;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
