import { EgressError } from './errors';
import type { Http } from './http';

const SERVERS = {
  Prometheus: { port: 9090, path: '/api/v1/query', query: { query: '1' }, field: 'data' },
  Alertmanager: { port: 9093, path: '/api/v2/status', query: {}, field: 'versionInfo' },
};
type Server = keyof typeof SERVERS;

/** Matches the web pages whose address people copy from their browser, and the API's own prefix. */
const PAGE =
  /\/(?:(?:classic\/|new\/)?(?:graph|query|alerts|targets|rules|status|config|flags|service-discovery|tsdb-status)|vmui|metrics|api\/v[12](?:\/\w+)?)\/?$/;
const PROBE_MS = 3000;

async function answersAs(server: Server, http: Http): Promise<boolean> {
  const { path, query, field } = SERVERS[server];
  const reply = await http.json(path, { query, timeoutMs: PROBE_MS }).catch(() => null);
  return field in Object(reply);
}

/**
 * Explains a common mistake after a server answered unlike `wanted`: the address is that of one of its web pages, or
 * Prometheus and Alertmanager were mixed up. It sends requests to the same server only.
 */
export async function mistakeIn(http: Http, wanted: Server, error: unknown): Promise<string | null> {
  const hasAnswered = !(error instanceof EgressError) || ['status', 'malformed'].includes(error.fault);
  if (!hasAnswered) return null;
  const { origin, pathname } = new URL(http.baseUrl);
  const root = origin + pathname.replace(PAGE, '').replace(/\/$/, '');
  if (PAGE.test(pathname) && (await answersAs(wanted, http.at(root))))
    return `This is the address of a page of ${wanted}. Give ${root} instead.`;
  const other = wanted === 'Prometheus' ? 'Alertmanager' : 'Prometheus';
  if (!(await answersAs(other, http.at(root)))) return null;
  return `This is the address of ${other}, not of ${wanted}. ${wanted} usually listens on port ${SERVERS[wanted].port}.`;
}
