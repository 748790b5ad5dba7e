// Runs one service of the shop as its own process: `service.js NAME CALLEE_PORTS`. Its parent sends it a fault by
// message.
import { createServer, get, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { collectDefaultMetrics, Histogram, register } from 'prom-client';
import { breakWith, healthy, type Fault, type Log } from './faults';
import { FRONT, SHOP, type ServiceFault, type Route, type ServiceName } from './layout';
import { connectToStore } from './store-client';

const [name, calleePorts] = process.argv.slice(2);
if (!name || !calleePorts) throw new Error('Usage: service.js NAME CALLEE_PORTS');
const service = name as ServiceName;
const ports = JSON.parse(calleePorts) as Record<ServiceName, number>;
let fault: Fault = healthy;

// The names, labels and buckets are OpenTelemetry's.
const buckets = [0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 0.5, 0.75, 1, 2.5, 5, 7.5, 10];
const served = new Histogram({
  name: 'http_server_request_duration_seconds',
  help: 'Duration of HTTP server requests.',
  labelNames: ['http_request_method', 'http_route', 'http_response_status_code'],
  buckets,
});
const called = new Histogram({
  name: 'http_client_request_duration_seconds',
  help: 'Duration of HTTP client requests.',
  labelNames: ['http_request_method', 'server_address', 'http_response_status_code'],
  buckets,
});
collectDefaultMetrics({ eventLoopMonitoringPrecision: 100 });

const log: Log = (level, message, fields) =>
  console.log(JSON.stringify({ time: new Date().toISOString(), level, service, message, ...fields }));

const usesStore = Object.values(SHOP[service]).some(({ query }) => query);
const askStore = usesStore ? connectToStore(process.env.STORE_URL ?? '', buckets, log) : undefined;

interface Reply {
  status: number;
  body: string;
}

async function call({ service: callee, path }: NonNullable<Route['calls']>): Promise<Reply> {
  const end = called.startTimer({ http_request_method: 'GET', server_address: callee });
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    get({ host: '127.0.0.1', port: ports[callee], path, headers: { host: callee } }, resolve).on('error', reject);
  });
  if (!response.statusCode) throw new Error(`${callee} answered with no status`);
  const reply = { status: response.statusCode, body: await text(response) };
  end({ http_response_status_code: reply.status });
  if (reply.status >= 500) log('warn', `${callee} answered ${reply.status}`);
  return reply;
}

async function answer(route: Route): Promise<Reply> {
  await sleep(route.workMs * (0.5 + Math.random()));
  const outcome = await fault();
  if (outcome !== 'ok') return { status: outcome === 'failed' ? 500 : 200, body: '' };
  if (route.query) await askStore?.(route.query);
  if (!route.calls) return { status: 200, body: JSON.stringify({ from: service }) };

  const { status, body } = await call(route.calls);
  if (status >= 500) return { status: 502, body: '' };
  // Only the frontend looks at the body. The other services pass it on.
  return { status: service === FRONT && !body ? 500 : 200, body };
}

async function handle({ url = '', method }: IncomingMessage, response: ServerResponse): Promise<unknown> {
  if (url === '/metrics') return response.setHeader('content-type', register.contentType).end(await register.metrics());
  const route = SHOP[service][url];
  if (!route) return response.writeHead(404).end();

  const end = served.startTimer({ http_request_method: method, http_route: url });
  const { status, body } = await answer(route).catch((error: Error) => {
    log('error', `request failed: ${error.message}`);
    return { status: 502, body: '' };
  });
  const durationMs = Math.round(end({ http_response_status_code: status }) * 1000);
  if (Math.random() < 0.05) log('info', `GET ${url} ${status}`, { durationMs });
  return response.writeHead(status).end(body);
}

// A series that first appears with the fault has no earlier sample, so rate() would miss its first errors.
for (const [http_route, { calls }] of Object.entries(SHOP[service])) {
  for (const http_response_status_code of [200, 500, 502]) {
    const labels = { http_request_method: 'GET', http_response_status_code };
    served.zero({ ...labels, http_route });
    if (calls) called.zero({ ...labels, server_address: calls.service });
  }
}

const server = createServer(handle).listen(0, '127.0.0.1', () => {
  if (!process.send) throw new Error('This service must be started by the demo, with fork().');
  process.send((server.address() as AddressInfo).port);
});
process.on('message', (faultName: ServiceFault) => (fault = breakWith[faultName](log)));
process.on('disconnect', () => process.exit());
