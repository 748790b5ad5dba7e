import { readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { startPrometheus } from '@inquest/programs';
import { serveLocally } from '@inquest/testing';

export interface Replay {
  url: string;
  /** Makes this time the present. Later samples are deleted for good, so call it with the latest time first. */
  rewindTo(time: string): Promise<void>;
  stop(): Promise<void>;
}

const API = '/api/v1/';

/** Serves a lab recording from a real Prometheus, with `api.json` for the answers that samples cannot give. */
export async function replay(folder: string): Promise<Replay> {
  const recorded = new Map(Object.entries(JSON.parse(readFileSync(join(folder, 'api.json'), 'utf8')) as object));
  const prometheus = await startPrometheus({ blocks: join(folder, 'tsdb'), flags: ['--web.enable-admin-api'] });
  let present = new Date().toISOString();

  async function answer(request: IncomingMessage): Promise<Response> {
    const url = new URL(prometheus.url + request.url);
    const endpoint = url.pathname.slice(API.length);
    if (recorded.has(endpoint)) return Response.json(recorded.get(endpoint));
    const body = request.method === 'POST' ? new URLSearchParams(await text(request)) : undefined;
    const params = body ?? url.searchParams;
    if (endpoint === 'query' && !params.has('time')) params.set('time', present);
    // Compressing a reply for another process on this machine only costs time.
    return fetch(url, { method: request.method, body, headers: { 'accept-encoding': 'identity' } });
  }

  const front = await serveLocally((request, response) => {
    answer(request)
      .then(async (reply) => {
        const body = await reply.text();
        response.writeHead(reply.status, { 'content-type': 'application/json' }).end(body);
      })
      .catch((error: Error) => response.writeHead(502).end(error.message));
  });

  return {
    url: front.url,
    async rewindTo(time) {
      present = time;
      const later = new URLSearchParams({ 'match[]': '{__name__!=""}', start: time });
      // Prometheus 3.14 fails a query that ends inside a deleted range, unless its blocks are written again.
      for (const step of ['delete_series', 'clean_tombstones']) {
        const reply = await fetch(`${prometheus.url}${API}admin/tsdb/${step}`, { method: 'POST', body: later });
        if (!reply.ok) throw new Error(`Prometheus did not cut the recording: ${await reply.text()}`);
      }
    },
    async stop() {
      await front.stop();
      await prometheus.stop();
    },
  };
}
