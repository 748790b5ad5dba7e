import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer, get, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { type ConfirmChannel, connect } from 'amqplib';
import { Pool } from 'pg';
import { BROKER, HOSTS, type Service } from '../addresses';

export const QUEUE = 'labels';
const CALL_TIMEOUT_MS = 4000;

/** Each takes the number that ends a path such as `/parcels/7`. */
export type Routes = Record<string, (number: number) => Promise<unknown>>;

export function serve(routes: Routes): void {
  createServer((request, response) => {
    const [, name = '', number] = (request.url ?? '').split('/');
    const route = routes[name];
    if (!route) return void response.writeHead(name === 'healthz' ? 200 : 404).end();
    route(Number(number)).then(
      (answer) => response.end(JSON.stringify(answer)),
      (error: Error) => response.writeHead(500).end(error.message),
    );
  }).listen(3000, process.env.HOST);
}

/** Calls any one replica of another service. */
export async function call(service: Service, path: string): Promise<string> {
  const host = HOSTS[service][randomInt(HOSTS[service].length)];
  const request = get({ host, port: 3000, path, signal: AbortSignal.timeout(CALL_TIMEOUT_MS) });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  const body = await text(response);
  if (response.statusCode !== 200) throw new Error(`${service} answered ${response.statusCode}`);
  return body;
}

export function openPool(host: string, database: string): Pool {
  const limits = { max: 10, maxLifetimeSeconds: 10, connectionTimeoutMillis: 2000 };
  return new Pool({ host, port: 5432, database, user: 'app', statement_timeout: 2500, ...limits }).on(
    'error',
    () => undefined,
  );
}

/** Hands over a channel to the broker, and another whenever the connection was lost. */
export function withChannel(use: (channel: ConfirmChannel) => unknown): void {
  const retry = (): unknown => setTimeout(() => withChannel(use), 1000);
  connect(`amqp://${BROKER}`).then(async (connection) => {
    connection.on('error', () => undefined).once('close', retry);
    const channel = await connection.createConfirmChannel();
    channel.on('error', () => undefined);
    await channel.assertQueue(QUEUE);
    await use(channel);
  }, retry);
}
