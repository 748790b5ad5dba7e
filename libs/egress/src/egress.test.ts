import { once } from 'node:events';
import { createServer as createPlainServer } from 'node:http';
import { createServer } from 'node:https';
import { gzipSync } from 'node:zlib';
import { WebSocket as UndiciSocket } from 'undici';
import { WebSocket } from 'ws';
import { makeCertificate, serveLocally } from '@inquest/testing';
import { Egress } from './egress';

// Every name resolves to this file's own server, so a guard that failed would reach nothing else.
const resolve = async () => [{ address: '127.0.0.1', family: 4 }];
const egressWith = (ranges = [], env = {}) => new Egress({ allowedRanges: async () => ranges, resolve, env });

let server, port, seen;
beforeAll(async () => {
  server = await serveLocally(({ url, headers, method }, response) => {
    seen.push({ url, headers, method });
    const { pathname, searchParams } = new URL(url, 'http://server');
    if (searchParams.has('to')) response.writeHead(302, { location: searchParams.get('to') }).end();
    else if (pathname === '/bomb')
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(1 << 20)));
    else if (pathname === '/drip') response.write('{');
    else if (pathname === '/page') response.end('<html>Sign in</html>');
    else if (pathname === '/brief' && seen.length === 1) response.writeHead(429, { 'retry-after': '0.01' }).end();
    else if (pathname === '/busy')
      response.writeHead(429, { 'retry-after': '7' }).end(`slow down, ${headers['x-key']}`);
    else response.end('{}');
  });
  port = new URL(server.url).port;
});
beforeEach(() => (seen = []));
afterAll(() => server.stop());

const trusted = (fields = {}) => egressWith().http({ url: `http://home.test:${port}`, privileged: true, ...fields });

describe('the guard', () => {
  it.each(['home.test', '127.0.0.1', '2130706433'])(
    'refuses %s unless an operator saved it or allowed its range',
    async (host) => {
      const target = { url: `http://${host}:${port}`, privileged: false };
      await expect(egressWith().http(target).json('')).rejects.toMatchObject({ fault: 'refused', retryable: false });
      await expect(egressWith().check(target)).rejects.toMatchObject({ code: 'ADDRESS_REFUSED' });
      expect(seen).toEqual([]);
      expect(await egressWith(['127.0.0.0/8']).http(target).json('')).toEqual({});
    },
  );

  it.each([
    [
      'undici',
      async (egress, target) => new UndiciSocket(target.url, { dispatcher: await egress.socketDispatcher(target) }),
    ],
    ['ws', async (egress, target) => new WebSocket(target.url, { agent: await egress.socketAgent(target) })],
  ])('holds the handshake of a WebSocket from %s to the same rule', async (_, open) => {
    const attempt = async (ranges) => {
      const socket = await open(egressWith(ranges), { url: `ws://home.test:${port}`, privileged: false });
      await new Promise((resolve) => (socket.onerror = resolve));
      return seen.length;
    };
    expect([await attempt([]), await attempt(['127.0.0.0/8'])]).toEqual([0, 1]);
  });

  it('stops using an open socket once its range is no longer allowed', async () => {
    const ranges = ['127.0.0.0/8'];
    const http = egressWith(ranges).http({ url: `http://home.test:${port}`, privileged: false });
    await http.json('');
    ranges.pop();
    await expect(http.json('')).rejects.toMatchObject({ fault: 'refused' });
  });

  it('checks where a redirect leads', async () => {
    const answers = { 'home.test': '127.0.0.1', 'inner.test': '::1' };
    const egress = new Egress({
      allowedRanges: async () => ['127.0.0.1/32'],
      resolve: async (host) => [{ address: answers[host], family: 4 }],
      env: {},
    });
    const http = egress.http({ url: `http://home.test:${port}`, privileged: false });
    await expect(http.json('', { query: { to: `http://inner.test:${port}/` } })).rejects.toThrow(
      'inner.test: ::1 is not a public address',
    );
  });
});

it('keeps credentials within their origin, and a POST a POST', async () => {
  const http = trusted({ credentials: { bearerToken: 'token', headers: { 'X-Key': 'key' } } });
  const back = encodeURIComponent(`http://home.test:${port}/`);
  await http.json('', {
    json: {},
    headers: { 'api-key': 'own' },
    query: { to: `/?to=${encodeURIComponent(`http://other.test:${port}/?to=${back}`)}` },
  });
  const [sent, withheld] = [
    ['POST', 'Bearer token', 'key', 'own'],
    ['POST', undefined, undefined, undefined],
  ];
  expect(
    seen.map(({ method, headers }) => [method, headers.authorization, headers['x-key'], headers['api-key']]),
  ).toEqual([sent, sent, withheld, withheld]);
});

it("keeps the endpoint's own path, query and password, and lets no path climb out", async () => {
  const http = trusted({ url: `http://me:p%40ss@home.test:${port}/prefix/?org=1` });
  await http.json('/api', { query: { match: ['a', 'b'], absent: undefined } });
  expect(seen).toMatchObject([
    { url: '/prefix/api?org=1&match=a&match=b', headers: { authorization: `Basic ${btoa('me:p@ss')}` } },
  ]);
  await expect(http.json('/api/../..')).rejects.toThrow('not a valid path');
});

it('bounds a reply in time and in size, and says in words what is wrong', async () => {
  const http = trusted({ credentials: { headers: { 'x-key': 'open-sesame' } } });
  await expect(http.json('/bomb', { maxBytes: 1000 })).rejects.toMatchObject({ fault: 'too_large' });
  await expect(http.json('/drip', { timeoutMs: 100 })).rejects.toMatchObject({ fault: 'timeout', retryable: true });
  await expect(http.json('/page')).rejects.toThrow('a web page where JSON was expected');
  await expect(http.json('/busy')).rejects.toMatchObject({
    reply: { status: 429, retryAfterMs: 7000, body: 'slow down, [REDACTED]' },
  });
  await expect(trusted({ url: `https://home.test:${port}` }).json('')).rejects.toThrow('does not speak TLS');
});

it('asks again after a 429 where it may, unless the wait is long', async () => {
  const http = trusted().within({ retries: 2 });
  expect(await http.json('/brief')).toEqual({});
  await expect(http.json('/busy')).rejects.toMatchObject({ retryable: true });
  expect(seen.map(({ url }) => url)).toEqual(['/brief', '/brief', '/busy']);
});

it('asks twice more while a server is away, but never repeats a query that timed out', async () => {
  const asked = [];
  const faults = {
    '/restarting': [(reply) => reply.destroy(), (reply) => reply.writeHead(503).end('Service Unavailable')],
    '/down': Array(4).fill((reply) => reply.writeHead(502).end()),
    '/heavy': [(reply) => reply.writeHead(503).end('{"status":"error","errorType":"timeout"}')],
    '/proxied': [(reply) => reply.writeHead(504).end()],
    '/hanging': [() => undefined],
  };
  const server = await serveLocally(({ url }, reply) => {
    asked.push(url);
    (faults[url].shift() ?? (() => reply.end('{}')))(reply);
  });
  const http = egressWith().http({ url: server.url, privileged: true }).within({ retries: 2 });
  const outcomes = Object.keys(faults).map(async (path) => {
    const [{ status }] = await Promise.allSettled([http.json(path, path === '/hanging' ? { timeoutMs: 1000 } : {})]);
    return `${status} after ${asked.filter((url) => url === path).length}`;
  });
  expect(await Promise.all(outcomes).finally(server.stop)).toEqual([
    'fulfilled after 3',
    'rejected after 3',
    'rejected after 1',
    'rejected after 1',
    'rejected after 1',
  ]);
});

it('speaks mutual TLS with a private CA', async () => {
  const [own, clientCertificate] = await Promise.all([makeCertificate('server'), makeCertificate('client')]);
  const secure = createServer({ ...own, ca: clientCertificate.cert, requestCert: true }, (_request, response) =>
    response.end('{}'),
  );
  await once(secure.listen(0, '127.0.0.1'), 'listening');
  const url = `https://127.0.0.1:${secure.address().port}`;
  await expect(trusted({ url }).json('')).rejects.toThrow('unknown CA');
  await expect(trusted({ url, ca: own.cert }).json('')).rejects.toThrow(/client certificate|closed the connection/);
  expect(await trusted({ url, ca: own.cert, credentials: { clientCertificate } }).json('')).toEqual({});
  secure.close().closeAllConnections();
});

it('asks HTTPS_PROXY for a tunnel, but only to an address that the guard allows', async () => {
  const asked = [];
  const proxy = createPlainServer().on(
    'connect',
    ({ url }, socket) => (asked.push(url), socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')),
  );
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const egress = egressWith([], { HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}` });
  const url = `https://home.test:${port}`;
  await expect(egress.http({ url, privileged: false }).json('')).rejects.toMatchObject({ fault: 'refused' });
  await expect(egress.http({ url, privileged: true }).json('')).rejects.toThrow(/Proxy response \(403\)/);
  expect(asked).toEqual([`home.test:${port}`]);
  proxy.close();
});
