import { ServerTCP } from '@nestjs/microservices';
import { eventually, freePort, Wire } from '@inquest/testing';
import { Link, PING } from './link';

let server, wire, link, answer, pings;
beforeEach(async () => {
  const port = await freePort();
  [server, wire, answer, pings] = [new ServerTCP({ host: '127.0.0.1', port }), new Wire(port), undefined, 0];
  server.addHandler(PING, async () => ++pings);
  server.addHandler('callTool', () => new Promise((resolve) => (answer = resolve)));
  await new Promise((resolve) => server.listen(resolve));
  link = new Link('127.0.0.1', await wire.listen());
  await link.connect();
});
afterEach(() => [link, wire, server].forEach((each) => each.close()));

const call = () => link.send('callTool', {}, Date.now() + 600_000);

it('waits for a slow call for as long as pings are answered', async () => {
  const reply = call();
  for (let round = 1; round <= 10; round++) {
    const heard = link.socket.bytesRead;
    link.tend();
    await eventually(() => pings === round && link.socket.bytesRead > heard);
    link.tend();
  }
  answer({ json: '1' });
  expect(await reply).toEqual({ json: '1' });
});

it('fails the calls on a connection that went silent, and then makes a new one', async () => {
  const lost = call();
  await eventually(() => answer);
  wire.silence();
  for (let second = 0; second < 8; second++) link.tend();
  await expect(lost).rejects.toMatchObject({ code: 'UNAVAILABLE' });

  answer = undefined;
  expect(await link.connect()).toBe(true);
  const reply = call();
  (await eventually(() => answer))({ json: '2' });
  expect(await reply).toEqual({ json: '2' });
});
