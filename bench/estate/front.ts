import { text } from 'node:stream/consumers';
import { serveLocally } from '@inquest/testing';
import { ZERO } from './prometheus';

export interface Asked {
  /** The wall-clock time, in milliseconds. */
  at: number;
  path: string;
  /** As Inquest sent them. */
  parameters: URLSearchParams;
  bytes: number;
}

export interface Front {
  url: string;
  asked: Asked[];
  /** The wall-clock time at which the alerts fire. */
  zero: number;
  stop(): Promise<void>;
}

const TIMES = ['start', 'end', 'time'];
const SAMPLE_TIME = /\[(\d{10})(?=[.,])/g;
const SCRAPE_INTERVAL = 30;

export function send(url: string, { path, parameters }: Pick<Asked, 'path' | 'parameters'>): Promise<Response> {
  if (path.includes('/query')) return fetch(url + path, { method: 'POST', body: parameters });
  return fetch(`${url}${path}?${parameters}`);
}

/**
 * Starts a proxy in front of Prometheus. It records each request, and shifts the data in time so that its alerts have
 * just fired.
 */
export async function startFront(url: string): Promise<Front> {
  const zero = Math.floor(Date.now() / 1000 / SCRAPE_INTERVAL) * SCRAPE_INTERVAL;
  const shift = zero - ZERO;
  const asked: Asked[] = [];
  const server = await serveLocally(async (request, response) => {
    const { pathname: path, search } = new URL(url + request.url);
    const parameters = new URLSearchParams((await text(request)) || search);
    const one = { at: Date.now(), path, parameters, bytes: 0 };
    asked.push(one);
    const shifted = new URLSearchParams(parameters);
    for (const name of TIMES) if (shifted.has(name)) shifted.set(name, `${Number(shifted.get(name)) - shift}`);
    const reply = await send(url, { path, parameters: shifted });
    const body = (await reply.text()).replace(SAMPLE_TIME, (_whole, time: string) => `[${Number(time) + shift}`);
    one.bytes = body.length;
    response.writeHead(reply.status, { 'content-type': 'application/json' }).end(body);
  });
  return { url: server.url, asked, zero: zero * 1000, stop: () => server.stop() };
}
