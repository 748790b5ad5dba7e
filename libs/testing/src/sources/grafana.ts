import { text } from 'node:stream/consumers';
import { serveLocally, type LocalServer } from '../local-server';

export interface GrafanaContents {
  token: string;
  dataSources: { uid: string; name: string; type: string; url?: string }[];
  annotations?: { time: number; text: string; tags: string[]; alertId?: number }[];
  rules?: { uid: string }[];
}

const SUB_PATH = '/grafana';

/**
 * Stands in for a Grafana under a sub-path, following the documentation of its HTTP API. A test may change `contents`.
 */
export async function startGrafana(contents: GrafanaContents): Promise<LocalServer> {
  const server = await serveLocally(async (request, response) => {
    const send = (status: number, body: unknown): unknown =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    const { token, dataSources, annotations = [], rules = [] } = contents;
    const { pathname, search, searchParams } = new URL(request.url ?? '', 'http://grafana');
    const path = pathname.startsWith(SUB_PATH) ? pathname.slice(SUB_PATH.length) : '';
    if (request.headers.authorization !== `Bearer ${token}`) return send(401, { message: 'Invalid API key' });
    if (path === '/api/datasources') return send(200, dataSources);
    if (path === '/api/annotations') {
      const from = Number(searchParams.get('from') ?? 0);
      const to = Number(searchParams.get('to') ?? Infinity);
      const found = annotations
        .filter(
          ({ time, alertId }) => time >= from && time <= to && !(alertId && searchParams.get('type') === 'annotation'),
        )
        .slice(0, Number(searchParams.get('limit') ?? 100));
      return send(200, found);
    }
    const rule = rules.find(({ uid }) => path === `/api/v1/provisioning/alert-rules/${uid}`);
    if (rule) return send(200, rule);
    const [, uid, rest] = /^\/api\/datasources\/proxy\/uid\/([^/]+)(\/.*)$/.exec(path) ?? [];
    const target = dataSources.find((source) => source.uid === uid)?.url;
    if (!target) return send(404, { message: 'Not found' });
    const reply = await fetch(target + rest + search, {
      method: request.method,
      headers: { 'content-type': request.headers['content-type'] ?? '' },
      body: (await text(request)) || undefined,
    });
    return response.writeHead(reply.status).end(await reply.text());
  });
  return { ...server, url: server.url + SUB_PATH };
}
