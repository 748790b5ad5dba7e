import type { Http } from './http';

export const NO_VMALERT =
  'This VictoriaMetrics lists no rules or alerts. Start it with -vmalert.proxyURL set to the address of vmalert.';

export const isFromVictoriaMetrics = (headers: Headers): boolean => headers.has('x-server-hostname');

/** Without `-vmalert.proxyURL`, VictoriaMetrics answers with empty lists, as if nothing were firing. */
export async function lacksVmalert(http: Http): Promise<boolean> {
  const reply = await http.request('/api/v1/rules').catch(() => undefined);
  return reply !== undefined && isFromVictoriaMetrics(reply.headers) && /"groups":\s*\[\s*\]/.test(reply.text);
}
