import { freePort, requireFreePort } from './ports';

// Among 600 random ports of the range, about eight would repeat.
it('never gives the same port twice, though nothing listens on any of them yet', async () => {
  const ports = [];
  while (ports.length < 600) ports.push(await freePort());
  expect(new Set(ports).size).toBe(600);
  await expect(requireFreePort(ports[0])).resolves.toBe(ports[0]);
});
