import { request as forward } from 'node:http';
import { join } from 'node:path';
import {
  serveLocally,
  startMcpServer,
  startScriptedModel,
  startSlowBilling,
  type RecordedIncident,
  type ScriptedModel,
} from '@inquest/testing';

/** When the recorded incidents happened, in seconds. It is fixed, so that an old diagnosis finds the same data again. */
export const INCIDENT_TIME = Date.parse('2025-06-02T12:00:00Z') / 1000;

const SECRET_KEY = 'secret-key-of-the-upgrade-test-0123456789';
export const ADMIN_KEY = 'admin-key-of-the-upgrade-test-0123456789';
/** Each outside server demands this token, so any answer from one shows that a stored credential was opened. */
export const TOKEN = 'token-of-the-upgrade-test';

export interface Surroundings extends RecordedIncident {
  /** Inquest's settings. */
  env: Record<string, string>;
  /** Where the proxy sends each host's requests. */
  hosts: Map<string, string>;
  model: ScriptedModel;
  /** The signature of each webhook that came. */
  signatures: string[];
  stop(): Promise<unknown>;
}

const NEED_TOKEN = ['metrics.test', 'ops.test', 'model.test'];

/** The servers that an instance calls. Their ports differ in each run, so it knows them by name, through a proxy. */
export async function startSurroundings(): Promise<Surroundings> {
  const signatures: string[] = [];
  const service = { service: { type: 'string' } };
  const [incident, model, mcp, receiver] = await Promise.all([
    startSlowBilling(INCIDENT_TIME),
    startScriptedModel(),
    startMcpServer([
      { name: 'logs', properties: service, answer: () => 'billing pool exhausted: 17 connections waiting' },
      { name: 'restart', properties: service, answer: () => 'restarted' },
    ]),
    serveLocally((request, response) => {
      signatures.push(String(request.headers['webhook-signature']));
      response.end();
    }),
  ]);
  const hosts = new Map([
    ['metrics.test', incident.prometheus.url],
    ['model.test', model.baseUrl],
    ['ops.test', mcp.url],
    ['hook.test', receiver.url],
  ]);
  const proxy = await serveLocally((request, response) => {
    const { method, headers } = request;
    const { hostname, pathname, search } = new URL(request.url ?? '');
    const server = hosts.get(hostname);
    if (!server) return void response.writeHead(502).end();
    if (NEED_TOKEN.includes(hostname) && headers.authorization !== `Bearer ${TOKEN}`)
      return void response.writeHead(401).end();
    const onward = forward(new URL(pathname + search, server), { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    request.pipe(onward).on('error', () => response.destroy());
  });
  const env = {
    INQUEST_SECRET_KEY: SECRET_KEY,
    INQUEST_ADMIN_KEY: ADMIN_KEY,
    INQUEST_PUBLIC_URL: 'http://inquest.test',
    http_proxy: proxy.url,
    no_proxy: 'localhost',
    NODE_OPTIONS: `--require ${JSON.stringify(join(__dirname, 'no-dns.cjs'))}`,
  };
  const stop = (): Promise<unknown> =>
    Promise.all([proxy, incident.prometheus, model, mcp, receiver].map((server) => server.stop()));
  return { ...incident, env, hosts, model, signatures, stop };
}
