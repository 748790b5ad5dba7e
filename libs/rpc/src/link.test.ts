import { connect } from 'node:net';
import { createServer } from 'node:tls';
import { Logger } from '@nestjs/common';
import { ServerTCP } from '@nestjs/microservices';
import { eventually, freePort, makeCertificate, Wire } from '@inquest/testing';
import { Link, PING } from './link';
import { clientTls, serverTls } from './tls';

Logger.overrideLogger(false);

const KEY = 'k'.repeat(32);
const SECOND_KEY = 's'.repeat(32);
const linkWith = (key, to, more = {}) =>
  new Link('tools', '127.0.0.1', to, { ...clientTls({ INQUEST_SECRET_KEY: key }), ...more });

let port, server, wire, link, answer, pings;
beforeEach(async () => {
  port = await freePort();
  const tlsOptions = serverTls({ INQUEST_SECRET_KEY: KEY, INQUEST_SECOND_SECRET_KEY: SECOND_KEY });
  server = new ServerTCP({ host: '127.0.0.1', port, tlsOptions });
  [wire, answer, pings] = [new Wire(port), undefined, 0];
  server.addHandler(PING, async () => ++pings);
  server.addHandler('callTool', () => new Promise((resolve) => (answer = resolve)));
  await new Promise((resolve) => server.listen(resolve));
  link = linkWith(KEY, await wire.listen());
  await link.connect();
});
afterEach(() => [link, wire, server].forEach((each) => each.close()));

const call = () => link.send('callTool', {}, Date.now() + 600_000);

it('waits for a slow call for as long as pings are answered', async () => {
  const reply = call();
  for (let round = 1; round <= 10; round++) {
    const heard = link.socket.bytesRead;
    link.checkHealth();
    await eventually(() => pings === round && link.socket.bytesRead > heard);
    link.checkHealth();
  }
  answer({ json: '1' });
  expect(await reply).toEqual({ json: '1' });
});

it('fails the calls on a connection that went silent, and then makes a new one', async () => {
  const lost = call();
  await eventually(() => answer);
  wire.silence();
  for (let second = 0; second < 8; second++) link.checkHealth();
  await expect(lost).rejects.toMatchObject({ code: 'UNAVAILABLE' });

  answer = undefined;
  expect(await link.connect()).toBe(true);
  const reply = call();
  (await eventually(() => answer))({ json: '2' });
  expect(await reply).toEqual({ json: '2' });
});

it('encrypts under a key for this connection alone, with nothing set but the secret key', () => {
  expect(link.socket.getProtocol()).toBe('TLSv1.3');
  expect(link.socket.getEphemeralKeyInfo()).toMatchObject({ size: expect.any(Number) });
});

it('serves either key of a rotation, and no other key and no plain text', async () => {
  const second = linkWith(SECOND_KEY, port);
  const other = linkWith('o'.repeat(32), port);
  expect([await second.connect(), await other.connect(), other.isRefused]).toEqual([true, false, true]);
  second.close();

  const ping = JSON.stringify({ pattern: PING, data: {}, id: '1' });
  const plain = connect(port, '127.0.0.1').on('error', () => undefined);
  await new Promise((resolve) => plain.end(`${ping.length}#${ping}`).resume().on('close', resolve));
  expect(pings).toBe(0);
});

it('does not take a trusted certificate in place of the key', async () => {
  const pair = await makeCertificate('localhost');
  const stranger = createServer(pair);
  await new Promise((resolve) => stranger.listen(0, '127.0.0.1', resolve));
  expect(await linkWith(KEY, stranger.address().port, { ca: pair.cert }).connect()).toBe(false);
  stranger.close();
});
